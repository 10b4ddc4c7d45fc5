"""MPEG-7 descriptions of pictures, recordings, their segments, and collections of them."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from findsight.core.errors import InputError
from findsight.interchange.records import Record
from findsight.interchange.standards import mpeg7_time
from findsight.interchange.standards.parsing import (
    Element,
    attribute,
    name_of,
    nested_records,
    text_at,
    text_of,
    texts,
    within,
)
from findsight.interchange.standards.values import Collector, file_of

TOOL = "Findsight"  # whose settings are the fields that MPEG-7 has no place for

_MEDIA = {"Image", "Video", "Audio", "AudioVisual", "Multimedia"}
_SEGMENTS = {"VideoSegment", "AudioSegment", "AudioVisualSegment"}
_COLLECTIONS = {"Collection", "ContentCollection"}
_CREATION = "CreationInformation/Creation"
_PATHS = {
    "identifier": ["MediaInformation/MediaIdentification/EntityIdentifier"],
    "caption": [f"{_CREATION}/Abstract/FreeTextAnnotation", "TextAnnotation/FreeTextAnnotation"],
    "tag": [
        "TextAnnotation/KeywordAnnotation/Keyword",
        "TextAnnotation/StructuredAnnotation/WhatObject/Name",
        "TextAnnotation/StructuredAnnotation/WhatAction/Name",
        "CreationInformation/Classification/Subject/KeywordAnnotation/Keyword",
    ],
    "person": ["TextAnnotation/StructuredAnnotation/Who/Name"],
    "place": [
        "TextAnnotation/StructuredAnnotation/Where/Name",
        f"{_CREATION}/CreationCoordinates/Location/Name",
    ],
    "date": [f"{_CREATION}/CreationCoordinates/Date/TimePoint"],
    "note": [f"TextAnnotation/StructuredAnnotation/{term}/Name" for term in ("Why", "How")],
    "rights": [f"{_CREATION}/CopyrightString"],
    "type": ["CreationInformation/Classification/Genre/Name"],
    "language": ["CreationInformation/Classification/Language"],
    "text": ["SpatioTemporalDecomposition/VideoText/Text"],
}
_SEMANTICS = {
    "AgentObjectType": "person",
    "SemanticPlaceType": "place",
    **dict.fromkeys(("ObjectType", "EventType", "ConceptType"), "tag"),
}
_PLACEHOLDER = "Creation information"  # Caliph's title for every photo
_SIDECAR_SUFFIX = re.compile(r"(?:\.(?:mp7|mpeg-?7))?(?:\.xml)?$", re.IGNORECASE)


def read(path: Path) -> Iterator[Record]:
    record_of = partial(_record, path.name, _SIDECAR_SUFFIX.sub("", path.name, count=1))
    lack = "describes no picture, recording or collection"
    return nested_records(path, _is_described, record_of, if_none=lack)


def collect(segment: Element, found: Collector) -> None:
    found.add("title", *(t for t in texts(segment, f"{_CREATION}/Title") if t != _PLACEHOLDER))
    found.add("creator", *map(_agent, within(segment, f"{_CREATION}/Creator/Agent")))
    for name, paths in _PATHS.items():
        found.add(name, *(text for path in paths for text in texts(segment, path)))
    when = texts(segment, "TextAnnotation/StructuredAnnotation/When/Name")
    found.add("date_note" if "date" in found.fields else "date", *when)
    for entity in within(segment, "Semantic/SemanticBase"):
        if field := _SEMANTICS.get(attribute(entity, "type").rpartition(":")[2]):
            found.add(field, *texts(entity, "Label/Name"))
    for rating in within(segment, "MediaInformation/MediaProfile/MediaQuality/QualityRating"):
        if within(rating, "RatingScheme[@best='5']"):
            found.add("rating", text_at(rating, "RatingValue"))
    for tool in within(segment, f"{_CREATION}/CreationTool"):
        if text_at(tool, "Tool/Name") == TOOL:
            for setting in within(tool, "Setting"):
                found.add(setting.get("name", ""), setting.get("value", ""))


def _is_described(element: Element) -> bool:
    name, parent = name_of(element), element.getparent()
    if name in _MEDIA:  # elsewhere, these names are those of coding formats and thumbnails
        return parent is not None and name_of(parent) in ("MultimediaContent", "Content")
    return name in _SEGMENTS or name in _COLLECTIONS


def _record(name: str, beside: str, element: Element) -> Record:
    collect(element, found := Collector())
    if name_of(element) in _COLLECTIONS:
        if "title" not in found.fields:
            found.add("title", element.get("name", ""))
        return Record(found.fields)
    media = next((e for e in (element, *element.iterancestors()) if name_of(e) in _MEDIA), element)
    record = Record(found.fields, files=_files(media) or [beside])
    if name_of(element) in _SEGMENTS:
        try:
            record.start, record.end = _span(element)
        except InputError as error:
            raise InputError(f"{name}, {error}") from None
    return record


def _files(media: Element) -> list[str]:
    """Where one profile is the master, the others are thumbnails and the like."""
    profiles = "MediaInformation/MediaProfile"
    uris = (
        texts(media, "MediaLocator/MediaUri")
        or texts(media, f"{profiles}[@master='true']//MediaUri")
        or texts(media, f"{profiles}//MediaUri")
    )
    return list(map(file_of, uris))


def _span(segment: Element) -> tuple[float, float | None]:
    whole = next((e for e in segment.iterancestors() if name_of(e) in _SEGMENTS), None)
    base = 0 if whole is None else _span(whole)[0]
    times = within(segment, "MediaTime")
    return mpeg7_time.span(times[0], base) if times else (base, None)


def _agent(agent: Element) -> str:
    """What follows the family name is, in Caliph's files, a nickname."""
    names = []
    for part in within(agent, "Name/*"):
        names.append(text_of(part))
        if name_of(part) == "FamilyName" and len(names) > 1:
            break
    return " ".join(filter(None, names)) or text_at(agent, "Name")
