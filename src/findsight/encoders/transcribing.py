"""From sound of any length to timed lines, one window of Whisper's at a time."""

import codecs
import re
from collections.abc import Callable, Iterator

import numpy as np

from findsight.core.annotations import Annotation
from findsight.encoders.spectrogram import RATE, WINDOW
from findsight.encoders.whisper import Hearing, Whisper

# Seconds
_PATCH = 0.1
_LOOKED_BACK = 6  # from the end of a window, for a pause to cut at
_LEAST_PROGRESS = 1
_UNHEARD = 3  # after the last word; Whisper often stops at a pause
_LONGEST_TOKEN, _PAUSE, _LONGEST_LINE = 0.6, 1.5, 6

_SILENCE = 3e-4  # the loudest patch's deviation, −70 dB
# A window's mean log-probability must be higher, the more Whisper doubts that anyone speaks.
_LEAST_CHANCE, _PRICE_OF_DOUBT, _PRICE_OF_A_LOOP = -1.3, 1.5, 0.5
_NOT_SPOKEN = re.compile(
    r"\[[^\]]*\]?|[(\uff08][^)\uff09]*[)\uff09]?|\*[^*]*\*|[♪♫🎵][^♪♫🎵]*.?|>>"
)
_FULL_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[DM]r)(?<!\bMrs)[.?!]\W*$|[。\uff1f\uff01]$")


def transcribe(
    whisper: Whisper, sound: Callable[[float, float], np.ndarray], start: float, end: float
) -> Iterator[tuple[float, list[Annotation]]]:
    """After each window, the time to go on from and the new lines. `sound` gives a span's samples.

    No window is told what the last one said, so an error cannot spread.
    """
    while end - start > 2 * _PATCH:
        samples = sound(start, min(end, start + WINDOW / RATE))[:WINDOW]
        patch = round(_PATCH * RATE)
        levels = samples[: len(samples) // patch * patch].reshape(-1, patch).std(axis=1)
        if start + WINDOW / RATE < end:
            late = round(_LOOKED_BACK / _PATCH)
            levels = levels[: len(levels) - int(levels[: -late - 1 : -1].argmin())]
            samples = samples[: len(levels) * patch]
        step, lines = len(samples) / RATE, []
        if levels.max() > _SILENCE:
            hearing = whisper.hear(samples)
            lines = list(_lines(hearing, start)) if _is_credible(hearing) else []
            reached = float(hearing.times[-1])
            if lines:
                reached = min(reached, (lines[-1].end or 0) - start + _LONGEST_TOKEN)
            if (hearing.is_stuck and _may_be_speech(hearing)) or (
                lines and step - reached > _UNHEARD
            ):
                step = max(reached, _LEAST_PROGRESS)
        start += step
        yield start, lines


def _may_be_speech(hearing: Hearing) -> bool:
    return hearing.no_speech < 0.5


def _is_credible(hearing: Hearing) -> bool:
    least = (
        _LEAST_CHANCE + _PRICE_OF_DOUBT * hearing.no_speech + _PRICE_OF_A_LOOP * hearing.is_stuck
    )
    return bool(hearing.tokens) and hearing.log_probabilities.mean() > least


def _lines(hearing: Hearing, offset: float) -> Iterator[Annotation]:
    """Sentences, or parts of long ones, short enough to be placed in their shots."""
    text, opening, close = "", 0.0, 0.0
    times = (offset + hearing.times).tolist()
    for piece, start, end in zip(_spoken(hearing.tokens), times, times[1:], strict=False):
        is_word = any(map(str.isalnum, piece))
        may_break = is_word and (piece[0] == " " or ord(piece[0]) >= 0x3000)
        is_late = end - close > _PAUSE or end - opening > _LONGEST_LINE
        if text and may_break and (is_late or _FULL_STOP.search(text)):
            yield _line(text, opening, close)
            text = ""
        if is_word:
            # The silence before a word counts as part of it.
            opening = opening if text else max(start, end - _LONGEST_TOKEN)
            close = min(end, start + _PAUSE) if text else end
        text += piece if text or is_word else ""
    if text:
        yield _line(text, opening, close)


def _line(text: str, start: float, end: float) -> Annotation:
    return Annotation(
        " ".join(text.split()).removesuffix(" -"), start=start, end=max(end, start + _PATCH)
    )


def _spoken(tokens: list[bytes]) -> Iterator[str]:
    """The text of each token, less remarks such as "[Music]"."""
    pieces = list(map(codecs.getincrementaldecoder("utf-8")("ignore").decode, tokens))
    text, place = _NOT_SPOKEN.sub(lambda remark: " " * len(remark[0]), "".join(pieces)), 0
    for piece in pieces:
        yield text[place : place + len(piece)]
        place += len(piece)
