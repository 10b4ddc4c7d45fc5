"""Where in a hit the words that were asked for are written or spoken, and where its faces are."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from textwrap import shorten

from findsight.catalogue.annotations import annotations_of
from findsight.catalogue.comments.finding import MARKS, comments_on
from findsight.catalogue.comments.reading import in_pixels
from findsight.catalogue.filter_syntax import Filter, Term, parse_filter
from findsight.catalogue.view import View
from findsight.core.annotations import Annotation
from findsight.core.boxes import Box
from findsight.core.fields import PASSAGES
from findsight.core.items import Hit
from findsight.core.text import fold

_LEAST_SHARE = 0.5  # of the letters asked for; less is a stray "the"
_TELLING = 4  # letters, from which a word is marked wherever it stands
_MOST_OUTLINES = 64
_MARGIN = 0.2  # of a box's shorter side, so that its outline does not cover small print
_MOST_LINES_QUOTED = 3
_LONGEST_EXCERPT = 200  # characters of a comment

_Place = tuple[int, int]  # of a line, and of a word in it


class Pointer:
    """`texts` are the words of a query, and `where` is its filter."""

    def __init__(self, view: View, texts: list[str], where: str | None) -> None:
        self._view = view
        terms = list(_wanted(parse_filter(where))) if where and where.strip() else []
        self._wants_faces = any(term.field == "faces" for term in terms)
        self._phrases: list[tuple[str | None, list[str]]] = [(None, fold(t).split()) for t in texts]
        self._phrases += [
            (term.field, fold(term.value.text).split())
            for term in terms
            if term.value and term.field in (None, *PASSAGES, "comment", *MARKS)
        ]

    def point(self, hit: Hit) -> Hit:
        if hit.box:  # it shows the region of an example
            return hit
        matches = [
            (share, name, tokens)
            for name in PASSAGES
            if name in hit.fields
            for field, tokens in self._phrases
            if field in (None, name)
            and (share := _share(tokens, fold(str(hit.fields[name])))) >= _LEAST_SHARE
        ]
        if matches:
            _, name, tokens = max(matches, key=lambda match: match[0])
            return _at_words(hit, annotations_of(self._view, hit).get(name, []), tokens)
        if self._wants_faces and hit.fields.get("faces"):
            faces = annotations_of(self._view, hit).get("faces", [])
            return _outlined(hit, [face.boxes[0] for face in faces])
        return self._at_comment(hit)

    def _at_comment(self, hit: Hit) -> Hit:
        asked = [tokens for field, tokens in self._phrases if field not in PASSAGES]
        matches = [
            (share, wording, box, start)
            for folded, wording, box, start in (comments_on(self._view, hit) if asked else ())
            if (share := max(_share(tokens, folded) for tokens in asked)) >= _LEAST_SHARE
        ]
        if not matches:
            return hit
        _, wording, box, start = max(matches, key=lambda match: match[0])
        if start is not None:
            hit = replace(hit, moment=max(start, hit.start or 0))
        elif box:
            hit = _outlined(hit, [in_pixels(self._view, hit.id, box)])
        return replace(hit, excerpt=shorten(wording, _LONGEST_EXCERPT, placeholder="…"))


def _wanted(tree: Filter) -> Iterator[Term]:
    if isinstance(tree, Term):
        yield tree
    elif tree.operator != "not":
        yield from chain.from_iterable(map(_wanted, tree.parts))


def _share(tokens: list[str], folded: str) -> float:
    """Of the letters of `tokens`. A phrase that the next shot completes counts as whole."""
    padded = f" {folded} "
    if any(padded.endswith(f" {' '.join(tokens[:n])} ") for n in range(2, len(tokens))):
        return 1
    return sum(len(t) for t in tokens if f" {t} " in padded) / max(1, sum(map(len, tokens)))


def _at_words(hit: Hit, lines: list[Annotation], tokens: list[str]) -> Hit:
    if not (places := _find(lines, tokens)):
        return hit
    first = lines[places[0][0]]
    # In a video, only what is on screen together.
    places = [p for p in places if not first.boxes or lines[p[0]].start == first.start]
    quoted = [
        n for n in dict.fromkeys(n for n, _ in places) if 0 <= n - places[0][0] < _MOST_LINES_QUOTED
    ]
    hit = replace(hit, excerpt=" ".join(lines[number].text for number in quoted))
    boxes = list(_runs(lines, places)) if first.boxes else []
    if first.start is None or first.end is None:
        return _outlined(hit, boxes)
    if boxes and hit.moment is not None and first.start - 0.001 <= hit.moment <= first.end:
        return _outlined(hit, boxes)
    # The keyframe shows another moment, so an outline on it would mislead.
    return replace(_outlined(hit, boxes), outlines=(), moment=max(first.start, hit.start or 0))


def _find(lines: list[Annotation], tokens: list[str]) -> list[_Place]:
    """Each occurrence of the phrase. Failing that, its words, those of the best line first."""
    places, written = [], []
    for number, line in enumerate(lines):
        for place, word in enumerate(line.text.split()):
            own = fold(word).split()
            written += own
            places += [(number, place)] * len(own)
    span = len(tokens)
    starts = [n for n, token in enumerate(written) if token == tokens[0]]
    if whole := [n for n in starts if _is_phrase(written[n : n + span], tokens)]:
        return list(dict.fromkeys(p for n in whole for p in places[n : n + span]))
    telling = {
        token for token in tokens if len(token.encode()) >= min(_TELLING, max(map(len, tokens)))
    }
    found = [(p, token) for p, token in zip(places, written, strict=True) if token in telling]
    in_line: dict[int, set[str]] = {}
    for (number, _), token in found:
        in_line.setdefault(number, set()).add(token)
    return sorted({p for p, _ in found}, key=lambda p: (-sum(map(len, in_line[p[0]])), p))


def _is_phrase(written: list[str], tokens: list[str]) -> bool:
    """Or its start, at the very end of a shot."""
    return len(written) >= min(2, len(tokens)) and written == tokens[: len(written)]


def _runs(lines: list[Annotation], places: list[_Place]) -> Iterator[Box]:
    """One box for words that follow each other in a line."""
    for _, run in groupby(enumerate(places), lambda pair: (pair[1][0], pair[1][1] - pair[0])):
        yield _around(lines[number].boxes[word] for _, (number, word) in run)


def _outlined(hit: Hit, boxes: list[Box]) -> Hit:
    if not (boxes := boxes[:_MOST_OUTLINES]):
        return hit
    clear = (box.widened(0, _MARGIN * min(box.width, box.height)).rounded() for box in boxes)
    return replace(hit, box=_around(boxes), outlines=tuple(tuple(box.corners) for box in clear))


def _around(boxes: Iterable[Box]) -> Box:
    return Box.around(corner for box in boxes for corner in box.corners).rounded()
