"""The cells of an Excel workbook, as text, much as Excel shows them."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from io import BytesIO
from typing import Any

from findsight.core.errors import FindsightError, InputError, LimitError

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_CELLS = 50_000_000  # with the empty ones between them

_MAX_RATIO = 200  # real workbooks unpack to about ten times their size
_SMALL = 20_000_000
_FEW_CELLS = 5_000_000  # past these, one for each unpacked byte: empty cells take time but no bytes
_LAST_ROW = 1_048_576  # Excel's
_STYLES = "xl/styles.xml"
_LONG_PATTERN = re.compile(rb"""formatCode\s*=\s*(?:"[^"]{2001}|'[^']{2001})""")
_NOTES = re.compile(r"\[[^\]]*\]|;.*")  # colours, locales, and the form of negative numbers
_PATTERN_STEP = re.compile(r'"([^"]*)"|\\(.)|(.)')
_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")

Rows = list[tuple[int, list[str]]]


def worksheets(content: bytes, name: str) -> list[tuple[str, Rows]]:
    """The name and the filled rows of each visible sheet. Formulas give their saved results."""
    try:
        size = _unpacked_size(content, name)
        with warnings.catch_warnings(action="ignore"):  # about styles and such that it drops
            return list(_read(content, name, min(MAX_CELLS, max(_FEW_CELLS, size))))
    except FindsightError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise InputError(f"{name} is a damaged workbook ({str(error)[:100]})") from None


def _unpacked_size(content: bytes, name: str) -> int:
    """`zipfile` stops at the size that a member declares, so the declared sizes can be trusted."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if "[Content_Types].xml" not in archive.namelist():
            raise InputError(f"{name} is not an Excel workbook; save it as .xlsx or CSV UTF-8")
        size = sum(member.file_size for member in archive.infolist())
        if size > min(MAX_UNPACKED_BYTES, max(_SMALL, _MAX_RATIO * len(content))):
            raise LimitError(
                f"{name} unpacks to {size // 10**6:,} MB, which is too much; save it as CSV"
            )
        # The time that openpyxl takes over a pattern grows with the square of its length.
        if _STYLES in archive.namelist() and _LONG_PATTERN.search(archive.read(_STYLES)):
            raise LimitError(f"{name}: a number format can have at most 2,000 characters")
    return size


def _read(content: bytes, name: str, most_cells: int) -> Iterator[tuple[str, Rows]]:
    from openpyxl import load_workbook

    book = load_workbook(BytesIO(content), read_only=True, data_only=True, keep_links=False)
    seen = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # which many programs state wrongly
        rows = []
        for line, row in enumerate(sheet.iter_rows(), start=1):
            if (seen := seen + 1 + len(row)) > most_cells:
                raise LimitError(
                    f"{name}: a workbook of this size can have at most {most_cells:,} cells, "
                    "with the empty ones between them; save it as CSV"
                )
            if line > _LAST_ROW:
                raise LimitError(f"{name}: a sheet can have at most {_LAST_ROW:,} rows")
            if any(cells := list(map(_shown, row))):
                rows.append((line, cells))
        yield sheet.title, rows


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case str() if cell.data_type == "e":  # such as #N/A
            return ""
        case str():
            return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value).replace("\r", "").strip()
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, _pattern_of(cell))
        case datetime():
            return _moment(value, _pattern_of(cell).lower())
    return str(value)


def _pattern_of(cell: Any) -> str:
    return _NOTES.sub("", cell.number_format)


def _number(value: float, pattern: str) -> str:
    """With the leading zeros and fixed letters of a pattern such as 0000 or "PG-"000."""
    digits = format(Decimal(f"{value:.15g}"), "f")
    steps = _PATTERN_STEP.findall(pattern)
    bare = "".join(step[2] for step in steps)
    if not (digits.isdecimal() and re.fullmatch(r"[- _/]*0[-0 _/]*", bare)):
        return digits
    zeros = bare.count("0")
    left, shown = list(digits.zfill(zeros)), []
    for quoted, escaped, letter in steps:
        if letter == "0":
            surplus = max(len(left) - zeros, 0)
            letter = "".join(left[: surplus + 1])
            del left[: surplus + 1]
        shown.append(quoted + escaped + letter)
    return "".join(shown).strip()


def _moment(value: datetime, pattern: str) -> str:
    """No more exact than it is shown: Excel stores March 1921 as its first day."""
    if value.time() != time() and "h" in pattern:
        return value.isoformat(" ", "seconds")
    length = 10 if "d" in pattern else 7 if "m" in pattern else 4
    return value.isoformat()[:length]
