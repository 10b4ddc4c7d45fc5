"""The fields in which a guessed position waits. Their names keep it from passing for a fact."""

import json
import sqlite3
from collections.abc import Sequence

from findsight.catalogue.values import Source, set_fields

GUESS_FIELDS = tuple(
    f"guessed_{name}" for name in ("latitude", "longitude", "confidence", "by", "from")
)


def withdraw_guesses_from(db: sqlite3.Connection, files: Sequence[int]) -> None:
    """Those that rest on one of `files`, or on its parts, and so give away where that was taken."""
    query = """
        SELECT DISTINCT node FROM fields JOIN nodes ON nodes.id = low
        WHERE wins AND name = 'guessed_from' AND source = :guess AND (
            nodes.id IN (SELECT value FROM json_each(:files))
            OR parent IN (SELECT value FROM json_each(:files))
        )
    """
    for (node,) in db.execute(
        query, {"guess": Source.GUESS, "files": json.dumps(files)}
    ).fetchall():
        set_fields(db, node, Source.GUESS, dict.fromkeys(GUESS_FIELDS))
