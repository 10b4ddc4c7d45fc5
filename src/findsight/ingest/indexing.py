"""A whole run: walk and read on this thread, while another describes what has been read.

Reading is several times faster than describing, so previews and metadata appear first. Heavy
modules are imported only when there is work for them: with nothing changed, a run is just a walk.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from pathlib import Path

from findsight.catalogue import place_names
from findsight.core.errors import ModelError, StorageError
from findsight.core.progress import OnProgress
from findsight.core.reports import AddReport
from findsight.core.version import VERSION
from findsight.encoders.models import Encoders
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.annotating import annotate, rewind_marks
from findsight.ingest.crew import Crew
from findsight.ingest.entries import Entry, State, count_unread, list_skipped, queued
from findsight.ingest.job import Job, Stopped, in_batches
from findsight.ingest.walk import Walk
from findsight.store.database import get_setting, scalar, set_setting
from findsight.store.disk import require_space
from findsight.store.folder import Store
from findsight.store.models import Models

_READ_BETWEEN_LISTINGS = 32  # files; enough to show something while a slow share is walked
_SECONDS_BETWEEN_LOOKS = 30  # for new pictures, while videos are read
_WALKS_TO_REST = 20  # so that looking takes a twentieth of the time at most
_SECONDS_OF_A_TURN = 300
_SECONDS_OF_A_CHANGE = 60  # of model, before new files get their turn
_SECONDS_TO_COMMIT = 10  # after an interruption; a download that takes longer is left behind

_log = logging.getLogger("findsight")


def index(
    store: Store,
    model: Path | None,
    paths: Sequence[str],
    on_progress: OnProgress | None,
    device: str | None = None,
    crew: Crew | None = None,
) -> AddReport:
    """Bring the library up to date with `paths`, and finish whatever earlier runs left."""
    job = Job(store, on_progress, device)
    job.crew = crew
    with job.running():
        run(job, model, paths)
    with store.catalogue.read() as db:
        job.report.skipped = list_skipped(db, paths)
    job.report.gone = len(job.gone)
    if job.is_blind:
        _log.warning("Words and filters work, but not visual search: %s", job.report.notice)
    elif job.report.notice:
        _log.warning("%s", job.report.notice)
    return job.report


def run(job: Job, model: Path | None, paths: Sequence[str]) -> None:
    """The body of `index`, for a caller whose job is already running."""
    leave_notice(job.store, None)
    try:
        _finish_erasure(job.store)
        rewind_marks(job.store.catalogue)
        is_done = False
        while not (is_done or job.failure):  # these can take days, so new files get turns
            began = time.monotonic()
            _read_and_describe(job, model, paths)
            turn = 20 * (time.monotonic() - began)
            is_done = _change_model(job, model, max(_SECONDS_OF_A_CHANGE, turn)) and annotate(
                job, model, max(_SECONDS_OF_A_TURN, turn)
            )
    except (StorageError, ModelError) as error:
        job.fail(error)
    finally:
        failure = job.failure if isinstance(job.failure, StorageError | ModelError) else None
        leave_notice(job.store, str(failure) if failure else job.report.notice)


def _finish_erasure(store: Store) -> None:
    with store.catalogue.read() as db:
        if get_setting(db, "erasure") is None:
            return
    from findsight.ingest.removal import finish_erasure

    finish_erasure(store)


def _change_model(job: Job, model: Path | None, seconds: float) -> bool:
    with job.store.catalogue.read() as db:
        if job.failure or not Models.read(db).is_changing:
            return True
    from findsight.ingest.model_change import change_model

    return change_model(job, model, seconds)


def _read_and_describe(job: Job, model: Path | None, paths: Sequence[str]) -> None:
    catalogue = job.store.catalogue
    with _describing(job, model) as start_describing:
        with place_names.catching_up(catalogue):
            _walk(job, paths, start_describing)
            # Blocked files come first, or those that fail in this run would be tried twice.
            unread = [State.BLOCKED, State.NEW, State.CHANGED]
            _read(job, queued(catalogue, unread), start_describing)
        with place_names.catching_up(catalogue):  # again, so that photos do not wait for videos
            _read_recordings(job, paths, start_describing)
            # An item that went back to its own drive has left a new file behind.
            _read(job, queued(catalogue, [State.NEW]), start_describing)
            _read_recordings(job, paths, start_describing)
    _follow_copies(job)
    with catalogue.read() as db:
        records_wait = scalar(db, "SELECT 1 FROM statements WHERE awaits NOT NULL")
    if records_wait:
        from findsight.catalogue.arrivals import attach_arrivals

        attach_arrivals(catalogue)
    if job.left_orphans:
        from findsight.ingest.garbage import collect_garbage

        collect_garbage(job.store, thoroughly=False)


def _walk(job: Job, paths: Sequence[str], start_describing: Callable[[], None]) -> None:
    catalogue = job.store.catalogue
    with catalogue.read() as db:
        walk, job.unread = Walk(db, job.store.folder), count_unread(db)
    for number, findings in enumerate(in_batches(walk.findings(paths), job, most=1000)):
        from findsight.ingest.folders import record

        if number:
            # Changed files wait for the end of the walk, which shows what has been renamed.
            some = islice(queued(catalogue, [State.NEW]), _READ_BETWEEN_LISTINGS)
            _read(job, some, start_describing)
        require_space(job.store.folder)
        with catalogue.write() as db:
            for finding in findings:
                job.gone.update(record(db, finding))
            job.unread = count_unread(db)


def _read(job: Job, entries: Iterator[Entry], start_describing: Callable[[], None]) -> None:
    if first := next(entries, None):
        from findsight.ingest.reading import read_entries

        start_describing()
        read_entries(job, chain([first], entries))


def _read_recordings(job: Job, paths: Sequence[str], start_describing: Callable[[], None]) -> None:
    """This can take hours, so now and then it looks for pictures that have arrived since."""
    catalogue = job.store.catalogue
    due = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    def look_for_pictures() -> None:
        nonlocal due
        if (began := time.monotonic()) >= due:
            _walk(job, paths, start_describing)
            rest = max(_SECONDS_BETWEEN_LOOKS, _WALKS_TO_REST * (time.monotonic() - began))
            _read(job, queued(catalogue, [State.NEW, State.CHANGED]), start_describing)
            due = time.monotonic() + rest

    if next(queued(catalogue, [State.WAITING]), None):
        from findsight.ingest.recordings import read_recordings

        start_describing()
        read_recordings(job, look_for_pictures)


def _follow_copies(job: Job) -> None:
    if job.gone:
        from findsight.ingest.files import follow_copy

        with job.store.catalogue.write() as db:
            moved = {node for node in job.gone if follow_copy(db, node)}
        job.gone -= moved
        job.report.moved += len(moved)


@contextmanager
def _describing(job: Job, model: Path | None) -> Iterator[Callable[[], None]]:
    """Yields the function that starts the describing thread, and waits for that in the end."""
    # Events, because a thread whose join was interrupted by Ctrl+C claims to have ended.
    all_read, ended = threading.Event(), threading.Event()

    def describe() -> None:
        try:
            _describe(job, model, all_read)
        finally:
            ended.set()

    thread = threading.Thread(target=describe, daemon=True)

    def start() -> None:
        if thread.ident is None:
            thread.start()

    try:
        yield start
        with job.store.catalogue.read() as db:
            if get_setting(db, "described") != _described_mark(
                db, get_setting(db, "descriptors", {})
            ):
                start()
        all_read.set()
        job.pictures_arrived.set()
        while thread.ident and not ended.wait(0.2):  # Windows cannot interrupt an endless wait
            pass
    except BaseException as error:
        job.fail(error)
        if thread.ident:
            ended.wait(_SECONDS_TO_COMMIT)
        raise


def _describe(job: Job, model: Path | None, all_read: threading.Event) -> None:
    encoders = Encoders(model, job.say, job.device)
    try:
        from findsight.descriptors.registry import OWN
        from findsight.ingest.describing import Describer, descriptors_of, layouts_of
        from findsight.ingest.excerpts import describe_recordings
        from findsight.ingest.model_change import change_at_once

        change_at_once(job, encoders)
        with job.store.catalogue.read() as db:
            choices = get_setting(db, "descriptors", {})
        describer = Describer(job, encoders, descriptors_of(job.store))
        while not job.failure:
            job.pictures_arrived.clear()
            is_last_round = all_read.is_set()
            if describer.catch_up() or (is_last_round and describer.look_again()):
                continue
            if is_last_round:
                break
            job.pictures_arrived.wait()
        if not job.failure:
            describe_recordings(job, describer.descriptors)
        if job.failure or job.is_blind:
            return
        job.store.columns.keep_only(layouts_of(job.store))
        if job.described and any(d.needs_encoder for d in describer.descriptors):
            encoders.close()
            encoders.siglip.prepare_text()  # so that the first search is as quick as any other
        if job.report.notice:
            return
        # Another package's descriptor can change without our release, so it is always checked.
        are_own = all(descriptor.name in OWN for descriptor in describer.descriptors)
        with job.store.catalogue.write() as db:
            set_setting(db, "described", _described_mark(db, choices) if are_own else None)
    except Stopped:
        pass
    except BaseException as error:
        job.fail(error)
    finally:
        encoders.close()


def _described_mark(db: sqlite3.Connection, choices: dict[str, bool]) -> list[object]:
    """All that decides which rows the columns need. While it stays the same, they are complete."""
    last_picture = scalar(db, "SELECT seq FROM sqlite_sequence WHERE name = 'pictures'")
    # The descriptors' versions could only be had by importing them, so their files stand in.
    code = (Path(__file__).parents[1] / "descriptors").glob("methods/*.py")
    return [VERSION, max(path.stat().st_mtime for path in code), MODEL_ID, choices, last_picture]


def leave_notice(store: Store, notice: str | None) -> None:
    with suppress(StorageError), store.catalogue.write() as db:
        if get_setting(db, "notice") != notice:
            set_setting(db, "notice", notice)
