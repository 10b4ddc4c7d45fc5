"""Items with their fields, as CSV, as an Excel workbook and as JSON."""

import csv
import tempfile
from collections.abc import Iterable, Iterator
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from findsight.catalogue.filters import field_names
from findsight.catalogue.node_table import Ids
from findsight.catalogue.statements import statements
from findsight.catalogue.view import View
from findsight.core.errors import LimitError
from findsight.core.fields import Value
from findsight.core.items import Hit, Item
from findsight.core.plain import to_json
from findsight.interchange.cells import cell_of
from findsight.interchange.job import Job
from findsight.interchange.outlining import is_part
from findsight.interchange.standards.values import with_span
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
    table = _Table(job, shield=True)
    yield "\ufeff".encode() + _csv_lines([[*map(shielded, table.header)]])
    for items in job.batches():
        job.report.exported += len(items)
        yield _csv_lines(map(table.row, items))


def check_workbook(job: Job) -> None:
    if len(job.nodes) > MAX_WORKBOOK_ROWS:
        raise LimitError(f"a workbook holds at most {MAX_WORKBOOK_ROWS:,} items; export CSV")


def write_workbook(job: Job) -> Iterator[bytes]:
    """Unlike CSV it has types, so that Excel leaves 0042 and 1-2 as they are."""
    from xlsxwriter import Workbook

    table = _Table(job, shield=False)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as file:
        with Workbook(
            file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}
        ) as book:
            sheet, header = book.add_worksheet("Pictures"), table.header
            sheet.freeze_panes(1, 0)
            sheet.set_column(1, len(header), 18)
            sheet.write_row(0, 0, header, book.add_format({"bold": True}))
            for item in (item for items in job.batches() for item in items):
                job.report.exported += 1
                for column, cell in enumerate(table.row(item)):
                    if cell is not None and not _write(sheet, job.report.exported, column, cell):
                        reason = f"the end of its {header[column]} does not fit into a cell"
                        job.skip(item, reason)
        file.seek(0)
        yield from iter(lambda: file.read(1 << 20), b"")


class _Table:
    def __init__(self, job: Job, *, shield: bool) -> None:
        self._shield = shield
        with job.workspace.catalogue.view() as view:
            self._names = _names_in_use(view, job.nodes)
            nodes = job.nodes[job.nodes < len(view.table)]
            self._units = _units_above(view, nodes)
            self._awaited = _awaited(view, nodes[view.table.units[nodes]])
        # Findsight's own columns give way to a field of the same name.
        parent, score, start, end, digest = (
            f"{own} (Findsight)" if own in self._names else own
            for own in ("parent", "score", "start", "end", "sha256")
        )
        parents, scores = [parent] * (self._units is not None), [score] * (job.scores is not None)
        times = [start, end] * ("shot" in self._names)
        self.header = ["id", "path", *parents, *times, *scores, *self._names, digest]

    def row(self, item: Item) -> list[Value | None]:
        path = _as_text(item.path) or self._awaited.get(item.id)
        parent = [] if self._units is None else [int(self._units[item.id]) or None]
        times = [item.start, item.end] * ("shot" in self._names)
        score = [round(item.score, 4)] if isinstance(item, Hit) else []
        cells = (
            cell_of(name, item.fields[name], shield=self._shield) if name in item.fields else None
            for name in self._names
        )
        path = shielded(path) if path and self._shield else path
        return [item.id, path, *parent, *times, *score, *cells, item.sha256]


def _write(sheet: Any, row: int, column: int, cell: Value) -> bool:
    """Returns whether all of it fitted."""
    if isinstance(cell, int | float):
        sheet.write_number(row, column, cell)
        return True
    sheet.write_string(row, column, cell)
    return len(cell) <= _MAX_CELL_CHARACTERS


def _names_in_use(view: View, nodes: Ids) -> list[str]:
    used: set[str] = set()
    for start in range(0, len(nodes), _NODES_AT_ONCE):
        listed = str(nodes[start : start + _NODES_AT_ONCE].tolist())
        used.update(name for (name,) in view.db.execute(_FIELDS_OF, [listed]))
    return [name for name in field_names(view) if name in used]


def _units_above(view: View, nodes: Ids) -> Ids | None:
    """By node, the unit that it is part of, or 0. None where none of `nodes` is part of a unit."""
    table = view.table
    above = np.where(is_part(table), table.above[table.above], table.above)
    units = np.where(table.units[above] & view.visible[above], above, 0)
    return units if units[nodes].any() else None


def _awaited(view: View, units: Ids) -> dict[int, str]:
    """The names of the files that units wait for, one to a line."""
    test = "awaits NOT NULL AND node IN (SELECT value FROM json_each(?))"
    return {
        unit: said.awaits if said.start is None else with_span(said.awaits, said.start, said.end)
        for _, unit, said in statements(view.db, test, str(units.tolist()))
        if said.awaits
    }


def _as_text(path: Path | None) -> str | None:
    """Bytes that are not UTF-8 are spelt out, as in `caf\\xe9.jpg`."""
    return None if path is None else bytes(path).decode(errors="backslashreplace")


def _csv_lines(rows: Iterable[Iterable[Value | None]]) -> bytes:
    csv.writer(lines := StringIO()).writerows(rows)
    return lines.getvalue().encode()
