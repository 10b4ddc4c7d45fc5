"""Records as a list of `oai_dc:dc`, each with the fields that it has no element for beside it."""

from collections.abc import Iterator

from findsight.interchange.standards.composing import Entry, Texts, builder, document
from findsight.interchange.standards.parsing import Element
from findsight.interchange.standards.trees import Tree
from findsight.interchange.standards.values import NAMESPACE, uri_of

DC = "http://purl.org/dc/elements/1.1/"
OAI_DC = "http://www.openarchives.org/OAI/2.0/oai_dc/"
PREFIXES = {"oai_dc": OAI_DC, "dc": DC, "findsight": NAMESPACE}

ELEMENTS = {
    "title": "title",
    "creator": "creator",
    "tag": "subject",
    "caption": "description",
    "publisher": "publisher",
    "contributor": "contributor",
    "date": "date",
    "type": "type",
    "catalogue_format": "format",
    "identifier": "identifier",
    "source": "source",
    "language": "language",
    "relation": "relation",
    "place": "coverage",
    "rights": "rights",
}
"""The fifteen, by the field that each holds."""

OWN, _DC, _OAI_DC = (builder(name, PREFIXES, is_default=False) for name in (NAMESPACE, DC, OAI_DC))


def write(tree: Tree) -> Iterator[bytes]:
    return document(OWN.records(), tree.flat(), _record)


def simple(texts: Texts) -> Element:
    """Takes the fields that Dublin Core has."""
    terms = (_DC(term, text) for name, term in ELEMENTS.items() for text in texts.take(name))
    return _OAI_DC.dc(*terms)


def own_fields(texts: Texts) -> list[Element]:
    return [OWN.field(text, name=name) for name, text in texts.rest()]


def _record(entry: Entry) -> Element:
    files = (OWN.file(uri_of(file)) for file in entry.record.files)
    key = {"key": entry.key} if entry.key else {}
    return OWN.record(simple(entry.texts), *own_fields(entry.texts), *files, key)
