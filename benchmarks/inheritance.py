"""Filters on fields that scans inherit from their units, against recursive SQL."""

import sqlite3
from contextlib import closing
from itertools import count

from benchmarks.browse import milliseconds, write_archive
from benchmarks.setting import Result, Setting, note
from findsight import Library
from findsight.catalogue.units import create_unit, file_under
from findsight.catalogue.values import Source, set_fields
from findsight.store.folder import Store

ROWS = 1_000_000

_FONDS = 10
_SERIES_SIZE = 100
_PEER = """
    WITH RECURSIVE below (node, kind) AS (
        SELECT node, 'unit' FROM words CROSS JOIN fields ON fields.id = words.rowid
        WHERE words MATCH '"maker 3"' AND name = 'creator' AND wins
        UNION ALL
        SELECT id, nodes.kind FROM below JOIN nodes ON above = below.node
        WHERE NOT EXISTS (SELECT 1 FROM fields WHERE node = nodes.id AND name = 'creator')
    )
    SELECT count(*) FROM below WHERE kind = 'picture'
"""


def run(setting: Setting) -> Result:
    """Every scan has a date of its own, which that of its fonds overrules."""
    note("Building the catalogue")
    write_archive(setting.scratch, setting.rows)
    fonds = _write_units(setting)
    middle, years = setting.rows // 2, count(1900)
    with Library(setting.scratch) as library:

        def edit_and_search() -> None:
            library.edit(fonds[0], {"date": str(next(years))})
            library.search(where="date:1893", k=120)

        calls = {
            "filter": lambda: library.search(where='creator:"maker 3"', k=0),
            "overruled_date": lambda: library.search(where="date:1893", k=120),
            "edit_and_search": edit_and_search,
            "tree": lambda: library.browse.tree(of="units"),
            "description": lambda: library.units.description(middle),
            "structure": lambda: library.units.structure(middle),
        }
        times = {name: milliseconds(call) for name, call in calls.items()}
        totals = {calls[name]().total for name in ("filter", "overruled_date")}
    with closing(sqlite3.connect(setting.scratch / "findsight.sqlite")) as db:
        _, peer = milliseconds(lambda: db.execute(_PEER).fetchone())
        peer_total = db.execute(_PEER).fetchone()[0]
    return {
        "ratio": round(peer / times["filter"][1], 1),
        "rows": setting.rows,
        "same_counts": totals == {peer_total},
        "peer_filter_ms": peer,
        **{f"{name}_ms": later for name, (_, later) in times.items()},
        **{f"first_{name}_ms": first for name, (first, _) in times.items()},
    }


def _write_units(setting: Setting) -> list[int]:
    with closing(Store(setting.scratch)) as store, store.catalogue.write() as db:
        fonds = [create_unit(db, None) for _ in range(_FONDS)]
        for n, unit in enumerate(fonds):
            fields = {"title": [f"Fonds {n}"], "creator": [f"Maker {n}"], "date": [str(1890 + n)]}
            set_fields(db, unit, Source.IMPORT, fields)
        for n, first in enumerate(range(1, setting.rows + 1, _SERIES_SIZE)):
            series = create_unit(db, fonds[n % _FONDS])
            set_fields(db, series, Source.IMPORT, {"title": [f"Series {n}"]})
            file_under(db, range(first, first + _SERIES_SIZE), series)
    return fonds
