"""Decorators for the functions that decode a file, and the pool of processes that runs them.

Such a function takes the file first, as a Path or as bytes. All that goes in and out is pickled.
"""

import atexit
import os
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import cache, wraps
from itertools import count
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from findsight.core.threads import WORKERS
from findsight.media.isolation.child import is_decoder
from findsight.media.isolation.errors import CrashError, DecoderError
from findsight.media.isolation.process import DecoderProcess

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_AT_ONCE = max(4, WORKERS)  # so that one hang does not hold up a server
_GRUDGE_SECONDS = 600


def isolated(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run it in a decoder process. If that crashes or hangs, the call raises DecoderError."""

    @wraps(function)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        if is_decoder():
            return function(*arguments, **options)
        pool = _pool(os.getpid())
        with pool.turns:
            [result] = pool.run(call, arguments, options)
        return result  # type: ignore[no-any-return]

    return call


def isolated_stream(
    function: Callable[Arguments, Generator[Result]],
) -> Callable[Arguments, Generator[Result]]:
    """The same for a generator, which must yield the same each time. Close it to stop early.

    It waits for no turn, since whoever reads it may decode other files between its pieces.
    """

    @wraps(function)
    def stream(*arguments: Arguments.args, **options: Arguments.kwargs) -> Generator[Result]:
        if is_decoder():
            return function(*arguments, **options)
        return _pool(os.getpid()).run(stream, arguments, options, streams=True)

    return stream


class _Pool:
    """Processes start when none is idle, and end by themselves when they have been for long."""

    def __init__(self) -> None:
        self.turns = threading.Semaphore(_AT_ONCE)
        self._processes: list[DecoderProcess] = []
        self._idle: list[DecoderProcess] = []
        self._grudges: dict[object, tuple[float, str]] = {}
        self._lock = threading.Lock()

    def run(
        self,
        function: Callable[..., Any],
        arguments: tuple[Any, ...],
        options: dict[str, Any],
        *,
        streams: bool = False,
    ) -> Generator[Any]:
        """The pieces of a stream, or else the one result.

        A crash may be the work of an earlier file or of another program, so a new process has a
        second try.
        """
        arguments = tuple(a.absolute() if isinstance(a, Path) else a for a in arguments)
        delivered = 0
        with self._sparing(function, arguments[0]):
            for is_last_try in (False, True):
                try:
                    with (
                        self._process(is_new=is_last_try) as process,
                        closing(process.call(function, arguments, options)) as answer,
                    ):
                        for number in count():
                            piece = next(answer)
                            if number == delivered:
                                delivered += 1
                                yield piece
                except StopIteration as end:
                    yield from [] if streams else [end.value]
                    return
                except CrashError:
                    if is_last_try:
                        raise

    def end(self) -> None:
        for process in self._processes:
            process.end()

    @contextmanager
    def _process(self, *, is_new: bool) -> Iterator[DecoderProcess]:
        with self._lock:
            self._processes = [process for process in self._processes if process.is_alive]
            self._idle = [process for process in self._idle if process.is_alive]
            if is_new or not self._idle:
                self._processes.append(process := DecoderProcess())
            else:
                process = self._idle.pop()
        try:
            yield process
        finally:
            if process.is_idle:
                with self._lock:
                    self._idle.append(process)

    @contextmanager
    def _sparing(self, function: object, file: object) -> Iterator[None]:
        """Refuse at once what has just failed, or each page of a document would hang in turn."""
        grudge = self._grudges and self._grudges.get(_key(function, file))
        if grudge and time.monotonic() < grudge[0]:
            raise DecoderError(grudge[1])
        try:
            yield
        except DecoderError as error:
            now = time.monotonic()
            with self._lock:
                self._grudges = {k: kept for k, kept in self._grudges.items() if kept[0] > now}
                self._grudges[_key(function, file)] = now + _GRUDGE_SECONDS, str(error)
            raise


def _key(function: object, file: object) -> object:
    if not isinstance(file, Path):
        return function, hash(file)
    stat = file.stat()
    return function, file, stat.st_size, stat.st_mtime_ns


@cache
def _pool(process: int) -> _Pool:
    """One for each process, since a fork must leave its parent's decoders alone."""
    return _Pool()


atexit.register(lambda: _pool(os.getpid()).end())
