"""A stream of work through a cluster: in order, with back-pressure, and past dying workers."""

import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, TypeVar
from weakref import WeakSet

from findsight.cluster.connection import Cluster, WorkerDiedError
from findsight.core.errors import ClusterError, FindsightError
from findsight.ingest.job import Job, Stopped

Piece = TypeVar("Piece")
Result = TypeVar("Result")

SECONDS_WITHOUT_WORKERS = 120  # time enough for a worker to be restarted

_TASKS_AHEAD = 2  # for each of the workers' threads
_RETRIES = 2  # of a task that raises
_DEATHS = 2  # that a piece must cause on its own, since one can be chance
_POLL_SECONDS = 0.5
_SECONDS_BETWEEN_COUNTS = 2


class Spreader:
    """The threads of a job share one, so that a suspect can have the cluster to itself."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._submitting = threading.Lock()
        self._submitted: WeakSet[Any] = WeakSet()
        self._threads, self._counted, self._last_manned = 0, -float("inf"), time.monotonic()

    def map(
        self,
        job: Job,
        work: Callable[[list[Piece]], list[Result]],
        pieces: Iterable[Piece],
        size: int,
    ) -> Generator[tuple[Piece, Result | None]]:
        """Each piece with its result, or with None if it kills the workers. A task has `size`."""
        remaining = iter(pieces)
        ahead: deque[tuple[list[Piece], Any]] = deque()  # Dask cancels a future that is dropped
        while True:
            while len(ahead) < _TASKS_AHEAD * max(1, self._count_threads(job)):
                if not (batch := list(islice(remaining, size))):
                    break
                with self._submitting:
                    ahead.append((batch, self._submit(work, batch)))
            if not ahead:
                return
            batch, future = ahead.popleft()
            try:
                results = self._result(job, future)
            except WorkerDiedError:
                results = self._one_by_one(job, work, batch)
            yield from zip(batch, results, strict=True)

    def _one_by_one(self, job: Job, work: Callable[..., Any], batch: list[Any]) -> list[Any]:
        """Dask blames all the tasks of a worker that dies, so nothing else may run meanwhile."""
        with self._submitting:
            for other in list(self._submitted):
                with suppress(FindsightError):  # its own turn will come
                    self._result(job, other)
            return [self._alone(job, work, piece) for piece in batch]

    def _alone(self, job: Job, work: Callable[..., Any], piece: object) -> Any:
        deaths = 0
        while deaths < _DEATHS:
            try:
                return self._result(job, self._submit(work, [piece]))[0]
            except WorkerDiedError as error:
                deaths += error.deaths
        return None

    def _submit(self, work: Callable[..., Any], batch: list[Any]) -> Any:
        self._submitted.add(future := self._cluster.submit(partial(work, batch), retries=_RETRIES))
        return future

    def _result(self, job: Job, future: Any) -> Any:
        while not job.failure:
            with suppress(TimeoutError):
                return self._cluster.result(future, _POLL_SECONDS)
            self._count_threads(job)
        raise Stopped

    def _count_threads(self, job: Job) -> int:
        """Workers may join and leave at any time."""
        if (now := time.monotonic()) > self._counted + _SECONDS_BETWEEN_COUNTS:
            threads = sum(self._cluster.workers().values())
            if threads or self._threads:
                self._last_manned = now
            self._threads, self._counted = threads, now
            if now > self._last_manned + SECONDS_WITHOUT_WORKERS:
                raise ClusterError("all workers have gone; `add` goes on from here when run again")
            if not threads:
                job.say("Waiting for a worker")
        return self._threads
