"""From words and filters to the items that have such comments.

A comment on a time belongs to its file. The shots at that time are looked up when it is found, so
it stays right when a video is cut into other shots.
"""

import json

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.items import Item

# The fields that also find comments, each with the mark that they must have.
MARKS = {"person": "person", "place": "place", "institution": "institution"}
DATE_FIELD = "mentioned_date"  # not `date`: a letter of 1900 may speak of 1850

# A comment on an instant has its shot; a longer one, all that it shares more than a frame with.
AT_ITS_TIME = """
    nodes AS shot JOIN shots ON cover = shot.picture
    WHERE shot.parent = comments.node AND shots.end > comments.start
    AND (shots.start <= comments.start OR shots.start < comments.end - 0.05)
"""
_MATCHING = "comments.id IN (SELECT rowid FROM words_of_comments WHERE words_of_comments MATCH ?)"


def with_words(
    view: View, folded: str, field: str | None = None, *, whole: bool = False, prefix: bool = False
) -> Ids:
    """The items with a comment that holds the phrase, or with such a name if `field` is a mark."""
    if not folded or field not in (None, "comment", *MARKS):
        return np.empty(0, np.int64)
    test, parameters = _MATCHING, [f'"{folded}"' + "*" * prefix]
    if field in MARKS:
        test += " AND mark = ?"
        parameters = [f"{{named quoted}}: {parameters[0]}", MARKS[field]]
    if whole:
        test += f" AND {'named' if field in MARKS else 'said'} GLOB ?"
        parameters.append(folded + "*" * prefix)
    return _items(view, test, parameters)


def with_date(view: View, low: float, high: float) -> Ids:
    return _items(view, "high >= ? AND low <= ?", [low, high])


def with_any(view: View, field: str) -> Ids:
    """The items that `has:` finds for the sake of their comments."""
    if mark := (MARKS | {DATE_FIELD: "date"}).get(field):
        return _items(view, "mark = ?", [mark])
    return _items(view, "1", []) if field == "comment" else np.empty(0, np.int64)


def comments_on(view: View, item: Item) -> list[tuple[str, str, str | None, float | None]]:
    """The folded words, the wording, the box and the start of each that has a bearing on `item`."""
    return view.db.execute(
        """
        SELECT said || ' ' || named || ' ' || quoted, iif(text != '', text, name), box, start
        FROM comments
        WHERE node IN (:id, (SELECT parent FROM nodes WHERE id = :id AND kind IN ('page', 'shot')))
        AND (start < :end AND end >= :start) IS NOT FALSE
        """,
        {"id": item.id, "start": item.start, "end": item.end},
    ).fetchall()


def _items(view: View, test: str, parameters: list[str] | list[float]) -> Ids:
    found = view.db.execute(
        f"SELECT id, node, start NOT NULL FROM comments WHERE {test}",
        parameters,
    ).fetchall()
    if not found:
        return np.empty(0, np.int64)
    ids, nodes, is_timed = np.array(found, np.int64).reshape(-1, 3).T
    timed = is_timed > 0
    shots = view.ids(
        "SELECT shot.id AS node FROM json_each(?) AS listed CROSS JOIN comments"
        f" ON comments.id = listed.value CROSS JOIN {AT_ITS_TIME}",
        [json.dumps(ids[timed].tolist())],
    )
    return np.concatenate([view.with_heirs(np.unique(nodes[~timed]))[0], nodes[timed], shots])
