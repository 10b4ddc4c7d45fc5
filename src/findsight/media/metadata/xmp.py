"""XMP packets and sidecars as fields."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from findsight.core.fields import BUILT_IN, DERIVED, Fields, canonical, field_named
from findsight.media.metadata.gps import degrees, position
from findsight.media.metadata.values import (
    FALLBACK_DATE,
    MAX_VALUES,
    camera_name,
    number,
    text,
    tidy,
)

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"

_RDF = f"{{{RDF}}}"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
NAMESPACES = {
    "aux": "http://ns.adobe.com/exif/1.0/aux/",
    "core": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "digikam": "http://www.digikam.org/ns/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifex": "http://cipa.jp/exif/1.0/",
    "ext": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    "findsight": "urn:findsight:fields/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "mp": "http://ns.microsoft.com/photo/1.2/",
    "mpri": "http://ns.microsoft.com/photo/1.2/t/RegionInfo#",
    "mpreg": "http://ns.microsoft.com/photo/1.2/t/Region#",
    "mwg": "http://www.metadataworkinggroup.com/schemas/regions/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "tiff": "http://ns.adobe.com/tiff/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}
_PREFIXES = {"{" + address: prefix for prefix, address in NAMESPACES.items()}

# The properties of each field, best first. A slash leads into a structure.
_PROPERTIES = {
    "title": "dc:title photoshop:Headline",
    "identifier": "dc:identifier xmp:Identifier photoshop:TransmissionReference",
    "caption": "dc:description tiff:ImageDescription core:AltTextAccessibility",
    "creator": "dc:creator",
    "place": "core:Location ext:LocationShown/ext:Sublocation ext:LocationCreated/ext:Sublocation",
    "city": "photoshop:City ext:LocationShown/ext:City ext:LocationCreated/ext:City",
    "region": "photoshop:State ext:LocationShown/ext:ProvinceState"
    " ext:LocationCreated/ext:ProvinceState",
    "country": "photoshop:Country ext:LocationShown/ext:CountryName"
    " ext:LocationCreated/ext:CountryName",
    "person": "ext:PersonInImage ext:PersonInImageWDetails/ext:PersonName"
    " mwg:Regions/mwg:RegionList/mwg:Name mp:RegionInfo/mpri:Regions/mpreg:PersonDisplayName",
    "credit": "photoshop:Credit",
    "rights": "dc:rights",
    "rating": "xmp:Rating",
    "date": "photoshop:DateCreated exif:DateTimeOriginal core:DateCreated",
    "fallback_date": "dc:date xmp:CreateDate exif:DateTimeDigitized",
    "lens": "exifex:LensModel aux:Lens",
    "iso": "exifex:PhotographicSensitivity exif:ISOSpeedRatings",
    "aperture": "exif:FNumber",
    "exposure": "exif:ExposureTime",
    "focal_length": "exif:FocalLength",
}


class Written(NamedTuple):
    path: str
    array: str  # RDF's Alt, Bag or Seq; empty for a plain value


_ARRAYS = {"title": "Alt", "caption": "Alt", "rights": "Alt", "creator": "Seq", "person": "Bag"}
_ONLY_READ = (FALLBACK_DATE, "lens", "iso", "aperture", "exposure", "focal_length")
WRITTEN = {
    name: Written(paths.split()[0], _ARRAYS.get(name, ""))
    for name, paths in _PROPERTIES.items()
    if name not in _ONLY_READ
} | {"tag": Written("dc:subject", "Bag")}
"""A field is written to the property that it is best read from."""

_NEVER_OWN = {*DERIVED, *BUILT_IN, FALLBACK_DATE, ""}
_MAX_NAME_LENGTH = 100
_MAX_DEPTH = 16
_CONTROL_BYTES = re.compile(rb"[\0-\x08\x0b\x0c\x0e-\x1f]")

_Properties = defaultdict[str, list[str]]


def xmp_fields(packet: bytes) -> Fields:
    """Raises ValueError for a packet that is not well-formed XML, or that declares entities."""
    return Packet(packet).fields


class Packet:
    def __init__(self, content: bytes) -> None:
        root = _parse(content)
        self._rdf = next(root.iter(_RDF + "RDF"), root)
        self._found: _Properties = defaultdict(list)
        _collect(self._rdf, "", self._found, depth=0)

    @cached_property
    def fields(self) -> Fields:
        fields = _standard_fields(self._found)
        for given, values in list(self.own.items())[:MAX_VALUES]:
            if (name := canonical(text(given)[:_MAX_NAME_LENGTH])) in _NEVER_OWN:
                continue
            if field_named(name).type == "number":
                fields |= tidy(**{name: values})
            elif texts := list(filter(None, map(text, values[:MAX_VALUES]))):
                fields[name] = [*texts]
        return fields

    @cached_property
    def own(self) -> dict[str, list[str]]:
        """What Findsight wrote that no standard property holds."""
        names, values = (self._found[f"findsight:Fields/findsight:{n}"] for n in ("Name", "Value"))
        own: dict[str, list[str]] = {}
        for name, value in zip(names, values, strict=True) if len(names) == len(values) else ():
            own.setdefault(name, []).append(value)
        return own

    def says(self, name: str, values: list[str]) -> bool:
        """Whether the property that the field is written to has just these values."""
        path, array = WRITTEN[name]
        return self._found[path][: 1 if array == "Alt" else None] == values

    def translations(self, path: str) -> dict[str, str]:
        """By language. One that only repeats the default is none."""
        prefix, _, local = path.partition(":")
        items = self._rdf.findall(f"*/{{{NAMESPACES[prefix]}}}{local}/*/{_RDF}li")
        given = {item.get(_LANGUAGE, "x-default"): item.text or "" for item in items}
        return {language: t for language, t in given.items() if t != given.get("x-default")}


def _standard_fields(found: _Properties) -> Fields:
    def first(path: str) -> str | None:
        return next(iter(found[path]), None)

    simple = {
        name: [value for path in paths.split() for value in found[path]]
        for name, paths in _PROPERTIES.items()
    }
    place = position(
        degrees(first("exif:GPSLatitude"), first("exif:GPSLatitudeRef")),
        degrees(first("exif:GPSLongitude"), first("exif:GPSLongitudeRef")),
        number(first("exif:GPSAltitude")),
        below_sea=first("exif:GPSAltitudeRef") == "1",
    )
    camera = camera_name(first("tiff:Make"), first("tiff:Model"))
    return place | tidy(**simple, tag=_tags(found), camera=camera)


def _tags(found: _Properties) -> list[str]:
    """Plain keywords, and every level of hierarchical ones such as Animals|Birds|Heron."""
    paths = [path.split("|") for path in found["lr:hierarchicalSubject"]]
    paths += [path.split("/") for path in found["digikam:TagsList"]]
    # darktable files its own bookkeeping under a tag of its name.
    return found["dc:subject"] + [tag for path in paths if path[0] != "darktable" for tag in path]


class _WithoutEntities(TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("XMP may not declare a document type")


def _parse(packet: bytes) -> Element:
    is_wide = packet.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0", b"\0<"))
    if not is_wide:  # writers leave padding around a packet, and NULs within it
        packet = _CONTROL_BYTES.sub(b"", packet[packet.find(b"<") : packet.rfind(b">") + 1])
    parser = XMLParser(target=_WithoutEntities())
    try:
        parser.feed(packet)
        root: Element = parser.close()
    except (ParseError, LookupError) as error:
        raise ValueError(f"malformed XMP ({error})") from error
    return root


def _collect(element: Element, path: str, found: _Properties, depth: int) -> None:
    """File each value under its path of property names. RDF's own elements add no step."""
    for name, value in element.attrib.items():
        if step := _step(path, name):
            found[step].append(value)
    if element.text and not len(element):
        is_default = element.get(_LANGUAGE) == "x-default"
        found[path].insert(0 if is_default else len(found[path]), element.text)
    if depth < _MAX_DEPTH:
        for child in element:
            step = path if child.tag.startswith(_RDF) else _step(path, child.tag)
            if step is not None:
                _collect(child, step, found, depth + 1)


def _step(path: str, name: str) -> str | None:
    namespace, _, local = name.rpartition("}")
    if not (prefix := _PREFIXES.get(namespace)):
        return None
    return f"{path}/{prefix}:{local}".removeprefix("/")
