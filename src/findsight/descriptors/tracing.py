"""A photo as a line drawing that can be edited stroke by stroke."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.core.checks import require_share
from findsight.core.drawing import LONGER_SIDE
from findsight.core.items import Tracing
from findsight.descriptors.edges import edges_of, gradient_of, thin

# Each at the least and at the most detail.
_BETAS = 18, 7
_MOST_STROKES = 20, 400
_SHORTEST_STROKE = 30, 12  # pixels

_STRAY = 1.0  # how many pixels a simplified stroke may lie from its edge
_HEADING_STEPS = 5
_STEPS = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]
_LEAPS = [(x, y) for x in range(-3, 4) for y in range(-3, 4) if max(abs(x), abs(y)) > 1]
_STRAIGHT_ON = 0.8  # the cosine within which a stroke leaps a gap

Point = tuple[int, int]


def trace(image: Image.Image, detail: float = 0.5) -> Tracing:
    """The most salient edges as polylines, strongest first. `detail` is from 0 to 1."""
    require_share("detail", detail)
    beta, most, shortest = (
        low * (high / low) ** detail for low, high in (_BETAS, _MOST_STROKES, _SHORTEST_STROKE)
    )
    gradient = gradient_of(image, LONGER_SIDE)
    contrast = np.hypot(*gradient)
    edges = thin(edges_of(gradient, beta))
    chains = [chain for chain in _chains(edges, contrast) if len(chain) >= shortest]
    chains.sort(key=lambda chain: -contrast[chain[:, 1], chain[:, 0]].sum())
    height, width = edges.shape
    return Tracing([_simplified(chain) for chain in chains[: round(most)]], (width, height))


def _chains(edges: NDArray[np.bool_], contrast: NDArray[np.float32]) -> Iterator[NDArray[np.int32]]:
    """Runs of (x, y) that hold each edge pixel once. Stronger edges choose their way first."""
    rows, columns = np.nonzero(edges)
    order = np.argsort(-contrast[rows, columns], kind="stable")
    points = list(zip(columns[order].tolist(), rows[order].tolist(), strict=True))
    free = set(points)
    for start in points:
        if start in free:
            free.remove(start)
            chain = [start]
            _extend(chain, free)
            chain.reverse()
            _extend(chain, free)
            yield np.array(chain, np.int32)


def _extend(chain: list[Point], free: set[Point]) -> None:
    """Follow free pixels, as straight on as possible at junctions and across small gaps."""
    while True:
        (x, y), behind = chain[-1], chain[max(0, len(chain) - _HEADING_STEPS)]
        heading = complex(x - behind[0], y - behind[1])
        ways = [(i, j) for i, j in _STEPS if (x + i, y + j) in free] or [
            (i, j)
            for i, j in _LEAPS
            if (x + i, y + j) in free and _cosine(heading, complex(i, j)) > _STRAIGHT_ON
        ]
        if not ways:
            return
        across, down = max(ways, key=lambda way: _cosine(heading, complex(*way)))
        chain.append((x + across, y + down))
        free.remove(chain[-1])


def _cosine(one: complex, other: complex) -> float:
    return (one * other.conjugate()).real / (abs(one * other) or 1)


def _simplified(chain: NDArray[np.int32]) -> list[tuple[float, float]]:
    """Smoothed, then reduced by Douglas and Peucker's method, through the pixels' centres."""
    smooth = cv2.blur(chain.astype(np.float32), (1, 5), borderType=cv2.BORDER_REPLICATE)
    smooth[[0, -1]] = chain[[0, -1]]
    corners = cv2.approxPolyDP(smooth, _STRAY, closed=False).reshape(-1, 2).tolist()
    return [(round(x + 0.5, 1), round(y + 0.5, 1)) for x, y in corners]
