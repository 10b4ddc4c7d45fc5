"""Reading videos and sound files. They are slow, so they wait until all pictures are read."""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path

from findsight.core.errors import InputError
from findsight.core.fields import Fields
from findsight.core.text import readable
from findsight.ingest.entries import Entry, State, is_waiting, queued
from findsight.ingest.footage import Footage, enter_footage, read_footage
from findsight.ingest.job import Job, Stopped
from findsight.ingest.listing import identity_of
from findsight.ingest.local_time import with_local_date
from findsight.ingest.reading import STILL_WRITTEN, Opened, Refused, enter, fields_at, refusal
from findsight.store.database import scalar

_CHUNK = 1 << 20
_BRIEF_SECONDS = 120


def read_recordings(job: Job, meanwhile: Callable[[], None]) -> None:
    """One at a time, each in one transaction. `meanwhile` is called often, between frames."""
    tried = set()  # a file that is still growing would come round for ever
    for entry in queued(job.store.catalogue, [State.WAITING]):
        if entry.path in tried:
            continue
        tried.add(entry.path)
        try:
            outcome, footage = _open(job, entry, partial(_carry_on, job, entry, meanwhile))
        except (InputError, OSError) as error:
            outcome, footage = refusal(entry, error), None
        finally:
            job.activity = None
        with job.store.catalogue.write() as db:
            if is_waiting(db, entry):  # else a walk has since seen it change or go
                if footage and isinstance(outcome, Opened):
                    enter_footage(db, job, outcome.hash, footage)
                enter(db, job, outcome)
                job.unread = max(0, job.unread - 1)
        job.pictures_arrived.set()


def _carry_on(
    job: Job, entry: Entry, meanwhile: Callable[[], None], seconds: float, whole: float
) -> None:
    share = f" ({min(9, int(10 * seconds / whole)) * 10}%)" if whole > _BRIEF_SECONDS else ""
    job.activity = f"Reading {readable(entry.path.name)}{share}"
    if job.failure:
        raise Stopped
    meanwhile()


def _open(
    job: Job, entry: Entry, on_time: Callable[[float, float], None]
) -> tuple[Opened | Refused, Footage | None]:
    stat = entry.path.stat()
    digest = _hash_of(entry.path, lambda: on_time(0, 0))
    with job.store.catalogue.read() as db:
        known = _known_fields(db, digest)
    footage = None
    if known is None:
        footage = read_footage(job.store, entry.path, digest, on_time)
        known = footage.fields
    if identity_of(entry.path.stat()) != identity_of(stat):
        return Refused(entry, State.BLOCKED, STILL_WRITTEN), None
    with job.store.catalogue.read() as db:
        fields = fields_at(entry, stat, with_local_date(db, entry, known))
    return Opened(entry, digest, identity_of(stat), fields, None), footage


def _known_fields(db: sqlite3.Connection, digest: bytes) -> Fields | None:
    known = scalar(db, "SELECT fields FROM contents WHERE hash = ?", [digest])
    return json.loads(known) if known else None


def _hash_of(path: Path, between_chunks: Callable[[], None]) -> bytes:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK):
            digest.update(chunk)
            between_chunks()
    return digest.digest()
