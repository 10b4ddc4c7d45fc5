"""Which file each page or shot is a part of, and when each shot is shown."""

from dataclasses import dataclass

import numpy as np

from findsight.catalogue.node_table import Ids, parse_ids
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
    if "timeline" not in view.table.memo:
        nodes, videos, starts, ends = map(
            parse_ids,
            view.db.execute(
                "SELECT group_concat(id), group_concat(parent),"
                " group_concat(CAST(round(1000 * start) AS INTEGER)),"
                " group_concat(CAST(round(1000 * end) AS INTEGER))"
                " FROM shots CROSS JOIN nodes ON picture = cover WHERE kind = 'shot' AND shown"
            ).fetchone(),
        )
        starts, ends = videos * _VIDEOS_APART + starts, videos * _VIDEOS_APART + ends
        order = np.argsort(starts)
        places = np.full(len(view.table), -1)
        places[nodes[order]] = np.arange(len(nodes))
        view.table.memo["timeline"] = Timeline(nodes[order], starts[order], ends[order], places)
    found: Timeline = view.table.memo["timeline"]
    return found


def wholes(view: View) -> Ids:
    """By node id: the video of a shot, the document of a page, and else the node itself."""
    if "wholes" not in view.table.memo:
        parts, parents = view.db.execute(
            "SELECT group_concat(id), group_concat(parent) FROM nodes"
            " WHERE kind IN ('page', 'shot')"
        ).fetchone()
        files = np.arange(len(view.table))
        files[parse_ids(parts)] = parse_ids(parents)
        view.table.memo["wholes"] = files
    found: Ids = view.table.memo["wholes"]
    return found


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
