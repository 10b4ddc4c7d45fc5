"""Reading queued files: hash, decode once, and enter previews and metadata."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from findsight.core.errors import InputError
from findsight.core.fields import Fields
from findsight.core.text import readable
from findsight.core.threads import map_ahead
from findsight.ingest.entries import Entry, State
from findsight.ingest.files import drop_pictures, mark_gone, place_file, set_file_fields
from findsight.ingest.identity import file_at, recognise
from findsight.ingest.job import Job, in_batches
from findsight.ingest.listing import identity_of
from findsight.media.formats import HEAD_BYTES, MEDIA_SUFFIXES, PICTURE_SUFFIXES, sniff
from findsight.media.reading import Reading, read
from findsight.media.sidecars import with_sidecars
from findsight.store.database import get_setting, scalar
from findsight.store.disk import require_space
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey

STILL_WRITTEN = "it is still being written"

LookUp = Callable[[bytes], str | None]  # such as `known_fields`


@dataclass(frozen=True)
class Opened:
    entry: Entry
    hash: bytes
    identity: str
    fields: Fields
    reading: Reading | None  # None where the library has these bytes


class Refused(NamedTuple):
    entry: Entry
    state: State
    reason: str | None = None


def read_entries(job: Job, entries: Iterable[Entry]) -> None:
    store = job.store
    with store.catalogue.read() as db:
        patient_fields = get_setting(db, "patient_fields", False)
    if job.crew:
        outcomes = job.crew.open(job, entries, patient_fields)
    else:
        known = partial(known_fields, store)
        outcomes = map_ahead(partial(try_open, known, patient_fields), entries)
    with closing(outcomes):
        for batch in in_batches(outcomes, job, most=256):
            previews = [
                (PreviewKey(opened.hash, position), page.preview)
                for opened in batch
                if isinstance(opened, Opened) and opened.reading
                for position, page in enumerate(opened.reading.pages)
            ]
            require_space(store.folder, 2 * sum(len(jpeg) for _, jpeg in previews))
            store.previews.put(previews)  # first, so that no committed item lacks its preview
            with store.catalogue.write() as db:
                for outcome in batch:
                    enter(db, job, outcome)
            waiting = sum(isinstance(o, Refused) and o.state == State.WAITING for o in batch)
            job.unread = max(0, job.unread - len(batch) + waiting)
            job.pictures_arrived.set()


def known_fields(store: Store, digest: bytes) -> str | None:
    """As JSON, if the library has read these bytes before."""
    with store.catalogue.read() as db:
        fields: str | None = scalar(db, "SELECT fields FROM contents WHERE hash = ?", [digest])
    return fields


def try_open(look_up: LookUp, patient_fields: bool, entry: Entry) -> Opened | Refused:
    """It touches no library, so a cluster's workers run it too."""
    try:
        return _open(look_up, patient_fields, entry)
    except (InputError, OSError) as error:
        return refusal(entry, error)


def refusal(entry: Entry, error: InputError | OSError) -> Refused:
    if isinstance(error, InputError):
        # To a decoder, a file whose drive has just gone can look damaged.
        state = State.SKIPPED if os.path.exists(entry.path) else State.BLOCKED
        return Refused(entry, state, readable(str(error)))
    return Refused(entry, State.BLOCKED, readable(error.strerror or str(error)).lower())


def _open(look_up: LookUp, patient_fields: bool, entry: Entry) -> Opened | Refused:
    path = entry.path
    stat = path.stat()
    with path.open("rb") as file:
        match sniff(file.read(HEAD_BYTES), path.name):
            case "video" | "audio":
                return Refused(entry, State.WAITING)
            case None if (suffix := path.suffix.lower()) in MEDIA_SUFFIXES:
                if stat.st_size and suffix not in PICTURE_SUFFIXES:  # it may start mid-stream
                    return Refused(entry, State.WAITING)
                reason = "it holds no picture" if stat.st_size else "it is empty"
                return Refused(entry, State.SKIPPED, reason)
            case None:
                return Refused(entry, State.IGNORED)
        file.seek(0)
        digest = hashlib.file_digest(file, "sha256").digest()
    known = look_up(digest)
    # The decoder finds the file in the system's cache, which is quicker than a pipe.
    reading = None if known else read(path, path.name, patient_fields=patient_fields)
    if identity_of(path.stat()) != identity_of(stat):
        return Refused(entry, State.BLOCKED, STILL_WRITTEN)
    fields = fields_at(entry, stat, reading.fields if reading else json.loads(known or "{}"))
    return Opened(entry, digest, identity_of(stat), fields, reading)


def fields_at(entry: Entry, stat: os.stat_result, embedded: Fields) -> Fields:
    """The fields of some content, with what its sidecars and its place add."""
    return {
        **with_sidecars(embedded, entry.sidecars),
        "name": [readable(entry.path.name)],
        "folder": [readable(entry.path.parent.name)],
        "size": [stat.st_size],
    }


def enter(db: sqlite3.Connection, job: Job, outcome: Opened | Refused) -> None:
    entry = outcome.entry
    occupant = file_at(db, entry)
    state, reason = outcome[1:] if isinstance(outcome, Refused) else (State.READ, None)
    db.execute("UPDATE entries SET state = ?, reason = ? WHERE id = ?", [state, reason, entry.id])
    if isinstance(outcome, Refused):
        if occupant and state not in (State.BLOCKED, State.WAITING):  # its picture is gone
            drop_pictures(db, occupant.node)
            job.left_orphans = True
        return
    content = _content(db, job, outcome)
    earlier = recognise(db, entry, content, outcome.identity, occupant)
    if occupant and occupant is not earlier:
        mark_gone(db, occupant.node)
        job.gone.add(occupant.node)
    node = place_file(db, earlier, entry, content, outcome.identity)
    fields_differ = set_file_fields(db, node, outcome.fields)
    job.gone.discard(node)
    if earlier and earlier.path != entry.path:
        job.report.moved += 1
    elif not (earlier and earlier.present):
        job.report.added += 1
    elif fields_differ or earlier.content != content:
        job.report.updated += 1
    if earlier and earlier.content != content:
        job.left_orphans = True


def _content(db: sqlite3.Connection, job: Job, opened: Opened) -> int:
    if opened.reading is None:
        return int(scalar(db, "SELECT id FROM contents WHERE hash = ?", [opened.hash]))
    look = hashlib.sha256(b"".join(page.preview for page in opened.reading.pages))
    content = scalar(
        db,
        "INSERT INTO contents (hash, look, fields) VALUES (:hash, :look, :fields)"
        " ON CONFLICT (hash) DO UPDATE SET look = :look, fields = :fields RETURNING id",
        {"hash": opened.hash, "look": look.digest(), "fields": json.dumps(opened.reading.fields)},
    )
    job.to_describe += db.executemany(
        "INSERT OR IGNORE INTO pictures VALUES (NULL, ?, ?, ?, ?)",
        [(content, n, page.width, page.height) for n, page in enumerate(opened.reading.pages)],
    ).rowcount
    return int(content)
