"""What the headings of a table usually mean."""

import re
from collections.abc import Mapping

from findsight.catalogue.edits import editable
from findsight.core.errors import InputError
from findsight.core.fields import KNOWN_FIELDS
from findsight.core.text import fold
from findsight.interchange.importing.cleaning import field_name, set_aside

OF_RECORDINGS = ("duration", "frame_rate", "codec")  # which playing them relies on

# Best first, and compared without case, accents, spaces or punctuation.
_MEANINGS = {
    "title": "titel titre titulo titolo objecttitle itemtitle unittitle name",
    "identifier": "referencecode reference refno unitid accessionnumber accessionno "
    "inventorynumber objectnumber cataloguenumber catalognumber callnumber shelfmark signatur "
    "objectid itemid imageid photoid id",
    "date": "datecreated created creationdate dateofcreation datetaken dateoriginal "
    "datetimeoriginal eventdates unitdate datum fecha dates year jahr annee",
    "tag": "tags keywords keyword",
    "person": "people persons",
    "creator": "creators author",
    "level": "levelofdescription",
    "latitude": "lat gpslatitude",
    "longitude": "lon lng long gpslongitude",
}
_FILES = "path filepath filename filenames file files sourcefile dateiname datei fichier image "
_FILES += "images imagefile photo picture scan scans digitalobjectpath"
_KEYS = ("legacyid", "objectid", "id")
_PARENTS = ("parentfindsight", "parentid", "parent", "parentidentifier", "qubitparentslug")
_PREFIX = re.compile(r"\s*(?:dc|dcterms|dct|dublin core) ?[.:_]\s*(?=\w)", re.IGNORECASE)
_KNOWN = {*KNOWN_FIELDS, *" ".join(_MEANINGS.values()).split(), *_FILES.split()}
_KNOWN |= {"description", "subject", "photographer", "notes"}


def gist(heading: str) -> str:
    return fold(_without_prefix(heading)).replace(" ", "")


def is_known(heading: str) -> bool:
    return len(heading) < 40 and gist(heading) in _KNOWN


def names_files(heading: str) -> bool:
    return gist(heading) in _FILES.split()


def names_identifiers(heading: str) -> bool:
    return gist(heading) in ("identifier", *_MEANINGS["identifier"].split())


def parent_columns(headings: list[str]) -> tuple[int | None, list[int]]:
    """The column that names the row above, and those by which it may name it."""
    gists = list(map(gist, headings))
    parent = next((gists.index(name) for name in _PARENTS if name in gists), None)
    return parent, [gists.index(name) for name in (*_KEYS, "identifier") if name in gists]


def fields_of(headings: list[str], chosen: Mapping[int, str | None]) -> list[str | None]:
    """The field of each column. Unless they are `chosen` so, no two meanings share a field."""
    fields = {column: editable(name) if name else None for column, name in chosen.items()}
    taken = set(fields.values())
    gists = list(map(gist, headings))

    def give(column: int, field: str) -> None:
        # Columns with one heading are one field with several values, as in Dublin Core.
        fields.update(
            (other, field)
            for other, heading in enumerate(headings)
            if heading == headings[column] and other not in fields
        )
        taken.add(field)

    for field, others in _MEANINGS.items():
        for spelling in (field, *others.split()):
            if field not in taken and spelling in gists and gists.index(spelling) not in fields:
                give(gists.index(spelling), field)
    for column, heading in enumerate(headings):
        if column not in fields:
            name = field_name(_without_prefix(heading))
            name = set_aside(gists[column]) if name in (*taken, *OF_RECORDINGS) else name
            give(column, f"{name[:58]}_{column + 1}" if name in taken else name)
    return [fields[column] for column in range(len(headings))]


def columns_headed(headings: list[str], heading: str) -> list[int]:
    for same in (str, gist):
        if found := [column for column, own in enumerate(headings) if same(own) == same(heading)]:
            return found
    return []


def no_such_column(source: str, heading: str, headings: list[str]) -> InputError:
    return InputError(
        f"{source} has no column {heading[:80]!r}; it has {', '.join(headings)[:400]}"
    )


def _without_prefix(heading: str) -> str:
    return heading[prefix.end() :] if (prefix := _PREFIX.match(heading)) else heading
