"""MPEG-21 digital item declarations, described in Dublin Core, in MPEG-7 or in plain text."""

import mimetypes
from collections.abc import Iterator
from pathlib import Path

from findsight.interchange.records import Record
from findsight.interchange.standards import dublin_core, mpeg7
from findsight.interchange.standards.composing import Entry, builder, document, gap
from findsight.interchange.standards.dublin_core_writing import OWN, PREFIXES, own_fields, simple
from findsight.interchange.standards.parsing import (
    Element,
    attribute,
    name_of,
    nested_records,
    text_of,
    within,
)
from findsight.interchange.standards.trees import Tree
from findsight.interchange.standards.values import NAMESPACE, Collector, file_of, located, uri_of

_DIDL = "urn:mpeg:mpeg21:2002:02-DIDL-NS"
_DII = "urn:mpeg:mpeg21:2002:01-DII-NS"
_E = builder(_DIDL, {"dii": _DII, **PREFIXES})


def read(path: Path) -> Iterator[Record]:
    return nested_records(path, _is_described, _record, if_none="declares no item")


def write(tree: Tree) -> Iterator[bytes]:
    """Every record is an item, since only items keep their order among each other."""
    return document(_E.DIDL(_E.Container(gap())), tree.untimed(), _item)


def _is_described(element: Element) -> bool:
    """An outermost container that says nothing only holds its items together."""
    name, parent = name_of(element), element.getparent()
    if name == "Container" and parent is not None and name_of(parent) == "DIDL":
        return bool(within(element, "Descriptor"))
    return name in ("Container", "Item")


def _record(item: Element) -> Record:
    found, key = Collector(), None
    descriptors = [*within(item, "Descriptor"), *within(item, "Component/Descriptor")]
    for statement in (s for descriptor in descriptors for s in within(descriptor, ".//Statement")):
        if not len(statement):
            found.add("caption", text_of(statement))
        for element in statement.iter():
            if element.tag == f"{{{_DII}}}Identifier":
                key = key or file_of(text_of(element))
            elif element.tag == f"{{{NAMESPACE}}}fields" or any(map(dublin_core.is_term, element)):
                dublin_core.collect(element, found)
            elif within(element, "CreationInformation") or within(element, "TextAnnotation"):
                mpeg7.collect(element, found)
    references = (attribute(resource, "ref") for resource in within(item, "Component/Resource"))
    return located(found.fields, key, references)


def _item(entry: Entry) -> Element:
    statements = [_E(f"{{{_DII}}}Identifier", uri_of(entry.key))] if entry.key else []
    statements += filter(len, (simple(entry.texts), OWN.fields(*own_fields(entry.texts))))
    item = _E.Item(*(_E.Descriptor(_E.Statement(s, mimeType="text/xml")) for s in statements))
    for uri in map(uri_of, entry.record.files):
        media_type = mimetypes.guess_type(uri)[0] or "application/octet-stream"
        item.append(_E.Component(_E.Resource(mimeType=media_type, ref=uri)))
    return item
