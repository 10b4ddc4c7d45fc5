"""Suggesting the catalogue's own spelling of mistyped words."""

import re
from collections.abc import Callable

from findsight.catalogue.memo import once
from findsight.catalogue.phrases import nodes_with_phrase
from findsight.catalogue.view import View
from findsight.core.text import fold

_WORD = re.compile(r"[^\W\d_]{4,}")
_LONG_WORD = 8  # from here on, two slips are allowed


def respell(view: View, text: str, is_word: Callable[[str], bool]) -> str | None:
    """`text` with each unknown word replaced by a near one that finds something, or None.

    `is_word` spares ordinary words, since "horse" finds horses where only "house" is written.
    """

    def mend(match: re.Match[str]) -> str:
        word = fold(match[0])
        if " " in word or is_word(match[0].lower()) or _uses(view, word):
            return match[0]
        return _nearest(view, word) or match[0]

    mended = _WORD.sub(mend, text)
    return mended if mended != text else None


def _uses(view: View, word: str) -> int:
    return int(view.visible[nodes_with_phrase(view, word)].sum())


def _nearest(view: View, word: str) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    query = "SELECT term FROM vocabulary WHERE term >= 'a'"
    near = process.extract(
        word,
        once(view.table, "vocabulary", lambda: [term for (term,) in view.db.execute(query)]),
        scorer=OSA.distance,
        score_cutoff=2 if len(word) >= _LONG_WORD else 1,
        limit=10,
    )
    ranked = [(slips, -uses, term) for term, slips, _ in near if (uses := _uses(view, term))]
    return min(ranked)[2] if ranked else None
