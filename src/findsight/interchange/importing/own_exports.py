"""What is particular to the tables that Findsight itself exports."""

from findsight.catalogue.edits import FROM_THE_FILE
from findsight.interchange.importing.sheets import Sheet
from findsight.interchange.tables import unshielded

_OWN = ("id", "path", "parent", "score", "start", "end", "sha256")


def is_export(sheet: Sheet) -> bool:
    return sheet.headings[:2] == ["id", "path"] and sheet.headings[-1].startswith("sha256")


def derived_columns(sheet: Sheet) -> set[int]:
    """Those that another library works out for itself."""
    marked = [
        f"{own} (Findsight)" if f"{own} (Findsight)" in sheet.headings else own for own in _OWN
    ]
    derived = {*marked, *FROM_THE_FILE}
    return {
        number
        for number, heading in enumerate(sheet.headings)
        if heading in derived or heading.startswith("guessed_")
    }


def with_parts(sheet: Sheet, paths: tuple[str, ...]) -> tuple[str, ...]:
    """The path of each row, with its page or shot. A unit has none."""
    names = ["" if path == "." else path for path in paths]
    for part in {"page", "shot"}.intersection(sheet.headings):
        numbers = sheet.columns[sheet.headings.index(part)]
        pairs = zip(names, numbers, strict=True)
        names = [f"{name}#{part}={number}" if name and number else name for name, number in pairs]
    return tuple(names)


def unshielded_lists(cells: tuple[str, ...]) -> tuple[str, ...]:
    """Each value of a list was shielded. The first is left to whoever reads the cell."""

    def plain(cell: str) -> str:
        first, *rest = cell.split("; ")
        return "; ".join([first, *map(unshielded, rest)])

    return tuple(plain(cell) if "; '" in cell else cell for cell in cells)
