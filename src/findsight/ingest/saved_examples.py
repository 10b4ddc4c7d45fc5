"""Erasing the copies that saved searches keep of pictures which are being removed.

An example from a file is saved as its preview, which is the very one that indexing makes. So it is
recognised by the `look` of the content, however the search came by it.
"""

import base64
import hashlib
import json
import re
import sqlite3
from collections.abc import Container

_EXAMPLE = re.compile(r'"preview": "([^"]+)"')
_IN_HISTORY = "table_name = 'searches'"
_REQUESTS = f"""
    SELECT request FROM searches
    UNION SELECT json_extract(before, '$.request') FROM changed_rows WHERE {_IN_HISTORY}
    UNION SELECT json_extract(after, '$.request') FROM changed_rows WHERE {_IN_HISTORY}
"""
_LEAVING_LOOKS = """
    WITH leaving AS (SELECT value FROM json_each(?))
    SELECT own.look FROM files JOIN contents AS own ON own.id = content
    WHERE node IN leaving AND NOT EXISTS (
        SELECT 1 FROM contents AS other JOIN files AS copy ON copy.content = other.id
        WHERE other.look = own.look AND copy.present AND copy.node NOT IN leaving
    )
"""


def looks_leaving(db: sqlite3.Connection, files: list[int]) -> set[bytes]:
    """The looks of `files` that no other file of the library has."""
    return {look for (look,) in db.execute(_LEAVING_LOOKS, [json.dumps(files)])}


def erase_saved_examples(db: sqlite3.Connection, looks: Container[bytes]) -> None:
    """The searches stay, since people made them, and say what has happened when they are run."""
    requests = [request for (request,) in db.execute(_REQUESTS) if request]
    for example in {example for request in requests for example in _EXAMPLE.findall(request)}:
        if _look_of(example) in looks:
            db.execute("UPDATE searches SET request = replace(request, ?, '')", [example])
            db.execute(
                "UPDATE changed_rows SET before = replace(before, ?1, ''),"
                f" after = replace(after, ?1, '') WHERE {_IN_HISTORY}",
                [example],
            )


def _look_of(example: str) -> bytes:
    from findsight.media.previews import without_its_size

    return hashlib.sha256(without_its_size(base64.b64decode(example))).digest()
