"""How a picture's regions are stored."""

import numpy as np
from numpy.typing import NDArray

from findsight.descriptors.simestim.colour_bins import BINS

LEVELS = 10
MOST_IN_LEVEL = 14  # of the coarsest, which the thesis leaves unbounded
MOST_REGIONS = MOST_IN_LEVEL + 2 * (LEVELS - 1)  # each finer level splits one region in two
WHOLE = 255  # what a histogram adds up to

REGION = np.dtype(
    [
        ("size", "<f4"),  # a share of the picture; 0 in the padding of a row
        ("x", "<f4"),  # of the centroid, with the picture centred in the unit square
        ("y", "<f4"),
        ("elongation", "<f4"),  # the ratio of the variances along the two axes
        ("angle", "<f4"),  # of the major axis, in radians
        ("energy", "<f4"),  # hᵀMh, the histogram's own part of every quadratic distance
        ("coarsest", "u1"),  # the first and the last level that it belongs to
        ("finest", "u1"),
        ("histogram", "u1", (BINS,)),
    ],
    align=True,
)

Regions = NDArray[np.void]
