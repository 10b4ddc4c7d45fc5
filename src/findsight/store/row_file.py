"""Reading rows without mapping them.

The system maps up to 2 MB around each row that is touched, and all of that stays resident. After a
few searches, that would be the whole of a large column.
"""

import os
import sys
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.store.database import DamagedError

IS_POSSIBLE = hasattr(os, "pread")  # Windows lacks it, and trims what is resident by itself

_OPEN_FILES = 10_240  # the most that macOS grants


class RowFile:
    """It stays readable after its name is deleted, like a mapping."""

    def __init__(self, path: Path) -> None:
        self.damage = f"{path} is missing or cut short. Run `findsight check` to rebuild it."
        try:
            self.descriptor = os.open(path, os.O_RDONLY)
        except OSError as error:
            raise DamagedError(self.damage) from error
        weakref.finalize(self, os.close, self.descriptor)


def read(
    files: Sequence[RowFile], sources: NDArray[np.int64], rows: NDArray[np.int64], out: NDArray[Any]
) -> None:
    """Read each of `rows` from the file that `sources` numbers, into the contiguous `out`."""
    from findsight.store.read_kernel import read_rows  # Numba is slow to import

    descriptors = np.array([file.descriptor for file in files])[sources]
    done = read_rows(descriptors, rows, out.reshape(len(rows), -1).view(np.uint8))
    if done < len(rows):
        raise DamagedError(files[sources[done]].damage)


@cache
def allow_many_open_files() -> None:
    """A million items keep about 500 open, and macOS starts a process with room for 256."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if soft != resource.RLIM_INFINITY and soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
