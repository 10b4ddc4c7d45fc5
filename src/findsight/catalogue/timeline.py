"""Which file each page or shot is a part of, and when each shot is shown."""

from dataclasses import dataclass

import numpy as np

from findsight.catalogue.memo import Columns, Reading, followed, once
from findsight.catalogue.node_table import Ids, parse_ids
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.view import View
from findsight.store.database import scalar

_VIDEOS_APART = 1 << 36  # milliseconds: two years


@dataclass(frozen=True)
class Timeline:
    """All shots in the order of showing, on one clock that leaps between videos."""

    nodes: Ids
    starts: Ids  # in milliseconds
    ends: Ids
    places: Ids  # by node id; -1 for what is no shot

    def following(self, places: Ids, within: float) -> tuple[Ids, Ids]:
        """The range of the later shots that start at most `within` seconds after each one's end."""
        latest = self.ends[places] + round(1000 * within)
        return places + 1, np.maximum(places + 1, np.searchsorted(self.starts, latest, "right"))

    def end_of(self, node: int) -> float:
        """In seconds into its video."""
        return int(self.ends[self.places[node]]) % _VIDEOS_APART / 1000


def timeline(view: View) -> Timeline:
    def read(reading: Reading) -> Columns:
        source = (
            "shots CROSS JOIN nodes" if reading.is_whole else f"{reading.nodes} CROSS JOIN shots"
        )
        joined = view.db.execute(
            "SELECT group_concat(id), group_concat(parent),"
            " group_concat(CAST(round(1000 * start) AS INTEGER)),"
            " group_concat(CAST(round(1000 * end) AS INTEGER))"
            f" FROM {source} ON picture = cover WHERE kind = 'shot' AND shown"
        ).fetchone()
        return tuple(map(parse_ids, joined))

    def in_order() -> Timeline:
        nodes, videos, starts, ends = followed(view.db, view.table, "shots", read)
        starts, ends = videos * _VIDEOS_APART + starts, videos * _VIDEOS_APART + ends
        order = np.argsort(starts)
        places = np.full(len(view.table), -1)
        places[nodes[order]] = np.arange(len(nodes))
        return Timeline(nodes[order], starts[order], ends[order], places)

    return once(view.table, "timeline", in_order)


def wholes(view: View) -> Ids:
    """By node id: the video of a shot, the document of a page, and else the node itself."""
    table = view.table

    def by_node() -> Ids:
        is_part = table.shots | (table.kind == KINDS.index("page"))
        return np.where(is_part, table.above, np.arange(len(table)))

    return once(table, "wholes", by_node)


def file_of(view: View, node: int) -> int:
    query = "SELECT iif(kind IN ('page', 'shot'), parent, id) FROM nodes WHERE id = ?"
    return int(scalar(view.db, query, [node]))


def length_of(view: View, node: int) -> float:
    """The seconds that the node's file lasts, whatever anyone has written in its fields."""
    query = (
        "SELECT json_extract(fields, '$.duration[0]') FROM pictures"
        " JOIN contents ON contents.id = content WHERE pictures.id = ?"
    )
    return float(scalar(view.db, query, [view.picture_of(node)]) or 0)
