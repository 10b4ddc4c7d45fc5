"""The decoder process. It takes pickled calls on standard input, one at a time, and answers each.

An answer is any number of notes, of which the last is "result" or "error".
"""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Literal

from findsight.media.isolation.errors import NoDecoderError

Note = Literal["ready", "progress", "borrow", "repay", "piece", "result", "error"]

_IDLE_SECONDS = 60  # then it ends, which gives its memory back
_NOTE_EVERY = 0.2  # seconds
_FROZEN_SECONDS = 600
_PR_SET_PDEATHSIG = 1

_answers: IO[bytes] | None = None
_requests: SimpleQueue[Any] = SimpleQueue()
_noted_at = 0.0


def is_decoder() -> bool:
    return _answers is not None


def carry_on(seconds: float = 0) -> None:
    """Renew the deadline, since the work advances. The next step may take `seconds` longer."""
    global _noted_at
    if is_decoder() and (seconds >= 1 or time.monotonic() > _noted_at + _NOTE_EVERY):
        _noted_at = time.monotonic()
        _send("progress", seconds)


@contextmanager
def borrowed(amount: int) -> Iterator[None]:
    """Wait for bytes from the budget that the parent keeps for all its decoders."""
    _send("borrow", amount)
    _requests.get()
    try:
        yield
    finally:
        _send("repay")


def serve() -> None:
    global _answers
    # Libraries print, and on Windows the loading of one waits while standard input is being read.
    requests, _answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    _become_expendable()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    threading.Thread(target=_end_if_frozen, daemon=True).start()
    _send("ready", os.getpid())
    with suppress(Empty):
        while True:
            _answer(*_requests.get(timeout=_IDLE_SECONDS))
    os._exit(0)


def _answer(function: Any, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
    from findsight.media.faults import decoding

    global _noted_at
    _noted_at = time.monotonic()
    try:
        with decoding("file"):
            result = function(*arguments, **options)
            if isinstance(result, Generator):
                for piece in result:
                    _send("piece", piece)
                result = None
            _send("result", result)
    except OSError as error:  # the libraries' own kinds do not survive pickling
        _send("error", OSError(error.errno, error.strerror, error.filename))
    except Exception as error:
        is_missing = isinstance(cause := error.__cause__, ImportError)
        _send("error", NoDecoderError(f"cannot load a decoder: {cause}") if is_missing else error)


def _send(note: Note, content: object = None) -> None:
    assert _answers
    _answers.write(pickle.dumps((note, content), pickle.HIGHEST_PROTOCOL))
    _answers.flush()


def _listen(requests: IO[bytes]) -> None:
    """However the parent ends, its pipe closes."""
    try:
        while True:
            _requests.put(pickle.load(requests))
    finally:
        os._exit(0)


def _end_if_frozen() -> None:
    """A decoder that hangs with the interpreter's lock stops `_listen`, but not this timer."""
    while True:
        faulthandler.dump_traceback_later(_FROZEN_SECONDS, exit=True)
        time.sleep(_FROZEN_SECONDS / 10)


def _become_expendable() -> None:
    import ctypes

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # so that Ctrl+C does not wait for a hang
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetErrorMode(0x8003)  # a crash opens no dialogue
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        with suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
            file.write("1000")  # the first to go when memory runs out
