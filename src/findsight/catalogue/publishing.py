"""Only an archivist publishes, so nobody else may put anything where guests would see it."""

import sqlite3

from findsight.core.errors import ForbiddenError
from findsight.store.database import scalar

_ENTERS_AN_OFFERED_COLLECTION = """
    WITH RECURSIVE entered (node) AS (
        SELECT json_extract(after, '$.target') FROM changed_rows
        WHERE change = :change AND table_name = 'links'
        AND before IS NULL AND json_extract(after, '$.type') = 'member'
        UNION SELECT json_extract(after, '$.unit') FROM changed_rows
        WHERE change = :change AND table_name = 'nodes'
        AND json_extract(after, '$.unit') IS NOT json_extract(before, '$.unit')
        UNION SELECT parent FROM entered JOIN nodes ON id = node
    )
    SELECT 1 FROM entered WHERE node IN (SELECT node FROM published UNION SELECT node FROM shares)
"""


def refuse_publishing(db: sqlite3.Connection, change: int) -> None:
    """It reads what the change did, so adding, joining files and undoing are all caught here."""
    if scalar(db, _ENTERS_AN_OFFERED_COLLECTION, {"change": change}):
        raise ForbiddenError("only an archivist can add to an album or a unit that is public")
