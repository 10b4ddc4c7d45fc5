"""The lock that lets one process at a time index or compact."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from findsight.store.database import Database, exclusive

_POLL_SECONDS = 0.2


class JobLock:
    """A second lock marks the head of the queue, so that background work can give way."""

    def __init__(self, catalogue: Database) -> None:
        self._catalogue = catalogue
        self._job = catalogue.path.with_name("job.lock")
        self._queue = catalogue.path.with_name("queue.lock")

    @contextmanager
    def hold(self, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
        self._catalogue.require_writable()
        with ExitStack() as held:
            with _wait_for(self._queue, while_waiting):
                held.enter_context(_wait_for(self._job, while_waiting))
            yield

    def is_held(self) -> bool:
        return not self._catalogue.is_read_only and _is_taken(self._job)

    def is_wanted(self) -> bool:
        return _is_taken(self._queue)


@contextmanager
def _wait_for(path: Path, while_waiting: Callable[[], None]) -> Iterator[None]:
    while True:
        with exclusive(path, seconds=_POLL_SECONDS) as acquired:
            if acquired:
                yield
                return
        while_waiting()


def _is_taken(path: Path) -> bool:
    with exclusive(path, seconds=0) as acquired:
        return not acquired
