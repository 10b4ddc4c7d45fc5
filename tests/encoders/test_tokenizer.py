import pytest

from findsight.encoders.tokenizer import Tokenizer


@pytest.fixture(scope="module")
def tokenizer(model_folder):
    return Tokenizer(model_folder / "tokenizer.model")


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("A dog on a beach", [235250, 5929, 611, 476, 8318, 1]),
        ("東京タワーの夜景", [19485, 182031, 235372, 201249, 1]),
        ("Straße in Łódź 🐕", [30539, 575, 31496, 147167, 235248, 244327, 1]),
        ("", [1]),
    ],
)
def test_ids_match_transformers(tokenizer, text, ids):
    assert tokenizer.encode(text) == ids + [0] * (64 - len(ids))


def test_long_text_is_cut_and_keeps_its_end_mark(tokenizer):
    assert tokenizer.encode(" dog" * 500) == [5929] * 63 + [1]


def test_whole_words_are_told_from_misspellings(tokenizer):
    words = ["horse", "Harbour", "hrose", "two words", ""]
    assert [word for word in words if tokenizer.is_word(word)] == ["horse", "Harbour"]
