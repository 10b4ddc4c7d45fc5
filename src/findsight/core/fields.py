"""The fields that Findsight knows by name. Any other name is a text field of the user's own."""

from dataclasses import dataclass
from typing import Literal

Value = str | int | float
Fields = dict[str, list[Value]]
"""Values by field name. A date is text that `core.dates.parse_date` understands."""


@dataclass(frozen=True)
class Field:
    type: Literal["text", "number", "date"] = "text"
    many: bool = False  # shown as a list, even when there is one value
    keyword: bool = True  # its words are found by a text query
    names_item: bool = False  # a query equal to the whole value wins the ranking
    inherited: bool = True  # it holds for the nodes below too


_NUMBER = Field("number", keyword=False)
_TECHNICAL = Field(keyword=False)

KNOWN_FIELDS = {
    "name": Field(names_item=True),
    "title": Field(names_item=True),
    "identifier": Field(names_item=True),
    "folder": Field(),
    "caption": Field(),
    "tag": Field(many=True),
    "person": Field(many=True),
    "creator": Field(many=True),
    "place": Field(),
    "city": Field(),
    "region": Field(),
    "country": Field(),
    "credit": Field(),
    "level": Field(keyword=False, inherited=False),  # of description, such as "fonds" or "series"
    "scheme": Field(keyword=False, inherited=False),  # of a topmost unit: which levels it has
    "rights": _TECHNICAL,
    "date": Field("date", keyword=False),
    "utc_offset": _NUMBER,  # hours by which the date is ahead
    "rating": _NUMBER,
    "latitude": _NUMBER,
    "longitude": _NUMBER,
    "altitude": _NUMBER,
    "guessed_latitude": _NUMBER,
    "guessed_longitude": _NUMBER,
    "guessed_confidence": _NUMBER,
    "guessed_by": _TECHNICAL,
    "guessed_from": Field("number", many=True, keyword=False),  # the ids of the evidence
    "camera": _TECHNICAL,
    "lens": _TECHNICAL,
    "iso": _NUMBER,
    "aperture": _NUMBER,
    "exposure": _NUMBER,
    "focal_length": _NUMBER,
    "modality": _TECHNICAL,
    "body_part": Field(),
    "format": _TECHNICAL,
    "width": _NUMBER,
    "height": _NUMBER,
    "size": _NUMBER,
    "pages": _NUMBER,
    "page": _NUMBER,
    "shots": _NUMBER,
    "shot": _NUMBER,
    "duration": _NUMBER,
    "frame_rate": _NUMBER,
    "codec": _TECHNICAL,
    "damage": _TECHNICAL,
    "transcription": Field(),
    "comment": Field(),  # these three also find comments; see `catalogue.comments`
    "institution": Field(),
    "mentioned_date": Field("date", keyword=False),
    "text": Field(),
    "subtitles": Field(),
    "speech": Field(),
    "faces": _NUMBER,
}

EVIDENCE = "guessed_from"
"""It holds the ids of items, which may be withheld. So no filter, facet or order can use it."""

PASSAGES = ("text", "subtitles", "speech")
"""Running text that annotators write. Unlike a caption, it does not describe its item."""

MEASURED = frozenset(
    {"name", "folder", "format", "size", "width", "height", "pages", "page", "shots", "shot"}
    | {"duration", "frame_rate", "codec", "damage"}
)
"""What indexing finds out about a file. It is no part of a description, and would go stale."""

DERIVED = MEASURED | {*PASSAGES, "faces", *(n for n in KNOWN_FIELDS if n.startswith("guessed_"))}

BUILT_IN = ("album", "along", "has", "id", "in", "kind", "near", "path", "term", "within")
"""Names that a filter understands although no value is stored under them."""

ALIASES = {
    "tags": "tag",
    "keyword": "tag",
    "keywords": "tag",
    "filename": "name",
    "year": "date",
}


def canonical(name: str) -> str:
    """A field's name as it is stored, from the way someone has typed it."""
    return ALIASES.get(name.lower(), name.lower())


def field_named(name: str) -> Field:
    return KNOWN_FIELDS.get(name, Field())
