import numpy as np
import pytest

from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.registry import descriptor_named


@pytest.fixture
def bare(tmp_path):
    """Items 1 to 6, of 400 × 200 pixels, in the folder 7. They have no files."""
    small = descriptor_named("colour_layout")
    write_library(tmp_path / "bare", {small.name: np.zeros((6, *small.shape), small.dtype)})
    with Library(tmp_path / "bare") as library:
        with library._store.catalogue.write() as db:
            db.execute("UPDATE pictures SET width = 400, height = 200")
        yield library
