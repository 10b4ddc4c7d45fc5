"""Filters on fields that scans inherit from their units, against recursive SQL.

Times are the median of five calls, each of which asks for something else. The first call, which
reads the catalogue, is given apart.
"""

import sqlite3
from contextlib import closing
from statistics import median

from benchmarks.setting import Result, Setting, note, seconds_of
from benchmarks.synthetic import write_catalogue_only
from findsight import Library
from findsight.catalogue.units import create_unit, file_under
from findsight.catalogue.values import Source, set_fields
from findsight.core.dates import parse_date
from findsight.store.folder import CATALOGUE_NAME, Store

ROWS = 100_000

_FONDS = 10
_SERIES_SIZE = 100
_TURNS = 6
_PEER = """
    WITH RECURSIVE below (node, kind) AS (
        SELECT node, 'unit' FROM words CROSS JOIN fields ON fields.id = words.rowid
        WHERE words MATCH ? AND name = 'creator' AND wins
        UNION ALL
        SELECT id, nodes.kind FROM below JOIN nodes ON above = below.node
        WHERE NOT EXISTS (SELECT 1 FROM fields WHERE node = nodes.id AND name = 'creator')
    )
    SELECT count(*) FROM below WHERE kind = 'picture'
"""


def run(setting: Setting) -> Result:
    note("Building the catalogue")
    write_catalogue_only(setting.scratch, setting.rows)
    fonds, middle = _write_units(setting), setting.rows // 2
    with (
        Library(setting.scratch) as library,
        closing(sqlite3.connect(setting.scratch / CATALOGUE_NAME)) as db,
    ):

        def edit_and_search(turn: int) -> None:
            library.edit(fonds[-1], {"date": str(1900 + turn)})
            library.search(where="date:1893", k=120)

        calls = {
            "filter": lambda n: library.search(where=f'creator:"maker {n}"', k=0).total,
            "peer_filter": lambda n: db.execute(_PEER, [f'"maker {n}"']).fetchone()[0],
            "overruled_date": lambda n: library.search(where=f"date:{1890 + n}", k=120).total,
            "tree": lambda n: library.browse.tree(of="units", below=fonds[n]),
            "description": lambda n: library.units.description(middle + n),
            "structure": lambda n: library.units.structure(middle + n),
            "edit_and_search": edit_and_search,
        }
        ms = {
            name: [1000 * seconds_of(call, turn) for turn in range(_TURNS)]
            for name, call in calls.items()
        }
        totals = {calls[name](0) for name in ("filter", "peer_filter", "overruled_date")}
    later = {name: median(times[1:]) for name, times in ms.items()}
    return {
        "ratio": round(later["peer_filter"] / later["filter"], 1),
        "rows": setting.rows,
        "same_counts": len(totals) == 1,
        "ms": {name: round(time, 1) for name, time in later.items()},
        "first_ms": {name: round(times[0], 1) for name, times in ms.items()},
    }


def _write_units(setting: Setting) -> list[int]:
    """Every scan has a date of its own, which that of its fonds overrules."""
    with closing(Store(setting.scratch)) as store, store.catalogue.write() as db:
        db.execute(
            "INSERT INTO fields SELECT NULL, id, 'date', 1, 1, '2020', NULL, ?, ? - 1"
            " FROM pictures",
            parse_date("2020"),
        )
        fonds = [create_unit(db, None) for _ in range(_FONDS)]
        for n, unit in enumerate(fonds):
            fields = {"title": [f"Fonds {n}"], "creator": [f"Maker {n}"], "date": [str(1890 + n)]}
            set_fields(db, unit, Source.IMPORT, fields)
        for n, first in enumerate(range(1, setting.rows + 1, _SERIES_SIZE)):
            series = create_unit(db, fonds[n % _FONDS])
            set_fields(db, series, Source.IMPORT, {"title": [f"Series {n}"]})
            file_under(db, range(first, first + _SERIES_SIZE), series)
    return fonds
