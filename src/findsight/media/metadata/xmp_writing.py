"""Fields into an XMP packet. All else in it, and all that is already so, stays as it is."""

import re
from xml.sax.saxutils import escape, quoteattr

from findsight.core.fields import Fields
from findsight.core.geography import Position
from findsight.core.text import printable
from findsight.media.geotags.xmp import with_position, with_properties
from findsight.media.metadata.xmp import NAMESPACES, RDF, WRITTEN, Packet

_USUAL_PREFIXES = {"core": "Iptc4xmpCore", "ext": "Iptc4xmpExt"}
_ISO_DATE = re.compile(r"\d{4}(-\d\d(-\d\d(T\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?)?)?)?", re.ASCII)
_OWN = "findsight:Fields"


def with_fields(content: bytes, fields: Fields) -> bytes:
    """A field without values is removed. Raises ValueError for a packet that cannot be read."""
    packet = Packet(content)
    texts = {printable(name): [printable(str(v)) for v in given] for name, given in fields.items()}
    own = {name: values for name, values in packet.own.items() if name not in texts}
    if position := _position(fields):
        del texts["latitude"], texts["longitude"]
        if not is_at(packet.fields, position):
            content = with_position(content, position)
    properties = {}
    for name, values in texts.items():
        held = _held(name, values)
        if held != values:
            own[name] = values
        if name in WRITTEN and not packet.says(name, held):
            path, array = WRITTEN[name]
            properties[path] = _property(path, array, held, packet) if held else ""
    if own != packet.own:
        properties[_OWN] = _own_fields(own) if own else ""
    return with_properties(content, {_expanded(path): xml for path, xml in properties.items()})


def is_at(fields: Fields, position: Position) -> bool:
    found = _position(fields)
    tolerance = 2e-7  # degrees
    return bool(found and all(abs(a - b) < tolerance for a, b in zip(found, position, strict=True)))


def _position(fields: Fields) -> Position | None:
    match fields.get("latitude"), fields.get("longitude"):
        case [int() | float() as latitude], [int() | float() as longitude]:
            return Position(latitude, longitude)
    return None


def _held(name: str, values: list[str]) -> list[str]:
    """What the field's standard property can take. If that is not all, all goes into our own."""
    if name not in WRITTEN:
        return []
    if name == "date":
        return list(filter(_ISO_DATE.fullmatch, values[:1]))
    return values if WRITTEN[name].array in ("Bag", "Seq") else values[:1]


def _property(path: str, array: str, values: list[str], packet: Packet) -> str:
    if not array:
        return _element(path, _escaped(values[0]))
    if array != "Alt":
        return _element(path, _array(array, [f"<rdf:li>{_escaped(v)}</rdf:li>" for v in values]))
    languages = {"x-default": values[0], **packet.translations(path)}
    items = [
        f"<rdf:li xml:lang={quoteattr(language)}>{_escaped(text)}</rdf:li>"
        for language, text in languages.items()
    ]
    return _element(path, _array(array, items))


def _own_fields(own: dict[str, list[str]]) -> str:
    items = [
        f'<rdf:li rdf:parseType="Resource"><findsight:Name>{_escaped(name)}</findsight:Name>'
        f"<findsight:Value>{_escaped(value)}</findsight:Value></rdf:li>"
        for name, values in own.items()
        for value in values
    ]
    return _element(_OWN, _array("Bag", items))


def _array(kind: str, items: list[str]) -> str:
    lines = "".join(f"\n     {item}" for item in items)
    return f'\n    <rdf:{kind} xmlns:rdf="{RDF}">{lines}\n    </rdf:{kind}>\n   '


def _element(path: str, content: str) -> str:
    """It declares its own prefix, which may mean something else in the packet around it."""
    ours, _, local = path.partition(":")
    prefix = _USUAL_PREFIXES.get(ours, ours)
    return f'<{prefix}:{local} xmlns:{prefix}="{NAMESPACES[ours]}">{content}</{prefix}:{local}>'


def _expanded(path: str) -> tuple[str, str]:
    prefix, _, local = path.partition(":")
    return NAMESPACES[prefix], local


def _escaped(text: str) -> str:
    return escape(text, {"\r": "&#13;"})
