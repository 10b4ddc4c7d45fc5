"""The properties of a IIIF resource, in version 2 or 3, and the fields that they give."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from findsight.core.dates import parse_date
from findsight.core.fields import BUILT_IN, Fields, canonical
from findsight.core.text import fold, readable
from findsight.interchange.markup import plain
from findsight.interchange.standards.values import Collector

Resource = dict[str, Any]

_SYNONYMS = {
    "title": ("full_title",),
    "caption": ("description", "summary", "abstract"),
    "creator": ("creators", "author", "authors", "artist", "artist_maker", "photographer"),
    "date": ("date_statement", "date_created", "date_issued", "publish_date", "publication_date"),
    "identifier": ("shelfmark", "shelfmarks", "call_number", "object_number", "museum_number"),
    "tag": ("subject", "subjects", "topic", "topics"),
    "rights": ("license", "licence"),
    "credit": ("attribution",),
}
_FIELDS = {label: name for name, labels in _SYNONYMS.items() for label in labels}
# These mean something else here, so "Format: map" becomes `source_format`.
_TAKEN = (*BUILT_IN, "name", "folder", "format", "size", "width", "height", "pages", "duration")
_PAGE_WORDS = re.compile(
    r"^.*\b(?:fol|folio|f) \d.*|"
    r"\b(?:page|seite|image|photo|picture|plate|scan|sheet|leaf|view|canvas|object|front|back|cover"
    r"|recto|verso|[ivxlc]+|[a-z]{1,2}|\d+)\b"
)


def listed(value: Any) -> list[Any]:
    """Most properties may hold one value or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def resources(value: Any) -> list[Resource]:
    """An address alone stands for a resource that has nothing else."""
    found = ({"id": each} if isinstance(each, str) else each for each in listed(value))
    return [each for each in found if isinstance(each, dict)]


def id_of(resource: Resource) -> str:
    id = resource.get("id") or resource.get("@id")
    return readable(id) if isinstance(id, str) else ""


def type_of(resource: Resource) -> str:
    """Without the prefix of version 2."""
    return str(resource.get("type") or resource.get("@type") or "").rpartition(":")[2]


def texts(value: Any, clean: Callable[[str], str] = plain) -> list[str]:
    """In all languages, so that each can be searched. English comes first."""
    ranked = sorted(_tagged(value, ""), key=lambda pair: not pair[0].startswith("en"))
    return [*dict.fromkeys(text for _, raw in ranked if (text := clean(readable(raw))))]


def fields_of(resource: Resource) -> Fields:
    found = Collector()
    label = resource.get("label")
    labels = texts(label, str.strip if isinstance(label, dict) else plain)  # never HTML in 3
    is_mark = (
        type_of(resource) == "Canvas" and not _PAGE_WORDS.sub("", fold(" ".join(labels))).strip()
    )
    # "f. 3r" must not hide the title that a page inherits from its book.
    found.add("label" if is_mark else "title", *filter(fold, labels) if is_mark else labels)
    found.add("caption", *texts(resource.get("summary") or resource.get("description")))
    for pair in resources(resource.get("metadata")):
        found.add(_field(next(iter(texts(pair.get("label"))), "")), *texts(pair.get("value")))
    for statement in resources(resource.get("requiredStatement")):
        found.add("credit", *texts(statement.get("value")))
    found.add("credit", *texts(resource.get("attribution")))
    stated = {str(rights).replace("https:", "http:") for rights in found.fields.get("rights", [])}
    licences = map(id_of, resources(resource.get("rights") or resource.get("license")))
    found.add("rights", *(plain(licence) for licence in licences if licence not in stated))
    for provider in resources(resource.get("provider")):
        found.add("provider", *texts(provider.get("label"))[:1])
    for page in resources(resource.get("homepage") or resource.get("related")):
        found.add("source_page", id_of(page))
    return _dated(found.fields, str(resource.get("navDate") or "")[:10])


def _tagged(value: Any, language: str) -> Iterator[tuple[str, str]]:
    for each in listed(value):
        if not isinstance(each, dict):
            yield from (
                _tagged(each, language) if isinstance(each, list) else [(language, str(each))]
            )
        elif "@value" in each or "value" in each:
            tag = each.get("@language") or each.get("language") or ""
            yield from _tagged(each.get("@value", each.get("value")), str(tag))
        else:
            for tag, words in each.items():
                yield from _tagged(words, tag)


def _field(label: str) -> str:
    name = canonical("_".join(re.findall(r"[^\W_]+", label))[:60]) or "note"
    return f"source_{name}" if name in _TAKEN else _FIELDS.get(name, name)


def _dated(fields: Fields, nav_date: str) -> Fields:
    """Keeps `date` for what filters understand, such as "ca. 1920" from "ca. 1920 (made)"."""
    stated = fields.pop("date", [])
    bare = [re.sub(r" \([^()]*\)$|\.$", "", str(date)) for date in stated]
    if dates := [*dict.fromkeys(filter(parse_date, bare))] or [*filter(parse_date, [nav_date])]:
        fields["date"] = [*dates]
    if unread := [date for date in stated if date not in dates]:
        fields["date_note"] = unread
    return fields
