"""SubRip, WebVTT and SubStation Alpha, told apart by their content."""

import re
from collections.abc import Iterable, Iterator

from findsight.core.annotations import Annotation
from findsight.core.text import unescaped

_CLOCK = r"(?:\d{1,3}:)?\d{1,2}:\d{1,2}(?:[.,:]\d{1,3})?"
_TIMING = re.compile(rf"^[ \t]*({_CLOCK})[ \t]*--?>[ \t]*({_CLOCK}).*", re.MULTILINE)
_DIALOGUE = re.compile(rf"^Dialogue:[^,\n]*,({_CLOCK}),({_CLOCK}),(?:[^,\n]*,){{6}}(.*)", re.M)
_NEXT_NUMBER = re.compile(r"(?<=\S)\n\d+[ \t]*\n\Z")
_DRAWING = re.compile(r"\\p[1-9]")
_MARKUP = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<\d[\d:.]*>|\{[\\=][^{}]*\}|[\u200e\u200f]")
_ASS_COMMENT = re.compile(r"\{[^{}]*\}")
_ASS_BREAK = re.compile(r"\\[Nnh]")
_JOINED = 0.05  # seconds between two cues, up to which a repeated row is the same one

RawCue = tuple[float, float, list[str]]
"""A start, an end, and the rows on screen."""


def parse_subtitles(text: str, track: str) -> list[Annotation]:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    cues = [
        (_seconds(start), _seconds(end), dialogue_rows(said))
        for start, end, said in _DIALOGUE.findall(text)
    ] or list(_arrow_cues(text))
    if not cues and text.strip() and not text.lstrip().startswith(("WEBVTT", "[Script Info]")):
        raise ValueError("not SRT, VTT or ASS subtitles")
    return as_lines(cues, track)


def dialogue_rows(text: str) -> list[str]:
    """Of the text of an ASS event, which is also how FFmpeg gives all other subtitles."""
    return [] if _DRAWING.search(text) else _rows(_ASS_BREAK.sub("\n", _ASS_COMMENT.sub("", text)))


def as_lines(cues: Iterable[RawCue], track: str) -> list[Annotation]:
    """Captions that roll up repeat the last cue's row, and styled ones are drawn in layers."""
    lines: list[Annotation] = []
    earlier: list[str] = []
    until = 0.0
    for start, end, rows in sorted(cues, key=lambda cue: cue[0]):
        is_joined = start - until <= _JOINED
        rolls = is_joined and rows[:1] == earlier[-1:] and (len(rows) > 1 or end - start < _JOINED)
        is_layer = start < until and rows == earlier
        if new := [] if is_layer else rows[rolls:]:
            lines.append(Annotation(" ".join(new), start=start, end=max(start, end), track=track))
        earlier, until = rows, end
    return lines


def _arrow_cues(text: str) -> Iterator[RawCue]:
    _, *parts = _TIMING.split(text)
    for start, end, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        # After an empty line come notes and the next cue's name. Some files leave that line out.
        said, gap, _ = rest.partition("\n\n")
        yield _seconds(start), _seconds(end), _rows(said if gap else _NEXT_NUMBER.sub("", said))


def _rows(text: str) -> list[str]:
    plain = unescaped(_MARKUP.sub("", text.replace("<br>", "\n").replace("\\N", "\n")))
    return [" ".join(row.split()) for row in plain.split("\n") if row.strip()]


def _seconds(clock: str) -> float:
    whole, _, fraction = re.sub(r",|(?<=\d):(?=\d{3}$)", ".", clock).partition(".")
    parts = whole.split(":")[:3]
    seconds = sum(int(part) * 60**place for place, part in enumerate(reversed(parts)))
    return float(f"{seconds}.{fraction}")
