"""The values that nodes themselves have in a field, as arrays that follow the catalogue."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.memo import Columns, Reading, followed, numbering
from findsight.catalogue.node_table import Ids, parse_ids
from findsight.catalogue.view import View


class Valued(NamedTuple):
    """Pairs of a node and the number of one of its values."""

    nodes: Ids
    numbers: Ids
    values: list[tuple[Any, ...]]  # by number; some may no longer be in use


def intervals_of(view: View, field: str) -> tuple[Ids, Ids, Ids]:
    """The node, the first second and the last second of each date."""
    nodes, lows, highs = _selected(view, field, "CAST(low AS INTEGER)", "CAST(high AS INTEGER)")
    return nodes, lows, highs


def numbers_of(view: View, field: str) -> tuple[Ids, NDArray[np.float64]]:
    def read(reading: Reading) -> Columns:
        # SQLite prints whole numbers several times faster than fractions.
        nodes, numbers = view.db.execute(
            "SELECT group_concat(node),"
            " group_concat(iif(low = CAST(low AS INTEGER), CAST(low AS INTEGER), low))"
            f" FROM {reading.fields} WHERE wins AND name = ? AND low NOT NULL",
            [field],
        ).fetchone()
        return parse_ids(nodes), np.fromstring(numbers or "", sep=",")

    nodes, numbers = followed(view.db, view.table, ("numbers", field), read)
    return nodes, numbers


def steps_of(view: View, field: str, steps_per_unit: int) -> tuple[Ids, Ids]:
    """Each number's node, and the number in whole steps, which are quicker to read."""
    nodes, steps = _selected(
        view, field, f"CAST(low * {steps_per_unit:d} + sign(low) / 2.0 AS INTEGER)"
    )
    return nodes, steps


def values_of(view: View, field: str) -> Valued:
    """A value is given as it is written and as it is folded."""
    numbers = numbering(view.table, field)

    def read(reading: Reading) -> Columns:
        groups = view.db.execute(
            f"SELECT value, folded, count(*), group_concat(node) FROM {reading.fields}"
            " WHERE wins AND name = ? AND value NOT NULL GROUP BY value",
            [field],
        ).fetchall()
        own = [numbers.setdefault(group[:2], len(numbers)) for group in groups]
        nodes = parse_ids(",".join(group[3] for group in groups))
        return nodes, np.array(own, np.int64).repeat([group[2] for group in groups])

    nodes, own = followed(view.db, view.table, ("values", field), read)
    return Valued(nodes, own, list(numbers))


def _selected(view: View, field: str, *expressions: str) -> Columns:
    joined = ", ".join(f"group_concat({column})" for column in ("node", *expressions))

    def read(reading: Reading) -> Columns:
        query = f"SELECT {joined} FROM {reading.fields} WHERE wins AND name = ? AND low NOT NULL"
        return tuple(map(parse_ids, view.db.execute(query, [field]).fetchone()))

    return followed(view.db, view.table, (field, joined), read)
