"""Dublin Core, simple and qualified: alone, in a list, in RDF, or in a reply of OAI-PMH."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from findsight.core.errors import InputError
from findsight.interchange.records import Record
from findsight.interchange.standards.dublin_core_writing import ELEMENTS
from findsight.interchange.standards.parsing import (
    Element,
    attribute,
    elements,
    name_of,
    origin_of,
    release,
    root_name,
    text_at,
    text_of,
    texts,
    within,
)
from findsight.interchange.standards.values import NAMESPACE, Collector, located

_FIELDS = {element: name for name, element in ELEMENTS.items()}
_FIELDS |= {"created": "date", "spatial": "place", "alternative": "other_title"}
_TERM = re.compile(r"\{https?://purl\.org/dc/(?:elements/1\.[01]|terms)/?\}[a-z]|dcvalue$")
_WORD_START = re.compile("(?<=[a-z])(?=[A-Z])")
_MEDIA = re.compile(r"\.(?:jpe?g|png|tiff?|gif|webp|jp2|heic|pdf|mp4|mov|mp3|wav)$", re.IGNORECASE)
_VERBS_WITH_RECORDS = ("ListRecords", "GetRecord")
_OTHER_VERBS = ("Identify", "ListIdentifiers", "ListMetadataFormats", "ListSets")


class OaiError(InputError):
    """A repository's refusal. `code` is the protocol's, such as "badResumptionToken"."""

    code = ""


@dataclass
class Reply:
    """One reply of an OAI-PMH repository."""

    records: list[Record] = field(default_factory=list)
    token: str | None = None  # asks for the next part; None after the last
    total: int | None = None  # records in all parts, where the repository says
    date: str | None = None  # by the repository's clock, for the `from` of a later harvest


def read(path: Path) -> Iterator[Record]:
    return _records(path, path.name, Reply())


def parse_reply(content: bytes, name: str) -> Reply:
    """`name` stands for it in messages. Raises OaiError for any error but noRecordsMatch."""
    if (root := root_name(content, name)) != "OAI-PMH":
        raise InputError(f"{name} is no OAI-PMH reply: it starts with <{root}>")
    reply = Reply()
    reply.records = list(_records(content, name, reply))
    return reply


def is_term(element: Element) -> bool:
    return _TERM.match(str(element.tag)) is not None


def collect(statements: Iterable[Element], found: Collector) -> None:
    """Terms and Findsight's own fields. Any other plain element is a field of its own name."""
    for element in statements:
        name = name_of(element)
        if element.tag == f"{{{NAMESPACE}}}field":
            found.add(element.get("name", ""), text_of(element))
        elif is_term(element) or not len(element):
            if name == "dcvalue":  # as DSpace writes them
                name = element.get("element", "")
            items = within(element, ".//li") if len(element) else []
            values = [text_of(item) or attribute(item, "resource") for item in items or [element]]
            found.add(_FIELDS.get(name) or _WORD_START.sub("_", name), *values)


def _records(source: Path | bytes, name: str, reply: Reply) -> Iterator[Record]:
    is_understood = False
    for element in elements(source, name):
        tag = name_of(element)
        if _is_envelope(element):
            record = _enveloped(element, name)
        elif len(element) and _holds_record(element):
            record = _record(element, element)
        else:
            is_understood |= _note(element, tag, name, reply)
            continue
        is_understood = True
        yield record
        release(element)
    if not is_understood:
        raise InputError(
            f"{name} is XML, but not EAD, MPEG-7 or DIDL, and has no Dublin Core records"
        )


def _is_envelope(element: Element) -> bool:
    if name_of(element) != "record":
        return False
    return element.tag == f"{{{NAMESPACE}}}record" or bool(within(element, "header/identifier"))


def _holds_record(element: Element) -> bool:
    if not any(map(is_term, element)) or is_term(element):
        return False
    return not any(_is_envelope(above) or is_term(above) for above in element.iterancestors())


def _enveloped(envelope: Element, name: str) -> Record:
    key = envelope.get("key") or text_at(envelope, "header/identifier") or None
    if within(envelope, "header[@status='deleted']"):
        return Record(key=key, deleted=True, origin=origin_of(envelope))
    metadata = next(iter(within(envelope, "metadata")), envelope)
    statements = next((part for part in metadata.iter() if any(map(is_term, part))), None)
    if statements is None and any(name_of(part) != "dc" for part in within(envelope, "metadata/*")):
        problem = f"its records are <{name_of(metadata[0])}>, not Dublin Core"
        raise InputError(f"{name}: {problem}; ask for them with metadataPrefix=oai_dc")
    own = envelope.findall(f"{{{NAMESPACE}}}field")
    record = _record(envelope, [*(() if statements is None else statements), *own])
    if envelope.tag == f"{{{NAMESPACE}}}record":
        record = located(record.fields, key, texts(envelope, "file"))
        record.origin = origin_of(envelope)
    record.key = key
    return record


def _record(element: Element, statements: Iterable[Element]) -> Record:
    collect(statements, found := Collector())
    fields, about = found.fields, attribute(element, "about")
    names = map(str, [about, *fields.get("identifier", [])])
    files = [*map(str, fields.pop("name", [])), *filter(_MEDIA.search, names)]
    return Record(fields, about or None, files, origin=origin_of(element))


def _note(element: Element, tag: str, name: str, reply: Reply) -> bool:
    """Takes down what a reply says besides records. Returns whether it may well have none."""
    if tag == "resumptionToken":
        total = element.get("completeListSize", "")
        reply.token = (element.text or "").strip() or None
        reply.total = int(total) if total.isdecimal() and len(total) < 16 else None
    elif tag == "responseDate":
        reply.date = text_of(element)
    elif tag in _OTHER_VERBS:
        raise InputError(f"{name} answers {tag}, which gives no records; ask for ListRecords")
    elif tag == "error" and (code := element.get("code")):
        if code != "noRecordsMatch":
            said = " ".join(f"{code} {text_of(element)}".split())[:300]
            error = OaiError(f"{name}: the repository refused: {said}")
            error.code = code
            raise error
        return True
    return tag in _VERBS_WITH_RECORDS or element.tag == f"{{{NAMESPACE}}}records"
