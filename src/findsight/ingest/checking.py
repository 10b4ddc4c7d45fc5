"""Verifying a library, and rebuilding whatever derived part of it is damaged or missing."""

from collections.abc import Iterator
from pathlib import Path

from findsight.core.progress import OnProgress
from findsight.core.reports import CheckReport
from findsight.ingest import indexing
from findsight.ingest.describing import layouts_of
from findsight.ingest.entries import decode_again
from findsight.ingest.job import Job
from findsight.ingest.removal import collect_garbage
from findsight.store.database import DamagedError, Database, scalar, set_setting
from findsight.store.folder import Store
from findsight.store.previews import PICTURE_KEYS


def check(
    store: Store, model: Path | None, on_progress: OnProgress | None, device: str | None = None
) -> CheckReport:
    job = Job(store, on_progress, device)
    repaired: list[str] = []
    problems = []
    with job.running():
        repaired += _rebuild_words(store)
        if damage := damage_in(store.catalogue):
            problem = f"{store.catalogue.path} is damaged ({damage}). {store.catalogue.remedy}"
            return CheckReport(repaired, [problem])
        if damage_in(store.previews.database):
            store.previews.database.discard()
            repaired.append("replaced the damaged file of previews")
        if damage_in(store.keypoints.database):
            store.keypoints.database.discard()
            repaired.append("emptied the damaged cache of keypoints")
        stored = store.previews.keys()
        store.previews.delete([key for key in stored if store.previews.get(key) is None])
        for layout in layouts_of(store):
            if rows := store.columns.drop_damaged(layout):
                repaired.append(f"dropped {rows:,} damaged rows of {layout.name!r}")
        collect_garbage(store, thoroughly=True)
        lost = queue_lost_previews(store, store.catalogue)
        with store.catalogue.write() as db:
            set_setting(db, "described", None)
        indexing.run(job, model, paths=[])
        if still_lost := queue_lost_previews(store, store.catalogue):
            problems.append(f"{still_lost:,} files lack previews, and cannot be read now")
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


def _rebuild_words(store: Store) -> Iterator[str]:
    try:
        with store.catalogue.write() as db:
            db.execute("INSERT INTO words (words, rank) VALUES ('integrity-check', 1)")
    except DamagedError:
        with store.catalogue.write() as db:
            db.execute("INSERT INTO words (words) VALUES ('rebuild')")
        yield "rebuilt the word index"


def queue_lost_previews(store: Store, catalogue: Database) -> int:
    """Have the files that lack previews read again, and count them."""
    stored = store.previews.keys()
    with catalogue.write() as db:
        lost = {key[0] for key in db.execute(PICTURE_KEYS) if key not in stored}
        return sum(decode_again(db, digest) for digest in lost)
