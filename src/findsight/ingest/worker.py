"""The process in which `Background` indexes. Its roots arrive on standard input."""

import os
import signal
import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from findsight.core.errors import FindsightError
from findsight.ingest.indexing import index
from findsight.store.folder import Store

REFUSED = 3  # the exit status after an error that the run has already reported

if sys.platform == "win32":
    _LOW_PRIORITY = psutil.BELOW_NORMAL_PRIORITY_CLASS
else:
    _LOW_PRIORITY = 15


def main(parent: str, library: str, model: str, device: str) -> None:
    stand_back(int(parent))
    roots = [os.fsdecode(root) for root in sys.stdin.buffer.read().split(b"\0")]
    try:
        with closing(Store(library)) as store:
            index(store, Path(model) if model else None, roots, None, device or None)
    except FindsightError as error:
        print(f"findsight: {error}", file=sys.stderr)
        sys.exit(REFUSED)


def stand_back(parent: int) -> None:
    """Give this process a low priority, and end it with its `parent`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides when this ends
    # Before any thread starts, since on Linux each has its own priority.
    with suppress(psutil.AccessDenied):  # it is lower already
        psutil.Process().nice(_LOW_PRIORITY)
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        server = psutil.Process(parent)
        while server.is_running() and server.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
