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
def read_rows(descriptor: int, rows: NDArray[np.int64], out: NDArray[np.uint8]) -> bool:
    """Whether the file held them all. Rows that follow each other are read together."""
    size, first = out.shape[1], 0
    for end in range(1, len(rows) + 1):
        if end == len(rows) or rows[end] != rows[end - 1] + 1:
            done, shift = first * size, (rows[first] - first) * size
            while done < end * size:
                address = np.uintp(out.ctypes.data) + np.uintp(done)
                count = _pread(descriptor, address, np.uintp(end * size - done), done + shift)
                if count <= 0:
                    return False
                done += count
            first = end
    return True
