"""From rows to comments, each anchored in its item as that is now."""

import json
import sqlite3
from collections.abc import Sequence
from functools import cache

from findsight.catalogue.comments.anchoring import Anchor, locate
from findsight.catalogue.comments.finding import AT_ITS_TIME
from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.core.boxes import Box, Size
from findsight.core.comments import Comment, Span
from findsight.core.errors import NotFoundError
from findsight.core.items import Item

_ROWS = f"""
    SELECT comments.*, ifnull(
        (SELECT iif(max(shot.id = :viewed), :viewed, min(shot.id)) FROM {AT_ITS_TIME}), node
    ) AS item
    FROM comments WHERE id IN (SELECT value FROM json_each(:ids))
"""


def comment_ids(view: View, item: Item | None) -> list[int]:
    """Of a page with its document, or of a whole recording, oldest first; or all, newest first."""
    if item is None:
        test = "1 ORDER BY id DESC"
    else:
        file = "SELECT parent FROM nodes WHERE id = :id AND kind IN ('page', 'shot')"
        pages = "SELECT id FROM nodes WHERE parent = :id AND kind = 'page'"
        test = f"node IN (SELECT :id UNION {file} UNION {pages}) ORDER BY start, id"
    rows = view.db.execute(
        f"SELECT id, node FROM comments WHERE {test}",
        {"id": item and item.id},
    )
    return [id for id, node in rows if view.sees(node)]


def load_comment(view: View, id: int) -> Comment:
    query = "SELECT node FROM comments WHERE id = ?"
    row = view.db.execute(query, [id]).fetchone() if 0 < id < 2**63 else None
    if row is None or not view.sees(row[0]):
        raise NotFoundError(f"there is no comment {id}")
    return load_comments(view, [id])[0]


def load_comments(view: View, ids: Sequence[int], viewed: int = 0) -> list[Comment]:
    """Of the shots that share a comment's time, its item is the one `viewed`, or else the first."""

    @cache
    def text_in(node: int, field: str) -> str:
        return text_of(load_item(view, node), field)

    cursor = view.db.execute(_ROWS, {"ids": json.dumps(ids), "viewed": viewed})
    cursor.row_factory = sqlite3.Row
    comments = {}
    for row in cursor.fetchall():
        item = row["item"] if view.sees(row["item"]) else row["node"]
        field, has_picture = row["field"], view.table.picture[item]  # a unit may await its file
        comments[row["id"]] = Comment(
            item=item,
            box=in_pixels(view, item, row["box"]) if row["box"] and has_picture else None,
            span=field and _span(field, text_in(item, field), Anchor(*json.loads(row["anchor"]))),
            **{name: row[name] for name in ("id", "text", "author", "created", "edited")},
            **{name: row[name] for name in ("start", "end", "mark", "name")},
        )
    return [comments[id] for id in ids]


def text_of(item: Item, field: str) -> str:
    values = item.fields.get(field, [])
    return "\n".join(map(str, values if isinstance(values, list) else [values]))


def size_of(view: View, node: int) -> Size:
    query = "SELECT width, height FROM pictures WHERE id = ?"
    size: Size = view.db.execute(query, [view.picture_of(node)]).fetchone()
    return size


def in_pixels(view: View, node: int, stored: str) -> Box:
    pairs = zip(json.loads(stored), size_of(view, node) * 2, strict=True)
    return Box(*(share * side for share, side in pairs)).rounded()


def _span(field: str, text: str, anchor: Anchor) -> Span:
    if place := locate(text, anchor):
        return Span(field, anchor.quote, place[0], text[slice(*place)])
    return Span(field, anchor.quote, None, None)
