"""The inner loop of the layout grid. It adds whole numbers, so no row affects another's sum."""

import numba
import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount
from findsight.descriptors.layout_grid import CELLS, ROW

_FIGURE_START = ROW["hubness"].itemsize


@numba.njit(nogil=True, cache=True)
def best_placements(
    rows: NDArray[np.uint8],
    codes: NDArray[np.uint64],
    bit_weights: NDArray[np.uint32],
    blank_weights: NDArray[np.int16],
    offsets: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each row's highest total, and the placement that has it. See `layout_placements.Placed`."""
    totals = np.full(len(rows), -(2**62), np.int64)
    chosen = np.zeros(len(rows), np.int64)
    start = rows.shape[1] - codes[0].nbytes
    minds_blank = blank_weights.any()
    for index in range(len(rows)):
        words = rows[index, start:].view(np.uint64)
        for placement in range(len(codes)):
            total = offsets[placement]
            for word in range(codes.shape[1]):
                for cell in range(CELLS):
                    differing = popcount(words[word * CELLS + cell] ^ codes[placement, word, cell])
                    total -= differing * bit_weights[placement, cell]
            if minds_blank:
                for cell in range(CELLS):
                    total -= rows[index, _FIGURE_START + cell] * blank_weights[placement, cell]
            if total > totals[index]:
                totals[index], chosen[index] = total, placement
    return totals, chosen
