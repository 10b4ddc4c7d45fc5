"""Reading people's text files and tables, as spreadsheets and editors save them."""

import csv
import math
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from typing import NamedTuple, Self

from findsight.core.errors import InputError, LimitError
from findsight.core.paths import PathLike, checked, start_of
from findsight.core.text import name_key

MAX_BYTES = 200_000_000

DELIMITERS = ",;\t|"
TITLE_ROWS = 30  # that may stand above the header
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # others cannot be told apart reliably
_TOLERATED_MESS = 0.2  # past which, text read as Windows-1252 is likely something else
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DEBRIS = "\0\x1a\ufeff"  # padding, the end mark of DOS, and marks of joined files
_WORD = re.compile(r'[^ \n,;\t|"/]{1,40}')
_FORMULA = re.compile(r"'*(?:\s*[-+=@\uff0b\uff0d\uff1d\uff20]|[\t\r])")


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by column; empty cells are left out


@dataclass(frozen=True)
class TextFile:
    name: str  # for messages
    text: str
    doubt: str | None = None  # about its encoding, for whoever reads it to pass on

    @classmethod
    def read(cls, source: PathLike | bytes, name: str, encoding: str | None = None) -> Self:
        """`name` stands in messages for a file that is given as bytes."""
        if not isinstance(source, bytes):
            name, source = checked(source), start_of(source, MAX_BYTES + 1)
        if len(source) > MAX_BYTES:
            raise LimitError(f"{name}: a table can have at most {MAX_BYTES // 10**6} MB")
        if source.startswith(_WORKBOOKS):
            raise InputError(f"{name} is a workbook; save it as CSV UTF-8")
        from charset_normalizer import from_bytes

        tried, mess = ([encoding], math.inf) if encoding else (_ENCODINGS, _TOLERATED_MESS)
        best = from_bytes(source, cp_isolation=tried, threshold=mess).best()
        if best is None:
            raise InputError(
                f"{name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}; "
                "save it as UTF-8, or name its encoding"
            )
        text = str(best).replace("\r\n", "\n").replace("\r", "\n")
        for debris in _DEBRIS:
            text = text.replace(debris, "")
        is_assumed = encoding is None and best.encoding == "cp1252" and not text.isascii()
        return cls(name, text, _doubt_about(name, text) if is_assumed else None)

    def fault(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {problem}")

    def rows(
        self, aliases: Mapping[str, Collection[str]], *needed: Collection[str]
    ) -> Iterator[Row] | None:
        """The rows below the first header that has a column from each group in `needed`.

        `aliases` gives the other headings that a column may have. Headings lose their case, and
        underscores count as spaces. None means that the file has no such header.
        """
        column_of = {alias: column for column, others in aliases.items() for alias in others}

        def columns(cells: list[str]) -> list[str]:
            headings = (name_key(re.sub("[-_#:.]", " ", cell)) for cell in cells)
            return [column_of.get(heading, heading) for heading in headings]

        def is_header(cells: list[str]) -> bool:
            return all(set(group).intersection(columns(cells)) for group in needed)

        for records in map(self.records, DELIMITERS):
            found = None
            with suppress(InputError):  # which only shows that this is not the delimiter
                found = next((r for r in islice(records, TITLE_ROWS) if is_header(r[1])), None)
            if found:
                line, cells = found
                header = columns(cells)
                for column in aliases:
                    if header.count(column) > 1:
                        raise self.fault(line, f"several columns give the {column}; keep one")
                return self._below(header, (record for record in records if record[1] != cells))
        return None

    def _below(self, header: list[str], records: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
        for line, cells in records:
            if any(cells[len(header) :]):
                raise self.fault(line, "there are more cells than headings; put text in quotes")
            pairs = zip(header, cells, strict=False)
            yield Row(line, {column: unshielded(cell) for column, cell in pairs if column and cell})

    def records(self, delimiter: str) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not empty, each with the line on which it starts."""
        # Strictly, or a quotation mark that is never closed would swallow the rows below it.
        lines = StringIO(self.text)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if any(cells := list(map(str.strip, cells))):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                problem = "a cell is over 100,000 characters, or a quotation mark is never closed"
                raise self.fault(line, problem) from None
            raise self.fault(line, f"the quotation marks are out of place ({error})") from None


def shielded(text: str) -> str:
    """`text` as a cell that no spreadsheet takes for a formula. `TextFile.rows` undoes this."""
    return f"'{text}" if _FORMULA.match(text) else text


def _doubt_about(name: str, text: str) -> str:
    """Any bytes are text in Windows-1252, so only a person can tell that Dvoøák is wrong."""
    words = (word for word in map(re.Match.group, _WORD.finditer(text)) if not word.isascii())
    readings = {
        word: word.encode("cp1252").decode("cp1250", "replace") for word in islice(words, 10_000)
    }
    # Words such as Café are the same in both, and would only reassure.
    telling = sorted(readings, key=lambda word: readings[word] == word)[:3]
    samples = ", ".join(f"“{word}”" for word in telling)
    return (
        f"Windows-1252 was assumed for {name}, which gives {samples}; if that is wrong, "
        "name its encoding, such as cp1250 or mac_roman."
    )


def unshielded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
