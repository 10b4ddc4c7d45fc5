import numpy as np
import pytest
from PIL import Image

from findsight import ModelError
from findsight.encoders.checkpoint import locate
from findsight.encoders.dinov2 import CHECKPOINT, OUTPUT_LAYER, Dinov2
from findsight.encoders.runtime import fastest_float

# What transformers makes of the chequerboard at 238 × 154 px: the first numbers of the class
# token, scaled to unit length, and of the last patch.
EMBEDDING = [-0.037, 0.0521, -0.017, -0.0592, 0.0048, -0.0257]
LAST_PATCH = [0.476, 1.463, -1.271, -3.194, 2.934, -2.5]


def test_float32_is_the_published_model_and_the_default_is_close(chequerboard):
    [exact] = Dinov2(precision="float32").encode_pictures([chequerboard])
    assert exact.embedding[:6] == pytest.approx(EMBEDDING, abs=2e-4)
    assert exact.layers[OUTPUT_LAYER][-1, -1, :6] == pytest.approx(LAST_PATCH, abs=5e-3)

    odd = [Image.new("RGB", size, "red") for size in ((1, 1), (3, 2048))]
    quick, *others = Dinov2().encode_pictures([chequerboard, *odd])
    assert quick.embedding @ exact.embedding > 0.97
    assert [e.layers[OUTPUT_LAYER].shape for e in others] == [(14, 14, 384), (39, 5, 384)]
    assert all(np.isfinite(encoding.embedding).all() for encoding in others)


@pytest.mark.parametrize("precision", ["int8", fastest_float()])
def test_no_precision_has_to_be_passed_over_by_the_first_run_check(chequerboard, precision):
    [exact] = Dinov2(precision="float32").encode_pictures([chequerboard])
    [quick] = Dinov2(precision=precision).encode_pictures([chequerboard])
    assert quick.embedding @ exact.embedding > 0.97


def test_a_folder_of_models_holds_it_in_a_folder_of_its_own(tmp_path, monkeypatch):
    cached = locate(CHECKPOINT, None, print)
    assert locate(CHECKPOINT, tmp_path, print) == cached

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with pytest.raises(ModelError, match="DIR/dinov2-small"):
        locate(CHECKPOINT, tmp_path, print)
    (tmp_path / "dinov2-small").symlink_to(cached)
    assert locate(CHECKPOINT, tmp_path, print) == tmp_path / "dinov2-small"
