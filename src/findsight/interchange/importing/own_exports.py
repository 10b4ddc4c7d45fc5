"""What is particular to the tables that Findsight itself exports."""

from findsight.catalogue.edits import FROM_THE_FILE
from findsight.interchange.importing.cleaning import field_name
from findsight.interchange.importing.headings import OF_RECORDINGS
from findsight.interchange.importing.sheets import Sheet
from findsight.interchange.tables import unshielded

_OWN = ("id", "path", "parent", "score", "start", "end", "sha256")
_DIGESTS = {"sha256", "sha256 (Findsight)"}


def is_export(sheet: Sheet) -> bool:
    return sheet.headings[:2] == ["id", "path"] and bool(_DIGESTS.intersection(sheet.headings))


def fields_of(sheet: Sheet) -> dict[int, str | None]:
    """Each column is the field of its name, unless another library works that out for itself."""
    marked = [
        f"{own} (Findsight)" if f"{own} (Findsight)" in sheet.headings else own for own in _OWN
    ]
    derived = {*marked, *FROM_THE_FILE, *OF_RECORDINGS}
    return {
        number: None
        if heading in derived or heading.startswith("guessed_")
        else field_name(heading)
        for number, heading in enumerate(sheet.headings)
    }


def files_of(sheet: Sheet) -> list[list[str]]:
    """The path of each row with its page or shot, or the names that a unit waits for."""
    names = list(map(unshielded, sheet.columns[1]))
    for part in {"page", "shot"}.intersection(sheet.headings):
        numbers = sheet.columns[sheet.headings.index(part)]
        pairs = zip(names, numbers, strict=True)
        names = [f"{name}#{part}={number}" if name and number else name for name, number in pairs]
    return [name.split("\n") if name else [] for name in names]
