"""What the bytes of one recording hold, and entering that as content which its copies share."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.core.text import clock
from findsight.ingest.files import drop_pictures
from findsight.ingest.job import Job
from findsight.media.metadata.values import tidy
from findsight.media.pictures import Picture, Size
from findsight.media.video.fields import fields_of, is_live_photo
from findsight.media.video.recording import Recording
from findsight.media.video.shots import Keyframe, Shot, find_shots
from findsight.media.video.waveform import waveform
from findsight.store.database import scalar
from findsight.store.disk import require_space
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey

_PREVIEWS_HELD = 32
_MISSING_SECONDS = 1  # by which the frames may fall short of the length that the file claims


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

    def keep(picture: Picture) -> int:
        jpeg, position = picture.jpeg(), len(footage.sizes)
        if len(held) >= _PREVIEWS_HELD:
            _put(store, held)
        held.append((PreviewKey(digest, position), jpeg))
        footage.sizes.append(picture.size)
        footage.look = hashlib.sha256(footage.look + jpeg).digest()
        return position

    with Recording(path, skim=True) as recording:
        if recording.video:
            stills, frames = [], recording.frames()
            if is_live_photo(recording):  # it will hide behind its still, so one frame will do
                frames = (frame._replace(end=recording.duration) for frame in islice(frames, 1))
            for found in find_shots(frames, lambda t: on_time(t, recording.duration)):
                if isinstance(found, Keyframe):
                    position = keep(recording.picture(found.frame))
                    stills.append(_Still(position, max(0, found.frame.time), found.seconds))
                else:
                    footage.shots.append((found, stills))
                    stills = []
        elif recording.audio:
            keep(waveform(recording))
        else:
            raise UnreadableError("it holds no video or sound that can be decoded")
        footage.fields = fields_of(recording) | _measures(recording, footage)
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


def _measures(recording: Recording, footage: Footage) -> Fields:
    if not (video := recording.video):
        return tidy(duration=round(recording.duration, 3))
    end, damage = footage.shots[-1][0].end, None
    claimed = float(video.duration * video.time_base) if video.duration else recording.duration
    if recording.container.format.name == "avi":  # FFmpeg fits its duration to what is left
        claimed = float(video.frames * video.time_base)
    if end < claimed - _MISSING_SECONDS:
        damage = f"the picture ends at {clock(end)} of {clock(claimed)}"
    elif recording.damaged_at is not None:
        damage = f"frames are missing or corrupt, first at {clock(recording.damaged_at)}"
    width, height = footage.sizes[0]
    return tidy(
        duration=round(end, 3), shots=len(footage.shots), width=width, height=height, damage=damage
    )
