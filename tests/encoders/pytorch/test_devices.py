import sys

import numpy as np
import pytest

from findsight import Example, Library
from findsight.core.errors import InputError, ModelError
from findsight.encoders.models import Encoders
from tests.support import blotches, names, save, shape


def cosines(first, second):
    lengths = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return np.vecdot(first, second) / lengths


def test_pytorch_gives_what_the_default_path_gives(torch):
    ours, theirs = Encoders(None), Encoders(None, device="cpu")
    upright = blotches(1).resize((120, 300))
    for model, pictures in (("siglip", [upright]), ("dinov2", [shape(), upright, shape("blue")])):
        found = [getattr(encoders, model).encode_pictures(pictures) for encoders in (ours, theirs)]
        for default, other in zip(*found, strict=True):
            assert default.embedding @ other.embedding > 0.97  # as int8 is held to
            assert default.layers.keys() == other.layers.keys()
            for layer, tokens in default.layers.items():
                assert cosines(tokens, other.layers[layer]).mean() > 0.97
                assert tokens.std() == pytest.approx(other.layers[layer].std(), rel=0.02)
    text = "A dog in Łódź"
    assert ours.siglip.encode_text(text) @ theirs.siglip.encode_text(text) > 0.99


def test_rows_from_either_path_share_a_column(torch, library, photos):
    library.descriptors.disable("instance", "patches", wait=False)
    library.add(save(photos / "a.jpg", shape("red")).parent)
    with Library(library.path, device="cpu") as on_device:
        on_device.add(save(photos / "b.jpg", shape("blue", "square")).parent)
    assert len(list(library.path.glob("descriptors/*.keys"))) == 5  # one for each descriptor
    [hit] = library.search(Example(photos / "b.jpg", using="subject"), k=1)
    assert (names([hit]), round(hit.score, 1)) == (["b.jpg"], 1)


@pytest.mark.parametrize("device", ["gpu", "cuda:", "cuda:-1", ""])
def test_an_unknown_device_is_refused(tmp_path, device):
    with pytest.raises(InputError, match="cuda, cuda:N, mps or cpu"):
        Library(tmp_path / "library", device=device)


def test_an_absent_device_is_refused_before_any_work(torch, tmp_path):
    with pytest.raises(ModelError, match=r"^cannot use the device cuda:999: .+$"):
        Library(tmp_path / "library", device="cuda:999")
    assert not (tmp_path / "library").exists()


@pytest.mark.parametrize("wish", [{"device": "cpu"}, {"model": "some/checkpoint"}])
def test_a_missing_extra_is_named(tmp_path, monkeypatch, wish):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(ModelError, match=r"pip install '.\[torch\]'"):
        Library(tmp_path / "library", **wish)


def batches_of(forward):
    from findsight.encoders.pytorch.batches import Batches

    def prepare(picture):
        return {"colour": np.asarray(picture, np.float32).mean(axis=(0, 1))}

    return Batches(prepare, lambda colour: (forward(colour), {}), "cpu")


def test_half_precision_is_used_only_where_it_holds(torch):
    assert batches_of(lambda colour: colour @ torch.eye(3)).is_half_safe()
    overflowing = batches_of(lambda colour: colour @ (1e4 * torch.eye(3)))
    assert not overflowing.is_half_safe()
    overflowing.is_half = True  # as if only this picture overflowed
    [white] = overflowing.encode([shape("white")])
    assert white.embedding == pytest.approx([3**-0.5] * 3)


def test_batches_shrink_when_memory_is_short(torch):
    def forward(colour):
        if len(colour) > 1:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return colour

    pictures = [shape(colour) for colour in ("red", "lime", "blue", "red", "lime")]
    found = batches_of(forward).encode(pictures)
    assert [encoding.embedding.argmax() for encoding in found] == [0, 1, 2, 0, 1]
