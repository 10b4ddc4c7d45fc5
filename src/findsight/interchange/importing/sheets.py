"""The header and the columns of a table, among the titles and empty rows that people add."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, compress, islice, zip_longest
from pathlib import Path

from findsight.catalogue.file_names import looks_like_file
from findsight.core.errors import InputError, LimitError
from findsight.core.paths import start_of
from findsight.interchange.importing.headings import is_known
from findsight.interchange.tables import DELIMITERS, MAX_BYTES, TITLE_ROWS, TextFile

MAX_ROWS = 2_000_000
MAX_CELLS = 100_000_000  # with the empty ones
MAX_COLUMNS = 2_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAMPLE_CHARACTERS = 500_000
_PROSE_TITLES = 5  # rows, below which a word such as "name" is likely part of a sentence
_TOTAL = re.compile(r"(grand )?totals?:?|summe:?", re.IGNORECASE)
_UNKNOWN = "{} is in no format that can be imported"

Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    name: str | None  # None for a text file
    headings: list[str]
    lines: list[int]  # of the rows
    columns: list[tuple[str, ...]]

    def origin(self, row: int) -> str:
        return f"{self.name}, row {self.lines[row]}" if self.name else f"row {self.lines[row]}"


def read_sheets(path: Path, name: str, encoding: str | None) -> tuple[list[Sheet], str | None]:
    """The tables of a workbook or a text file, and any doubt about its encoding."""
    content = start_of(path, MAX_BYTES + 1)
    if content.startswith(_OLD_EXCEL):
        raise InputError(f"{name} is an old or encrypted workbook; save it as .xlsx or CSV UTF-8")
    if content.startswith(_ZIP) and len(content) <= MAX_BYTES:
        from findsight.interchange.importing.workbooks import worksheets

        found = [_sheet(name, title, rows) for title, rows in worksheets(content, name)]
        doubt = None
    else:
        if looks_like_file(name) or (b"\0\0\0\0" in content[:512] and not encoding):
            raise InputError(_UNKNOWN.format(name))
        file = TextFile.read(content, name, encoding)
        if file.text[:1000].lstrip().startswith(("<", "{", "[{")):
            raise InputError(_UNKNOWN.format(name) + ": it is XML or JSON of an unknown kind")
        found, doubt = [_sheet(name, None, file.records(_delimiter(file)))], file.doubt
    if not (sheets := [sheet for sheet in found if sheet]):
        raise InputError(f"{name} holds no table: it needs a row of headings, with rows below")
    return sheets, doubt


def _delimiter(file: TextFile) -> str:
    """The one that gives most known headings, or else most rows of one width."""
    sample = TextFile(file.name, file.text[:_SAMPLE_CHARACTERS])
    tops: dict[str, list[list[str]]] = {delimiter: [] for delimiter in DELIMITERS}
    for delimiter, rows in tops.items():
        with suppress(InputError):  # which only counts against this delimiter
            rows.extend(cells for _, cells in islice(sample.records(delimiter), 2 * TITLE_ROWS))
    best = max(tops, key=lambda delimiter: _merit(tops[delimiter]))
    if _is_prose(tops[best]):
        raise InputError(
            f"{file.name} is plain text, not a table: it has no columns, and no heading such as "
            "“file”, “identifier” or “title”"
        )
    return best


def _merit(rows: list[list[str]]) -> tuple[int, int, int]:
    """The most known headings in a row, and how many rows have which width."""
    split = [cells for cells in rows if len(cells) > 1] or [[]]
    [(width, count)] = Counter(map(len, split)).most_common(1)
    return max(sum(map(is_known, cells)) for cells in split), count * bool(width), width


def _is_prose(rows: list[list[str]]) -> bool:
    """A sentence has commas too, but not the same number on most lines."""
    known, alike, _ = _merit(rows)
    if not rows or known > 1 or alike > len(rows) / 2:
        return False
    has_heading = any(is_known(cell) for cells in rows[:_PROSE_TITLES] for cell in cells)
    return not (has_heading or any(looks_like_file(cell) for cells in rows for cell in cells))


def _sheet(source: str, name: str | None, rows: Iterable[Row]) -> Sheet | None:
    rest = iter(rows)
    if not (top := list(islice(rest, TITLE_ROWS + 1))):
        return None
    at = _header_among(top)
    line, header = top[at]
    if any(map(looks_like_file, header)):
        raise InputError(f"{source}, row {line} names a file, so a row of headings is missing")
    lines, cells = [], []
    for line, row in _bounded(source, chain(top[at + 1 :], rest)):
        if row == header:  # as on each printed page
            continue
        if name is None and len(row) > len(header) and any(row[len(header) :]):
            raise InputError(
                f"{source}, row {line}: there are more cells than headings; put text in quotes"
            )
        lines.append(line)
        cells.append(row)
    for end in (0, -1):
        if cells and _is_filler(cells[end], is_last=bool(end)):
            del cells[end], lines[end]
    used = [
        (column[0] or f"column {number + 1}", column[1:])
        for number, column in _columns(source, [header, *cells])
        if any(column)
    ]
    if not lines and not any(map(is_known, header)):
        return None
    return Sheet(name, [heading for heading, _ in used], lines, [column for _, column in used])


def _is_filler(cells: list[str], *, is_last: bool) -> bool:
    """A rule of dashes below the header, or the sums below the last row."""
    first = next(filter(None, cells))
    return not re.search(r"\w", "".join(cells)) or (is_last and bool(_TOTAL.fullmatch(first)))


def _columns(source: str, rows: list[list[str]]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """By number. Short rows are padded, so one long row must not make all of them long."""
    numbers: Sequence[int] = range(max(map(len, rows)))
    if len(numbers) > MAX_COLUMNS:
        numbers = sorted({number for row in rows for number in compress(range(len(row)), row)})
        if len(numbers) > MAX_COLUMNS:
            raise LimitError(f"{source}: a table can have at most {MAX_COLUMNS} columns")
        rows = [[row[number] for number in numbers if number < len(row)] for row in rows]
    if len(numbers) * len(rows) > MAX_CELLS:
        raise LimitError(f"{source}: a table can have at most {MAX_CELLS:,} cells")
    return zip(numbers, zip_longest(*rows, fillvalue=""), strict=True)


def _bounded(source: str, rows: Iterator[Row]) -> Iterator[Row]:
    yield from islice(rows, MAX_ROWS)
    if next(rows, None):
        raise LimitError(f"{source}: a table can have at most {MAX_ROWS:,} rows")


def _header_among(top: list[Row]) -> int:
    """Titles and notes fill fewer cells than the header, and have fewer known words."""
    filled = [sum(map(bool, cells)) for _, cells in top]
    wide = [index for index, count in enumerate(filled) if count > max(filled) / 2]
    known = {index: sum(map(is_known, top[index][1])) for index in wide}
    if any(known.values()):
        return max(wide, key=lambda index: (known[index], filled[index]))
    return next(index for index in wide if filled[index] >= 0.7 * max(filled))
