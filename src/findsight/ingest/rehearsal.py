"""Compiling the kernels of region searches and geotagging before anybody waits for them.

That takes 15 seconds after installing, and afterwards only the second in which they are loaded.
It has a process of its own, since the compiler holds the interpreter.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from findsight.core.errors import FindsightError
from findsight.core.layout import Layout
from findsight.core.matching import Matching
from findsight.core.reports import Status
from findsight.ingest.describing import layouts_of
from findsight.ingest.worker import stand_back
from findsight.store.column import Column
from findsight.store.folder import Store
from findsight.store.segments import Segment

_LEAST_ITEMS = 100  # that are described, so that a new library's first pictures come first
SECONDS_BETWEEN_LOOKS = 5


@contextmanager
def rehearsing(read_status: Callable[[], Status]) -> Iterator[None]:
    closed = threading.Event()

    def start_when_due() -> None:
        with suppress(FindsightError, OSError):  # the first search then compiles them
            while not closed.wait(SECONDS_BETWEEN_LOOKS):
                if (status := read_status()).items - status.undescribed >= _LEAST_ITEMS:
                    command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
                    subprocess.call([*command, status.library], stdout=subprocess.DEVNULL)
                    return

    threading.Thread(target=start_when_due, daemon=True).start()
    try:
        yield
    finally:
        closed.set()


def rehearse(layouts: Iterable[Layout]) -> None:
    """Each kernel gets made-up input of the types that a search gives it."""
    from PIL import Image

    from findsight.descriptors.keypoints.detection import detect
    from findsight.descriptors.keypoints.matching import compare
    from findsight.descriptors.methods.patches import Patches

    image = Image.effect_noise((64, 64), 64)
    keypoints = detect(image)
    compare(keypoints, keypoints, image.width, Matching())
    rows = np.zeros((1, *Patches.shape), Patches.dtype)
    Patches().score(rows[0], rows)
    for layout in layouts:
        if layout.axis is not None:
            empty = Column(layout, [Segment(Path(), layout, id=0).map()])
            empty.scan(layout.axis, 0, np.zeros(0, np.int64), side=1)


if __name__ == "__main__":
    stand_back(parent=int(sys.argv[1]))
    with suppress(FindsightError):
        with closing(Store(sys.argv[2])) as store:
            in_use = layouts_of(store)
        rehearse(in_use)
