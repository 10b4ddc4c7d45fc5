from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from PIL import Image, ImageDraw

from findsight.core.errors import InputError
from findsight.encoders.siglip import DIMENSIONS, EXPOSED_LAYERS, Siglip
from findsight.encoders.tuning import probe_pictures

# Every 128th value, from transformers 5.27 in float32. The tokens are those of row 3, column 10.
REFERENCE_PICTURE = [-0.00471, 0.01166, 0.00866, -0.03398, 0.00329, 0.05519]
REFERENCE_TOKENS = {
    6: [0.17118, 0.47862, -2.03418, 0.73118, 0.36479, -1.74612],
    9: [-1.28948, 0.65234, -2.471, 0.30212, 1.03756, -1.13104],
}
REFERENCE_TEXT = [-0.0075, -0.01408, 0.01101, -0.04732, 0.00112, -0.02046]


@pytest.fixture(scope="module")
def exact():
    return Siglip(precision="float32")


def disc(fill, outline=None):
    picture = Image.new("RGB", (320, 240), "white")
    ImageDraw.Draw(picture).ellipse((80, 40, 240, 200), fill, outline, width=3)
    return picture


def embed(encoder, pictures):
    return np.stack([encoding.embedding for encoding in encoder.encode_pictures(pictures)])


def test_float32_pictures_match_transformers(exact, chequerboard):
    [encoding] = exact.encode_pictures([chequerboard])
    assert encoding.embedding[::128] == pytest.approx(REFERENCE_PICTURE, abs=1e-4)
    for layer, expected in REFERENCE_TOKENS.items():
        assert encoding.layers[layer][3, 10, ::128] == pytest.approx(expected, abs=2e-3)


def test_float32_text_matches_transformers(exact):
    assert exact.encode_text("A dog on a beach")[::128] == pytest.approx(REFERENCE_TEXT, abs=1e-4)


def test_default_text_is_close_to_float32(siglip, exact):
    for text in ("a dog on a beach", "東京タワーの夜景", "", "🐕 IMG_2041 " * 20):
        assert siglip.encode_text(text) @ exact.encode_text(text) > 0.997


def test_int8_is_close_to_float32(exact, chequerboard):
    pictures = [chequerboard, disc("red"), disc(None, "black"), *probe_pictures(1)]
    quantised = Siglip(precision="int8").encode_pictures(pictures)
    for ours, theirs in zip(quantised, exact.encode_pictures(pictures), strict=True):
        assert ours.embedding @ theirs.embedding > 0.98
        for layer in EXPOSED_LAYERS:
            assert np.mean(ours.layers[layer] * theirs.layers[layer]) > 0.98


def test_words_find_their_picture(siglip):
    colours = ["red", "green", "blue"]
    texts = np.stack([siglip.encode_text(f"a {colour} circle") for colour in colours])
    scores = texts @ embed(siglip, map(disc, colours)).T
    assert scores.argmax(axis=1).tolist() == [0, 1, 2]


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (224, 224)])
def test_a_picture_of_any_size_gives_a_unit_vector_and_grids(siglip, size):
    [encoding] = siglip.encode_pictures([Image.new("RGB", size)])
    assert encoding.embedding.shape == (DIMENSIONS,)
    assert encoding.embedding.dtype == np.float32
    assert np.linalg.norm(encoding.embedding) == pytest.approx(1)
    assert tuple(encoding.layers) == EXPOSED_LAYERS
    for grid in encoding.layers.values():
        assert (grid.shape, grid.dtype) == ((14, 14, DIMENSIONS), np.float32)
        assert grid.std(axis=-1) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(
    "text", ["", "🐕‍🦺", "\udcff\0", "dog " * 100_000], ids=["empty", "emoji", "invalid", "long"]
)
def test_any_string_gives_a_unit_vector(siglip, text):
    vector = siglip.encode_text(text)
    assert (vector.shape, vector.dtype) == ((DIMENSIONS,), np.float32)
    assert np.linalg.norm(vector) == pytest.approx(1)


def test_results_keep_their_order_and_ignore_their_neighbours(siglip):
    pictures = probe_pictures(7)
    alone = [embed(siglip, [picture])[0] for picture in pictures]
    np.testing.assert_array_equal(embed(siglip, pictures), alone)


def test_an_endless_stream_can_be_left_early(siglip, chequerboard):
    encodings = siglip.encode_pictures(chequerboard for _ in count())
    first, _ = islice(encodings, 2)
    encodings.close()
    np.testing.assert_array_equal(embed(siglip, [chequerboard])[0], first.embedding)


def test_a_failing_source_raises_its_own_error(siglip, chequerboard):
    def source():
        yield chequerboard
        raise KeyError

    with pytest.raises(KeyError):
        embed(siglip, source())


def test_threads_get_the_same_results_as_one_caller(siglip):
    def encode(colour):
        return [siglip.encode_text(colour), *embed(siglip, [disc(colour)] * 2)]

    colours = ["red", "green", "blue", "black"]
    with ThreadPoolExecutor(len(colours)) as pool:
        np.testing.assert_array_equal(list(pool.map(encode, colours)), list(map(encode, colours)))


def test_closing_lets_work_under_way_finish(siglip, chequerboard):
    encodings = siglip.encode_pictures([chequerboard] * 3)
    next(encodings)
    siglip.close()
    assert len(list(encodings)) == 2


def test_no_pictures_need_no_model(tmp_path):
    assert list(Siglip(tmp_path).encode_pictures([])) == []


def test_an_unknown_precision_is_refused():
    with pytest.raises(InputError, match="int8, bfloat16, float32"):
        Siglip(precision="int4")


def test_making_an_encoder_imports_nothing_heavy(run_python):
    code = "import sys, findsight.encoders.siglip as s; s.Siglip().close(); print(*sys.modules)"
    heavy = {"numpy", "PIL", "openvino", "huggingface_hub", "sentencepiece"}
    assert heavy.isdisjoint(run_python(code).split())
