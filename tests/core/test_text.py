import pytest
from hypothesis import given
from hypothesis import strategies as st

from findsight.core.text import fold


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Łódź", "lodz"),
        ("STRASSE Straße", "strasse strasse"),
        ("Cre\u0301mieux Crémieux", "cremieux cremieux"),
        ("İstanbul", "istanbul"),
        ("IMG_4120.JPG", "img 4120 jpg"),
        ("東京タワー", "東 京 タ ワ ー"),
        ("हिन्दी", "हिन्दी"),
    ],
)
def test_case_accents_and_punctuation_are_folded(text, tokens):
    assert fold(text) == tokens


@given(st.text())
def test_folded_text_cannot_break_out_of_a_full_text_query(text):
    assert all(c.isalnum() or c == " " or not c.isascii() for c in fold(text))
