"""Thousands of positioned reads in one call. `os.pread` would queue for the interpreter at each."""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from findsight.core.kernels import kernel

_pread: Any = types.ExternalFunction(
    "pread", types.intp(types.intc, types.uintp, types.uintp, types.int64)
)


@kernel()
def read_rows(files: NDArray[np.int64], rows: NDArray[np.int64], out: NDArray[np.uint8]) -> int:
    """How many were read before one was missing. Rows that follow each other are read together."""
    size, first = out.shape[1], 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or rows[end] != rows[end - 1] + 1 or files[end] != files[first]:
            done, shift = first * size, (rows[first] - first) * size
            while done < end * size:
                address = np.uintp(out.ctypes.data) + np.uintp(done)
                count = _pread(files[first], address, np.uintp(end * size - done), done + shift)
                if count <= 0:
                    return first
                done += count
            first = end
    return len(rows)
