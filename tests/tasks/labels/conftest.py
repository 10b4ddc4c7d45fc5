import numpy as np
import pytest

from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.methods.subject import Subject
from tests.support import save, shape


@pytest.fixture
def clusters(tmp_path):
    """Items 1 to 10 are alike, as are 11 to 20 and 21 to 30; the first two groups are kin.

    Item 31 lies between those two, 32 is like nothing, and 33 is another shot of 1.
    """
    random = np.random.default_rng(0)
    common, kin, first, second, third, odd = np.linalg.qr(random.normal(size=(768, 6)))[0].T
    centres = [kin + 0.6 * first, kin + 0.6 * second, 1.2 * third]
    rows = np.vstack([np.repeat(centres, 10, axis=0), kin + 0.3 * (first + second), 2 * odd])
    rows += common + random.normal(0, 0.012, rows.shape)
    rows = np.vstack([rows, rows[0]])
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    write_library(tmp_path / "clusters", {"subject": Subject().quantise(rows)})
    with Library(tmp_path / "clusters") as library:

        def label(field, *labels):
            """The first five of each group."""
            ids = {10 * group + n: one for group, one in enumerate(labels) for n in range(1, 6)}
            library.labels.accept(ids, field=field)

        library.label = label
        yield library


@pytest.fixture(scope="session")
def sorted_shapes(tmp_path_factory):
    """Two folders of one form each, and an inbox with two of each."""
    top = tmp_path_factory.mktemp("sorted").resolve() / "pictures"
    for form, folder in (("circle", "forms/round"), ("triangle", "forms/pointed")):
        for colour in ("red", "green"):
            save(top / folder / f"{colour}.png", shape(colour, form, (64, 48)))
        for colour in ("blue", "navy"):
            save(top / "inbox" / f"{form} {colour}.png", shape(colour, form, (64, 48)))
    with Library(top.parent / "library") as library:
        library.descriptors.enable("distortion", wait=False)
        library.add(top)
        library.top = top
        yield library
