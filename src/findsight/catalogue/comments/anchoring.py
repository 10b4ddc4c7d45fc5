"""Finding quoted words again in a text that may have been corrected.

An anchor is the quote with the characters around it and its old place, like the text quote and
text position selectors of W3C Web Annotation. It never changes, so undoing a correction brings
the span back.
"""

import re
from typing import NamedTuple, Self

_CONTEXT = 40  # characters on each side
_LEAST_LIKENESS = 0.6
_LEAST_WITH_CONTEXT = 0.3  # for words whose surroundings are all but unchanged
_SAME_CONTEXT = 0.85
_MOST_OCCURRENCES = 2_000


class Anchor(NamedTuple):
    quote: str
    before: str
    after: str
    offset: int

    @classmethod
    def at(cls, text: str, start: int, end: int) -> Self:
        before = text[max(0, start - _CONTEXT) : start]
        return cls(text[start:end], before, text[end : end + _CONTEXT], start)


def occurrences(text: str, quote: str) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(quote), text)]


def locate(text: str, anchor: Anchor) -> tuple[int, int] | None:
    """The start and end in `text` of what was quoted, or None if that has gone."""
    end = anchor.offset + len(anchor.quote)
    if Anchor.at(text, anchor.offset, end) == anchor:
        return anchor.offset, end
    from rapidfuzz.distance import Indel

    nearest = sorted(occurrences(text, anchor.quote), key=lambda start: abs(start - anchor.offset))
    places = [(start, start + len(anchor.quote)) for start in nearest[:_MOST_OCCURRENCES]]
    ranked: list[tuple[float, int, int, int]] = []
    for start, end in [*places, *_aligned(text, anchor)]:
        found = Anchor.at(text, start, end)
        own = Indel.normalized_similarity(anchor.quote.lower(), found.quote.lower())
        left = Indel.normalized_similarity(anchor.before, found.before)
        right = Indel.normalized_similarity(anchor.after, found.after)
        around = (left + right) / 2
        # The same name in another sentence is another mention, so one side must still agree.
        is_alike = own >= _LEAST_LIKENESS and max(left, right) >= _LEAST_LIKENESS
        if is_alike or (own >= _LEAST_WITH_CONTEXT and around >= _SAME_CONTEXT):
            ranked.append((-own - 2 * around, len(ranked), start, end))
    return min(ranked)[2:] if ranked else None


def _aligned(text: str, anchor: Anchor) -> list[tuple[int, int]]:
    """Where the quote falls when it is aligned, with its context, to the likest part of `text`."""
    from rapidfuzz import fuzz
    from rapidfuzz.distance import Levenshtein

    old = anchor.before + anchor.quote + anchor.after
    best = fuzz.partial_ratio_alignment(old, text)
    if best is None or not text:
        return []
    slack = _CONTEXT // 2
    first = max(0, best.dest_start - slack)
    blocks = Levenshtein.opcodes(old, text[first : best.dest_end + slack])
    low, high = len(anchor.before), len(anchor.before) + len(anchor.quote)
    inside = [b for b in blocks if b.tag != "insert" and b.src_end > low and b.src_start < high]
    start = first + min(inside[0].dest_start + low - inside[0].src_start, inside[0].dest_end)
    end = first + max(inside[-1].dest_end - (inside[-1].src_end - high), inside[-1].dest_start)
    start, end = _as_words(text, start, end, anchor)
    return [(start, end)] if start < end else []


def _as_words(text: str, start: int, end: int, anchor: Anchor) -> tuple[int, int]:
    """A quote that began or ended with a word does so again, though the word has grown."""
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    if not anchor.before[-1:].isalnum():
        while 0 < start < end and text[start - 1].isalnum():
            start -= 1
    if not anchor.after[:1].isalnum():
        while start < end < len(text) and text[end].isalnum():
            end += 1
    return start, end
