"""What the bytes of one recording hold, and entering that as content which its copies share."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from findsight.core.boxes import Size
from findsight.core.fields import Fields
from findsight.ingest.files import drop_pictures
from findsight.ingest.job import Job
from findsight.media.video.shots import Shot
from findsight.media.video.surveying import Reached, Still, survey
from findsight.store.database import scalar
from findsight.store.disk import require_space
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey

_PREVIEWS_HELD = 32


class _Still(NamedTuple):
    position: int  # among the pictures of the content
    moment: float
    seconds: float


@dataclass
class Footage:
    """The previews are in the store already, so that a long video takes no more memory."""

    fields: Fields = field(default_factory=dict)
    sizes: list[Size] = field(default_factory=list)  # of each picture
    shots: list[tuple[Shot, list[_Still]]] = field(default_factory=list)
    look: bytes = b""


def read_footage(
    store: Store, path: Path, digest: bytes, on_time: Callable[[float, float], None]
) -> Footage:
    """Previews that an interruption leaves belong to no item, and the next run replaces them."""
    footage = Footage()
    held: list[tuple[PreviewKey, bytes]] = []
    stills: list[_Still] = []
    with closing(survey(path)) as findings:
        for found in findings:
            if isinstance(found, Reached):
                on_time(*found)
            elif isinstance(found, Still):
                if len(held) >= _PREVIEWS_HELD:
                    _put(store, held)
                held.append((PreviewKey(digest, len(footage.sizes)), found.preview))
                stills.append(_Still(len(footage.sizes), found.moment, found.seconds))
                footage.sizes.append(found.size)
                footage.look = hashlib.sha256(footage.look + found.preview).digest()
            elif isinstance(found, Shot):
                footage.shots.append((found, stills))
                stills = []
            else:
                footage.fields = found
    _put(store, held)
    return footage


def enter_footage(db: sqlite3.Connection, job: Job, digest: bytes, footage: Footage) -> None:
    earlier = scalar(db, "SELECT look FROM contents WHERE hash = ?", [digest])
    content = scalar(
        db,
        "INSERT INTO contents (hash, look, fields) VALUES (:hash, :look, :fields)"
        " ON CONFLICT (hash) DO UPDATE SET look = :look, fields = :fields RETURNING id",
        {"hash": digest, "look": footage.look, "fields": json.dumps(footage.fields)},
    )
    if earlier not in (None, footage.look):  # another release has divided it differently
        for (node,) in db.execute("SELECT node FROM files WHERE content = ?", [content]).fetchall():
            drop_pictures(db, node)
        db.execute("DELETE FROM pictures WHERE content = ?", [content])
        job.left_orphans = True
    job.to_describe += db.executemany(
        "INSERT OR IGNORE INTO pictures VALUES (NULL, ?, ?, ?, ?)",
        [(content, position, *size) for position, size in enumerate(footage.sizes)],
    ).rowcount
    pictures = dict(db.execute("SELECT position, id FROM pictures WHERE content = ?", [content]))
    for (start, end), stills in footage.shots:
        cover = pictures[max(stills, key=lambda still: still.seconds).position]
        db.execute("REPLACE INTO shots VALUES (?, ?, ?)", [cover, round(start, 3), round(end, 3)])
        db.executemany(
            "REPLACE INTO keyframes VALUES (?, ?, ?)",
            [(pictures[still.position], cover, round(still.moment, 3)) for still in stills],
        )


def _put(store: Store, previews: list[tuple[PreviewKey, bytes]]) -> None:
    require_space(store.folder, 2 * sum(len(jpeg) for _, jpeg in previews))
    store.previews.put(previews)
    previews.clear()
