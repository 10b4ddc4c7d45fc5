"""Shots as a CMX 3600 edit decision list: one cut after another, in the order given."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from findsight.core.errors import FindsightError, LimitError
from findsight.core.items import Item
from findsight.core.text import fold, readable
from findsight.interchange.clips import count_recorded, spans_of
from findsight.interchange.job import Job
from findsight.interchange.timecode import Timebase
from findsight.tasks.player import reading

MAX_EVENTS = 999

_TITLE_CHARACTERS = 70
_REEL_CHARACTERS = 8
_RESERVED_REELS = ("BL", "BLK", "BLACK", "AX", "AUX", "BARS")
_USUAL_RATE = 25
_RECORD_START = "01:00:00:00"


class _Reel(NamedTuple):
    name: str
    channels: str
    rate: float
    timecode: str  # of its first frame


def check_edit_list(job: Job) -> None:
    if count_recorded(job) > MAX_EVENTS:
        raise LimitError(f"an edit list can have at most {MAX_EVENTS} events")


def write_edit_list(job: Job) -> Iterator[bytes]:
    """The format has one frame rate for the whole list, which is that of the first video."""
    spans = list(spans_of(job))
    reels: dict[Path, _Reel] = {}
    for span in spans:
        if span.item.file not in reels:
            reels[span.item.file] = _reel(span.item, [reel.name for reel in reels.values()])
    lead = next((reel for reel in reels.values() if reel.rate), _Reel("", "", _USUAL_RATE, ""))
    record = mode = _mode(Timebase.nearest(lead.rate), lead)
    title = " ".join(re.findall("[A-Z0-9]+", fold(job.title).upper())) or "UNTITLED"
    lines = [f"TITLE: {title[:_TITLE_CHARACTERS]}", _frame_code_mode(record)]
    place = record.count(_RECORD_START, record.frames)
    for number, (item, start, end, _) in enumerate(spans, 1):
        reel = reels[item.file]
        source = _mode(record, reel)
        first = source.count(reel.timecode, reel.rate) + round(start * source.rate)
        length = max(1, round(end * source.rate) - round(start * source.rate))
        times = [*map(source.text, (first, first + length))]
        times += map(record.text, (place, place + length))
        lines += ["", *[_frame_code_mode(source)] * (source != mode)]
        lines += [
            f"{number:03}  {reel.name:<8} {reel.channels:<5} C        {' '.join(times)}",
            f"* FROM CLIP NAME: {_one_line(item.file.name)}",
            f"* SOURCE FILE: {_one_line(str(item.file))}",
        ]
        place, mode = place + length, source
        job.report.exported += 1
    yield "".join(f"{line}\r\n" for line in lines).encode()


def _reel(item: Item, taken: Collection[str]) -> _Reel:
    """Only the file knows its timecode and whether it has sound, so offline these are guessed."""
    from findsight.media.video.sampling import tracks_of

    name = stem = re.sub("[^A-Z0-9]", "", fold(item.file.stem).upper())[-_REEL_CHARACTERS:]
    number = 1
    while name in ("", *_RESERVED_REELS, *taken):
        name, number = f"{stem[: _REEL_CHARACTERS - 3]}{number:03}", number + 1
    timecode, has_sound = "", True
    try:
        with reading(item) as path:
            has_sound, timecode = tracks_of(path)
    except FindsightError:
        pass
    rate = item.fields.get("frame_rate")
    channels = "AA" if item.kind == "audio" else "AA/V" if has_sound else "V"
    return _Reel(name, channels, rate if isinstance(rate, int | float) else 0, timecode)


def _mode(timebase: Timebase, reel: _Reel) -> Timebase:
    return replace(timebase, drops=";" in reel.timecode and timebase.frames == 30)


def _frame_code_mode(timebase: Timebase) -> str:
    return "FCM: DROP FRAME" if timebase.drops else "FCM: NON-DROP FRAME"


def _one_line(text: str) -> str:
    """A file's name must not be able to add an event."""
    return "".join(letter if letter.isprintable() else " " for letter in readable(text))
