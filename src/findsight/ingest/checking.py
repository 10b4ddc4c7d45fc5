"""Verifying a library, and rebuilding whatever derived part of it is damaged or missing."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from findsight.core.errors import StorageError
from findsight.core.progress import OnProgress
from findsight.core.reports import CheckReport
from findsight.core.threads import beside
from findsight.ingest import indexing
from findsight.ingest.describing import layouts_of
from findsight.ingest.entries import decode_again
from findsight.ingest.garbage import collect_garbage
from findsight.ingest.job import Job
from findsight.store.database import DamagedError, Database, scalar, set_setting
from findsight.store.folder import Store
from findsight.store.previews import PICTURE_KEYS, PreviewKey
from findsight.store.read_only import is_whole

_WORD_INDEXES = {"words": "the word index", "words_of_comments": "the word index of comments"}


def check(
    store: Store, model: Path | None, on_progress: OnProgress | None, device: str | None = None
) -> CheckReport:
    if store.is_read_only:
        return CheckReport([], list(_problems_of_read_only(store)))
    job = Job(store, on_progress, device)
    repaired: list[str] = []
    problems = []
    with job.running():
        inspected = beside(lambda: _damaged_previews(store))
        repaired += _rebuild_words(store)
        damage, damaged_previews = damage_in(store.catalogue), inspected()
        if damage:
            return CheckReport(repaired, [_catalogue_problem(store, damage)])
        if damaged_previews is None:
            store.previews.database.discard()
            repaired.append("replaced the damaged file of previews")
        if damage_in(store.keypoints.database):
            store.keypoints.database.discard()
            repaired.append("emptied the damaged cache of keypoints")
        store.previews.delete(damaged_previews or [])
        for layout in layouts_of(store):
            if rows := store.columns.drop_damaged(layout):
                repaired.append(f"dropped {rows:,} damaged rows of {layout.name!r}")
        collect_garbage(store, thoroughly=True)
        lost = queue_lost_previews(store, store.catalogue)
        with store.catalogue.write() as db:
            set_setting(db, "described", None)
        indexing.run(job, model, paths=[])
        if still_lost := lost and queue_lost_previews(store, store.catalogue):
            problems.append(f"{still_lost:,} files lack previews, and cannot be read now")
        problems += _damaged_snapshots(store)
        if remade := lost - still_lost:
            repaired.append(f"made the previews of {remade:,} files again")
        if job.described:
            repaired.append(f"described {job.described:,} pictures")
        if job.report.notice:
            problems.append(f"pictures are left without a description: {job.report.notice}")
    return CheckReport(repaired, problems)


def damage_in(database: Database) -> str | None:
    try:
        with database.read() as db:
            if (verdict := scalar(db, "PRAGMA integrity_check(1)")) != "ok":
                return " ".join(verdict.split())
            table = scalar(db, "PRAGMA foreign_key_check")
    except DamagedError as error:
        return str(error.__cause__)
    return f"{table} refers to rows that do not exist" if table else None


def _damaged_previews(store: Store) -> list[PreviewKey] | None:
    """None if the damage lies in their file as a whole."""
    return None if damage_in(store.previews.database) else store.previews.damaged()


def _rebuild_words(store: Store) -> Iterator[str]:
    for index, name in _WORD_INDEXES.items():
        try:
            with store.catalogue.write() as db:
                db.execute(f"INSERT INTO {index} ({index}, rank) VALUES ('integrity-check', 1)")
        except DamagedError:
            with suppress(DamagedError):  # then the fault lies deeper, and is reported next
                with store.catalogue.write() as db:
                    db.execute(f"INSERT INTO {index} ({index}) VALUES ('rebuild')")
                yield f"rebuilt {name}"


def _catalogue_problem(store: Store, damage: str) -> str:
    return f"{store.catalogue.path} is damaged ({damage}). {store.catalogue.remedy}"


def _damaged_snapshots(store: Store) -> Iterator[str]:
    """Only their length is checked, which takes no time. `restore` checks all of one."""
    for snapshot in store.snapshots.list():
        if snapshot.occasion != "damaged" and not is_whole(snapshot.path):
            yield f"the snapshot {snapshot.path} is cut short and of no use; delete it"


def _problems_of_read_only(store: Store) -> Iterator[str]:
    if damage := damage_in(store.catalogue):
        yield _catalogue_problem(store, damage)
        return
    remedy = "; `findsight check` can repair that in a writable copy"
    with store.catalogue.read() as db:
        keys = map(PreviewKey._make, db.execute(PICTURE_KEYS))
        try:
            if lost := sum(store.previews.get(key) is None for key in keys):
                yield f"{lost:,} previews are missing or damaged{remedy}"
        except StorageError:
            yield f"the file of previews is missing or damaged{remedy}"
    for layout in layouts_of(store):
        if rows := sum(segment.length for segment in store.columns.damaged(layout)):
            yield f"{rows:,} rows of {layout.name!r} are damaged{remedy}"
    yield from _damaged_snapshots(store)


def queue_lost_previews(store: Store, catalogue: Database) -> int:
    """Have the files that lack previews read again, and count them."""
    stored = store.previews.keys()
    with catalogue.write() as db:
        lost = {key[0] for key in db.execute(PICTURE_KEYS) if key not in stored}
        return sum(decode_again(db, digest) for digest in lost)
