"""One decoder process, as its parent sees it.

It is a plain subprocess. `multiprocessing` would import the user's script again, or else fork a
process that has threads.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Generator
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from findsight.core.errors import FindsightError
from findsight.media.isolation.errors import CrashError, DecoderError, NoDecoderError
from findsight.media.limits import BUDGET

DEADLINE_SECONDS = 60.0  # without progress
MAX_MEMORY_SHARE = 0.5  # of the computer's

_TICK_SECONDS = 0.25
_LEAST_CHARGE = 0.1  # of a tick, however little of the processor a busy computer grants
_NOTES_AHEAD = 8
_INTERRUPTED = (-signal.SIGINT, -signal.SIGTERM, 0xC000013A)  # the last is Ctrl+C on Windows
_START = (
    "import sys; sys.path[:] = sys.argv[1:];"
    " from findsight.media.isolation.child import serve; serve()"
)


class DecoderProcess:
    def __init__(self) -> None:
        self.is_idle = False
        self._popen: subprocess.Popen[bytes] | None = None
        self._watched: psutil.Process | None = None
        self._notes: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._room = threading.Semaphore(_NOTES_AHEAD)  # or a long video would pile up here
        self._ending = False
        self._reader = threading.Thread(target=self._run, daemon=True, name="findsight-decoder")
        self._reader.start()

    @property
    def is_alive(self) -> bool:
        return self._reader.is_alive() and not self._ending

    def call(self, *request: object) -> Generator[Any, None, Any]:
        """Yields the pieces of the answer and returns its result. Left midway, the process ends."""
        self.is_idle = False
        try:
            if not self._watched:
                self._await_start()
            self._send(request)
            return (yield from self._answer())
        finally:
            if not self.is_idle:
                self.end()

    def end(self) -> None:
        self._ending = True
        if self._popen:
            self._popen.kill()
        self._room.release()
        self._reader.join(1)  # one that waits for a dead drive cannot even be killed

    def _await_start(self) -> None:
        try:
            _, pid = self._receive(DEADLINE_SECONDS)
            # On Windows, the process that we started only launches the real one.
            self._watched = psutil.Process(pid)
        except (DecoderError, psutil.Error) as error:
            raise NoDecoderError(f"cannot start a decoder with {sys.executable}") from error

    def _answer(self) -> Generator[Any, None, Any]:
        extra, loans = 0.0, []
        with ExitStack() as debts:
            while True:
                note, content = self._receive(DEADLINE_SECONDS + extra)
                if note == "progress":
                    extra = content
                elif note == "borrow":
                    loans.append(debts.enter_context(ExitStack()))
                    loans[-1].enter_context(BUDGET.lend(content))
                    self._send(None)
                elif note == "repay":
                    loans.pop().close()
                elif note == "piece":
                    yield content
                else:
                    self.is_idle = True
                    if note == "error":
                        raise content
                    return content

    def _send(self, message: object) -> None:
        assert self._popen
        assert self._popen.stdin
        with suppress(OSError, ValueError):  # it has ended, as its next note will say
            self._popen.stdin.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
            self._popen.stdin.flush()

    def _receive(self, seconds: float) -> tuple[str, Any]:
        """Ticks are counted, not the clock's time, which runs on while a laptop sleeps."""
        spent, worked = 0.0, 0.0
        while spent < seconds:
            try:
                note, content = self._notes.get(timeout=_TICK_SECONDS)
            except Empty:
                before, worked = worked, self._inspect()
                # A decoder that is slow for want of a processor is charged only what it got.
                share = (worked - before) / _TICK_SECONDS or 1
                spent += _TICK_SECONDS * min(1, max(_LEAST_CHARGE, share))
                continue
            self._room.release()
            if note == "ended":
                raise content
            return note, content
        raise DecoderError(f"its decoder hung, and was stopped after {seconds:.0f} s")

    def _inspect(self) -> float:
        """Returns the processor time that it has used."""
        with suppress(psutil.Error):
            if process := self._watched:
                used = process.memory_info().rss
                if used > MAX_MEMORY_SHARE * psutil.virtual_memory().total:
                    raise DecoderError(f"its decoder was stopped at {used >> 20:,} MB of memory")
                return float(sum(process.cpu_times()[:2]))
        return 0

    def _run(self) -> None:
        """Linux ends the child with the thread that started it, so this one lasts as long."""
        try:
            self._popen = popen = _start()
        except OSError as error:
            self._notes.put(("ended", NoDecoderError(f"cannot start a decoder: {error.strerror}")))
            return
        assert popen.stdout
        with suppress(OSError), popen:
            with suppress(Exception):  # a note that was cut short can raise anything
                while self._room.acquire() and not self._ending:
                    self._notes.put(pickle.load(popen.stdout))
            self._ending = True
            with suppress(subprocess.TimeoutExpired):
                popen.wait(1)
            popen.kill()
        self._notes.put(("ended", _cause_of(popen.wait())))


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *map(os.path.abspath, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),  # it must not keep a drive from being ejected
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # more would only slow its start
    )


def _cause_of(status: int) -> FindsightError:
    if status in _INTERRUPTED:
        return NoDecoderError("its decoder was interrupted")
    if status >= 0:
        return CrashError(f"its decoder crashed (status {status:#x})")
    if -status == getattr(signal, "SIGKILL", None):
        return CrashError("its decoder was killed, as when memory runs out")
    return CrashError(f"its decoder crashed ({str(signal.strsignal(-status)).lower()})")
