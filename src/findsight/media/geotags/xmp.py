"""Editing an XMP packet as text, so that all else stays byte for byte."""

import codecs
import re
from collections.abc import Mapping
from xml.parsers import expat

from findsight.core.errors import InputError
from findsight.core.geography import Position

EMPTY = b"""<?xml version="1.0" encoding="UTF-8"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about=""/>
 </rdf:RDF>
</x:xmpmeta>
"""

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_EXIF = "http://ns.adobe.com/exif/1.0/"
_GPS = [(_EXIF, f"GPS{axis}{part}") for axis in ("Latitude", "Longitude") for part in ("", "Ref")]
_ATTRIBUTE = re.compile(rb"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_START_TAG = re.compile(rb"<[^\s/>]+((?:%b)*)\s*(/?)>" % _ATTRIBUTE.pattern)
_NOT_UTF8 = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["'](?!utf-8)""", re.IGNORECASE)
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}

_Name = tuple[str, str]  # a namespace, and a name in it
_Edit = tuple[int, int, bytes]  # a start, an end, and what comes in their place


def with_position(packet: bytes, position: Position) -> bytes:
    return _edited(packet, dict.fromkeys(_GPS, ""), position)


def with_properties(packet: bytes, properties: Mapping[_Name, str]) -> bytes:
    """Each is given as its XML, which is empty for one that is only to be removed."""
    return _edited(packet, properties, None) if properties else packet


def _edited(packet: bytes, properties: Mapping[_Name, str], position: Position | None) -> bytes:
    try:
        if wide := _WIDE.get(packet[:2]):
            narrow = _Editor(packet.decode(wide).encode(), properties, position, "utf-8").edited()
            return narrow.decode().encode(wide)
        return _Editor(packet, properties, position, None).edited()
    except (expat.ExpatError, UnicodeError, LookupError) as error:
        raise InputError(f"its XMP is malformed ({error})") from None


class _Editor:
    """Removes the picture's own properties, not those in a structure, and adds the new ones."""

    def __init__(
        self,
        packet: bytes,
        properties: Mapping[_Name, str],
        position: Position | None,
        encoding: str | None,
    ) -> None:
        self._packet = packet
        self._properties = properties
        self._position = position
        self._newline = "\r\n" if b"\r\n" in packet else "\n"
        # A declared encoding may be any, and references to characters suit them all.
        self._encoding = "ascii" if not encoding and _NOT_UTF8.match(packet) else "utf-8"
        self._edits: list[_Edit] = []
        self._is_added = False
        # Of each open element: its namespace and name, its start tag, and the prefixes in force.
        self._open: list[tuple[_Name, re.Match[bytes], dict[str, str]]] = []
        self._parser = expat.ParserCreate(encoding)
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.StartDoctypeDeclHandler = _refuse_doctype

    def edited(self) -> bytes:
        self._parser.Parse(self._packet.rstrip(b"\0"), True)
        if not self._is_added:
            raise InputError("its XMP describes nothing")
        packet = bytearray(self._packet)
        for start, end, text in sorted(self._edits, reverse=True):
            packet[start:end] = text
        return bytes(packet)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if (tag := _START_TAG.match(self._packet, self._parser.CurrentByteIndex)) is None:
            raise InputError("its XMP is in an unusual encoding")
        declared = {key[6:]: value for key, value in attributes.items() if key.startswith("xmlns")}
        prefixes = (self._open[-1][2] if self._open else {}) | declared
        self._open.append((_resolved(name, prefixes), tag, prefixes))
        if not self._is_in_description():
            return
        for attribute in _ATTRIBUTE.finditer(self._packet, *tag.span(1)):
            if _resolved(attribute[1].decode(errors="replace"), prefixes) in self._properties:
                self._edits.append((*attribute.span(), b""))
        if not self._is_added:
            if self._position:
                self._edits.append((tag.end(1), tag.end(1), self._gps(self._position, prefixes)))
            if any(self._properties.values()):
                self._edits.append((tag.start(3), tag.end(), self._content(tag)))
            self._is_added = True

    def _end(self, _: str) -> None:
        name, tag, _prefixes = self._open.pop()
        if name in self._properties and self._is_in_description():
            is_empty = tag[0].endswith(b"/>")
            end = tag.end() - 1 if is_empty else self._parser.CurrentByteIndex
            start = len(self._packet[: tag.start()].rstrip())
            self._edits.append((start, self._packet.index(b">", end) + 1, b""))

    def _is_in_description(self) -> bool:
        return [name for name, _, _ in self._open[-2:]] == [(_RDF, "RDF"), (_RDF, "Description")]

    def _content(self, tag: re.Match[bytes]) -> bytes:
        """From the end of the start tag on. An element that was empty needs an end tag too."""
        text = ">" + "".join(f"\n   {xml}" for xml in self._properties.values() if xml)
        if tag[3]:
            text += f"\n  </{tag[0][1 : tag.start(1) - tag.start()].decode()}>"
        return text.replace("\n", self._newline).encode(self._encoding, "xmlcharrefreplace")

    def _gps(self, position: Position, prefixes: dict[str, str]) -> bytes:
        prefix = "exif" if prefixes.get("exif", _EXIF) == _EXIF else "exifGPS"
        values = {} if prefix in prefixes else {f"xmlns:{prefix}": _EXIF}
        values[f"{prefix}:GPSLatitude"] = _angle(position.latitude, "NS")
        values[f"{prefix}:GPSLongitude"] = _angle(position.longitude, "EW")
        lines = (f'{self._newline}   {name}="{value}"' for name, value in values.items())
        return "".join(lines).encode()


def _resolved(name: str, prefixes: dict[str, str]) -> _Name:
    prefix, _, local = name.rpartition(":")
    return prefixes.get(prefix, ""), local


def _angle(degrees: float, hemispheres: str) -> str:
    whole, minutes = divmod(round(abs(degrees) * 60, 8), 60)
    digits = f"{minutes:.8f}".removesuffix("00")
    return f"{whole:.0f},{digits}{hemispheres[degrees < 0]}"


def _refuse_doctype(*_: object) -> None:
    raise InputError("its XMP declares a document type")
