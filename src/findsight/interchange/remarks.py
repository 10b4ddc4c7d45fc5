"""Comments as JSON, on their way out of one library and into another."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from findsight.catalogue.comments.anchoring import Anchor
from findsight.catalogue.comments.writing import Columns, wording
from findsight.core.comments import TRANSCRIPTIONS
from findsight.core.errors import FindsightError, InputError
from findsight.core.text import readable
from findsight.interchange.records import Record

_PLACE = ("author", "created", "box", "start", "end", "field", "anchor")  # which no edit changes
_WRITTEN = ("text", "mark", "name", *_PLACE, "edited")
_OF_NODES = f"""
    SELECT node, {", ".join(_WRITTEN)} FROM comments
    WHERE node IN (SELECT value FROM json_each(?)) ORDER BY id
"""


def remarks_on(db: sqlite3.Connection, nodes: Sequence[int]) -> dict[int, list[dict[str, Any]]]:
    found = defaultdict(list)
    for row in _rows(db, nodes):
        remark = {name: row[name] for name in _WRITTEN if row[name] is not None}
        if "box" in remark:
            remark["box"] = json.loads(remark["box"])
        if "anchor" in remark:
            remark["anchor"] = Anchor(*json.loads(remark["anchor"]))._asdict()
        found[row["node"]].append(remark)
    return found


def new_remarks(
    db: sqlite3.Connection, source: str, records: Sequence[tuple[int, Record]]
) -> list[Columns]:
    """The comments of `records` that their nodes lack. One that was edited since is not new."""
    given = []
    for node, record in records:
        try:
            given += [_columns(remark) | {"node": node} for remark in record.comments]
        except FindsightError as error:
            raise InputError(f"{source}, {record.origin}: {error}") from None
    present = _rows(db, [node for node, _ in records])
    for names in (("node", "text", *_PLACE), ("node", *_PLACE)):
        given, present = _unpaired(given, present, names), _unpaired(present, given, names)
    return given


def _rows(db: sqlite3.Connection, nodes: Sequence[int]) -> list[Columns]:
    rows = db.execute(_OF_NODES, [json.dumps(nodes)])
    return [dict(zip(("node", *_WRITTEN), row, strict=True)) for row in rows]


def _unpaired(rows: list[Columns], others: list[Columns], names: Sequence[str]) -> list[Columns]:
    partners, left = Counter(tuple(map(row.get, names)) for row in others), []
    for row in rows:
        partners[key := tuple(map(row.get, names))] -= 1
        if partners[key] < 0:
            left.append(row)
    return left


def _columns(remark: Any) -> Columns:
    try:
        anchor = Anchor(**remark["anchor"]) if "anchor" in remark else None
        box = [_within(share, 1) for share in remark.get("box", ())]
        start = _within(remark["start"], 1e9) if "start" in remark else None
        end = None if start is None else max(start, _within(remark.get("end", start), 1e9))
        is_quote = anchor is not None and list(map(type, anchor)) == [str, str, str, int]
        if len(box) not in (0, 4) or (anchor and not (is_quote and anchor.quote)):
            raise ValueError
        if anchor and remark["field"] not in TRANSCRIPTIONS:
            raise ValueError
        words = remark.get("text", ""), remark.get("mark"), remark.get("name")
        return wording(*words, anchor.quote if anchor else None) | {
            "author": readable(remark["author"])[:200] if "author" in remark else None,
            "created": _moment(remark["created"]),
            "edited": _moment(remark["edited"]) if "edited" in remark else None,
            "box": json.dumps(box) if box else None,
            "start": start,
            "end": end,
            "field": remark["field"] if anchor else None,
            "anchor": json.dumps(anchor) if anchor else None,
        }
    except FindsightError:
        raise
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError):
        raise InputError("a comment is not as Findsight writes them") from None


def _within(number: Any, most: float) -> float:
    if not 0 <= number <= most:
        raise ValueError
    return float(number)


def _moment(text: str) -> str:
    return datetime.fromisoformat(text).astimezone(UTC).isoformat(timespec="seconds")
