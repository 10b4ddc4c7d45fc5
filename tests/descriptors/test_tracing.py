import numpy as np
import pytest
from PIL import Image

from findsight.core.errors import InputError
from findsight.descriptors.tracing import trace
from tests.support import shape


def test_an_outline_is_traced_once_with_few_points():
    tracing = trace(shape("navy", "circle", (640, 480)), 0.5)
    assert tracing.canvas == (448, 336)
    (stroke,) = map(np.array, tracing.strokes)
    assert len(stroke) < 50
    assert np.linalg.norm(stroke - (224, 168), axis=1) == pytest.approx(112, abs=2)
    length = np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum()
    assert length == pytest.approx(2 * np.pi * 112, rel=0.03)


def test_more_detail_gives_more_strokes_but_never_too_many_to_edit():
    noise = np.random.default_rng(0).integers(0, 256, (60, 80), np.uint8)
    counts = [len(trace(Image.fromarray(noise), detail).strokes) for detail in (0, 0.5, 1)]
    assert 0 < counts[0] < counts[1] < counts[2] <= 400


@pytest.mark.parametrize("size", [(1, 1), (40, 2048), (300, 200)])
def test_a_blank_picture_has_no_strokes(size):
    assert trace(Image.new("RGB", size, "grey"), 1).strokes == []


@pytest.mark.parametrize("detail", [-0.1, 1.1, float("nan")])
def test_detail_out_of_range_is_refused(detail):
    with pytest.raises(InputError, match="between 0 and 1"):
        trace(shape(), detail)
