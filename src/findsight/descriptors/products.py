"""Matrix products that stay on the calling thread.

A search already spreads its batches over the cores. BLAS's own threads would spin against those,
which made a query several times slower. OpenBLAS starts none for a small product.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_MOST_MULTIPLICATIONS = 2**18
_MOST_ROWS = 72


def serial_product(left: NDArray[Any], right: NDArray[Any]) -> NDArray[Any]:
    """`left @ right`, tile by tile. They have the same type and the same leading dimensions."""
    product = np.empty((*left.shape[:-1], right.shape[-1]), left.dtype)
    height = min(left.shape[-2], _MOST_ROWS)
    width = max(1, _MOST_MULTIPLICATIONS // (height * left.shape[-1]))
    for top in range(0, left.shape[-2], height):
        for start in range(0, right.shape[-1], width):
            rows, columns = slice(top, top + height), slice(start, start + width)
            np.matmul(left[..., rows, :], right[..., columns], out=product[..., rows, columns])
    return product
