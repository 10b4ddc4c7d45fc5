"""Items with their fields, as CSV, as an Excel workbook and as JSON."""

import csv
import tempfile
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from findsight.catalogue.filters import field_names
from findsight.catalogue.node_table import Ids
from findsight.core.errors import LimitError
from findsight.core.fields import Value
from findsight.core.items import Hit, Item
from findsight.core.plain import to_json
from findsight.interchange.job import Job
from findsight.interchange.outlining import is_part
from findsight.interchange.tables import shielded

MAX_WORKBOOK_ROWS = 1_048_575  # Excel's, less the header

_MAX_CELL_CHARACTERS = 32_767
_NODES_AT_ONCE = 50_000
_FIELDS_OF = """
    WITH RECURSIVE line (node) AS (
        SELECT value FROM json_each(?)
        UNION SELECT above FROM line JOIN nodes ON id = node WHERE above NOT NULL
    )
    SELECT DISTINCT name FROM line CROSS JOIN fields USING (node) WHERE +wins AND value NOT NULL
"""

Cell = Value | list[Value] | None


def write_json(job: Job) -> Iterator[bytes]:
    """A list of items as the command and HTTP give them, one to a line."""
    yield b"["
    for items in filter(None, job.batches()):
        lead = ",\n" if job.report.exported else "\n"
        job.report.exported += len(items)
        yield (lead + ",\n".join(map(to_json, items))).encode()
    yield b"\n]\n"


def write_csv(job: Job) -> Iterator[bytes]:
    """Without the byte order mark, Excel would not read it as UTF-8."""
    names, units = _names_in_use(job), _units_above(job)
    yield "\ufeff".encode() + _csv_lines([[*_header(job, names, units)]])
    for items in job.batches():
        job.report.exported += len(items)
        yield _csv_lines([_row(item, names, units) for item in items])


def check_workbook(job: Job) -> None:
    if len(job.nodes) > MAX_WORKBOOK_ROWS:
        raise LimitError(f"a workbook holds at most {MAX_WORKBOOK_ROWS:,} items; export CSV")


def write_workbook(job: Job) -> Iterator[bytes]:
    """Unlike CSV it has types, so that Excel leaves 0042 and 1-2 as they are."""
    from xlsxwriter import Workbook

    names, units = _names_in_use(job), _units_above(job)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as file:
        with Workbook(
            file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        ) as book:
            sheet = book.add_worksheet("Pictures")
            sheet.freeze_panes(1, 0)
            header = _header(job, names, units)
            sheet.set_column(1, len(header), 18)
            sheet.write_row(0, 0, header, book.add_format({"bold": True}))
            for item in (item for items in job.batches() for item in items):
                job.report.exported += 1
                for column, cell in enumerate(_row(item, names, units)):
                    if cell is not None and not _write(sheet, job.report.exported, column, cell):
                        reason = f"the end of its {header[column]} does not fit into a cell"
                        job.skip(item, reason)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 20), b"")


def _write(sheet: Any, row: int, column: int, cell: Value | list[Value]) -> bool:
    """Returns whether all of it fitted."""
    if isinstance(cell, int | float):
        sheet.write_number(row, column, cell)
        return True
    text = "; ".join(map(str, cell)) if isinstance(cell, list) else cell
    sheet.write_string(row, column, text)
    return len(text) <= _MAX_CELL_CHARACTERS


def _names_in_use(job: Job) -> list[str]:
    used: set[str] = set()
    with job.workspace.catalogue.view() as view:
        for start in range(0, len(job.nodes), _NODES_AT_ONCE):
            nodes = str(job.nodes[start : start + _NODES_AT_ONCE].tolist())
            used.update(name for (name,) in view.db.execute(_FIELDS_OF, [nodes]))
        return [name for name in field_names(view) if name in used]


def _units_above(job: Job) -> Ids | None:
    """By node, the unit that it is part of, or 0. None where no row is part of a unit."""
    with job.workspace.catalogue.view() as view:
        table = view.table
        above = np.where(is_part(table), table.above[table.above], table.above)
        units = np.where(table.units[above] & view.visible[above], above, 0)
    nodes = job.nodes[job.nodes < len(table)]
    return units if units[nodes].any() else None


def _header(job: Job, names: list[str], units: Ids | None) -> list[str]:
    """Findsight's own columns give way to a field of the same name."""
    parent, score, start, end, digest = (
        f"{own} (Findsight)" if own in names else own
        for own in ("parent", "score", "start", "end", "sha256")
    )
    times = [start, end] * ("shot" in names)
    scores = [score] * (job.scores is not None)
    return ["id", "path", *[parent] * (units is not None), *times, *scores, *names, digest]


def _row(item: Item, names: list[str], units: Ids | None) -> list[Cell]:
    score = [round(item.score, 4)] if isinstance(item, Hit) else []
    times = [item.start, item.end] * ("shot" in names)
    parent = [] if units is None else [int(units[item.id]) or None]
    own = [item.id, _as_text(item.path), *parent, *times, *score]
    return [*own, *map(item.fields.get, names), item.sha256]


def _as_text(path: Path | None) -> str | None:
    """Bytes that are not UTF-8 are spelt out, as in `caf\\xe9.jpg`."""
    return None if path is None else bytes(path).decode(errors="backslashreplace")


def _csv_lines(rows: list[list[Cell]]) -> bytes:
    csv.writer(lines := StringIO()).writerows(map(_csv_cell, row) for row in rows)
    return lines.getvalue().encode()


def _csv_cell(cell: Cell) -> Value | None:
    if isinstance(cell, list):
        # Each value, since a spreadsheet in much of Europe splits lines at semicolons.
        return "; ".join(shielded(str(value)) for value in cell)
    return shielded(cell) if isinstance(cell, str) else cell
