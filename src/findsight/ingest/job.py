"""One run of indexing: what its stages share, and how it tells of its progress."""

import dataclasses
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from findsight.core.errors import StorageError
from findsight.core.progress import OnProgress, Progress
from findsight.core.reports import AddReport
from findsight.ingest.crew import Crew
from findsight.store.database import get_setting, set_setting
from findsight.store.folder import Store

Work = TypeVar("Work")

_TICK_SECONDS = 0.5
_RATE_TICKS = 40


class Stopped(Exception):  # noqa: N818 - not an error of the stage that gets it
    """Another stage of the job has failed or been interrupted."""


class Job:
    def __init__(
        self, store: Store, on_progress: OnProgress | None, device: str | None = None
    ) -> None:
        self.store = store
        self.device = device  # on which PyTorch runs the models, in place of OpenVINO
        self.crew: Crew | None = None  # other machines, which then read and describe
        self.report = AddReport()
        self.gone: set[int] = set()  # nodes; a file leaves it by turning up elsewhere
        self.is_blind = False  # SigLIP is unavailable
        self.left_orphans = False  # pictures that no item shows any more
        self.unread = self.to_describe = self.described = 0
        self.message: str | None = None
        self.activity: str | None = None  # such as the video that is being read
        self.stage: Progress | None = None  # of annotating, which counts files
        self.pictures_arrived = threading.Event()
        self.failure: BaseException | None = None
        self._on_progress = on_progress
        self._finished = threading.Event()
        self._writing = threading.Lock()
        self._history: deque[tuple[float, int]] = deque(maxlen=_RATE_TICKS)

    def say(self, message: str) -> None:
        self.message = message

    def fail(self, error: BaseException) -> None:
        self.failure = self.failure or error
        self.pictures_arrived.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Hold the job lock, and keep the caller and other processes informed."""
        waiting = Progress(message="Waiting for another process to finish indexing")
        with self.store.job_lock.hold(lambda: self._tell(waiting)):
            ticker = threading.Thread(target=self._tick, daemon=True)
            ticker.start()
            try:
                yield
            except Stopped:
                pass
            finally:
                with self._writing:
                    self._finished.set()
                ticker.join()
            if self.failure:
                raise self.failure
            self._tell(self._progress())

    @contextmanager
    def writing(self) -> Iterator[None]:
        """For another thread, which must not outlive the job lock with a write."""
        with self._writing:
            if self._finished.is_set():
                raise Stopped
            yield

    def _tick(self) -> None:
        self._publish(None)  # a killed run leaves its last figures behind
        try:
            while not self._finished.wait(_TICK_SECONDS):
                progress = self._progress()
                self._publish(dataclasses.asdict(progress))
                self._tell(progress)
        except BaseException as error:  # raising in the callback is how a caller cancels
            self.fail(error)
        self._publish(None)

    def _publish(self, progress: object) -> None:
        with suppress(StorageError), self.store.catalogue.write() as db:
            if get_setting(db, "progress") != progress:
                set_setting(db, "progress", progress)

    def _tell(self, progress: Progress) -> None:
        if self._on_progress:
            self._on_progress(progress)

    def _progress(self) -> Progress:
        if stage := self.stage:
            return dataclasses.replace(stage, message=self.message or stage.message)
        done, now = self.described, time.monotonic()
        total = max(done, self.to_describe) + self.unread
        if done:
            self.message = None
            self._history.append((now, done))
        since, done_then = self._history[0] if self._history else (now, done)
        rate = (done - done_then) / (now - since) if done > done_then and now > since else None
        left = rate and (total - done) / rate
        # How many keyframes a video holds is not known beforehand.
        left = None if self.activity else left
        return Progress(done, total, self.unread, rate, left, self.message or self.activity)


def in_batches(
    work: Iterable[Work], job: Job, *, most: int, seconds: float = 0.5
) -> Iterator[list[Work]]:
    """Group `work` for committing: often enough to be seen and kept, rarely enough to be cheap."""
    batch: list[Work] = []
    due = time.monotonic() + seconds
    for piece in work:
        batch.append(piece)
        if job.failure or len(batch) >= most or time.monotonic() >= due:
            yield batch
            batch, due = [], time.monotonic() + seconds
        if job.failure:
            raise Stopped
    if batch:
        yield batch
