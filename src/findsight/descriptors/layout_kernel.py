"""The inner loop of the layout grid. It adds whole numbers, so no row affects another's sum."""

import numpy as np
from numpy.typing import NDArray

from findsight.core.intrinsics import popcount
from findsight.core.kernels import kernel
from findsight.descriptors.layout_grid import CELLS, ROW

_FIGURE_START = ROW["hubness"].itemsize
_TILE = 8  # rows, which stay in the nearest cache while the placements pass


@kernel()
def best_placements(
    rows: NDArray[np.uint8],
    codes: NDArray[np.uint64],
    masks: NDArray[np.uint64],
    bit_weights: NDArray[np.uint32],
    blank_weights: NDArray[np.int16],
    offsets: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each row's highest total, and the placement that has it. See `layout_placements.Placed`."""
    totals = np.full(len(rows), -(2**62), np.int64)
    chosen = np.zeros(len(rows), np.int64)
    words = rows.view(np.uint64)
    start = words.shape[1] - codes[0].size
    minds_blank = False
    for weight in blank_weights.flat:
        minds_blank |= weight != 0
    for first in range(0, len(rows), _TILE):
        for placement in range(len(codes)):
            code, mask, weights = codes[placement], masks[placement], bit_weights[placement]
            for index in range(first, min(first + _TILE, len(rows))):
                total = offsets[placement]
                for word in range(len(code)):
                    place = np.uint64(start + word * CELLS)  # unsigned, so it is never wrapped
                    for cell in range(CELLS):
                        differing = words[index, place + np.uint64(cell)] ^ code[word, cell]
                        total -= popcount(differing & mask[word, cell]) * weights[cell]
                if minds_blank:
                    for cell in range(CELLS):
                        total -= rows[index, _FIGURE_START + cell] * blank_weights[placement, cell]
                if total > totals[index]:
                    totals[index], chosen[index] = total, placement
    return totals, chosen
