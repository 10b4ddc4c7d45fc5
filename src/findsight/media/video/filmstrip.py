"""Evenly spaced frames of a span in one picture, to scrub through."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from PIL import Image

from findsight.media.isolation.calling import isolated
from findsight.media.pictures import Fit, Picture
from findsight.media.video.recording import Recording

FRAMES = 12

_FIT = Fit(least=240, ideal=240, most=240, longest=640)
_WORTH_A_SEEK = 2  # seconds between frames; over less, decoding on is quicker


@isolated
def filmstrip(path: Path, start: float, end: float) -> bytes:
    """A JPEG with the frames one below the other."""
    with Recording(path) as recording:
        images = [picture.pixels for picture in _spaced(recording, start, end)]
    width, height = images[0].size
    strip = Image.new("RGB", (width, FRAMES * height))
    for number, image in enumerate(images):
        strip.paste(image.resize((width, height)), (0, number * height))
    strip.save(file := BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def _spaced(recording: Recording, start: float, end: float) -> Iterator[Picture]:
    step = (end - start) / FRAMES
    times = [start + (number + 0.5) * step for number in range(FRAMES)]
    if step < _WORTH_A_SEEK:
        for frame in recording.frames(times[0], end):
            while times and times[0] < frame.end:
                times.pop(0)
                yield recording.picture(frame, _FIT)
    yield from (recording.picture_at(time, _FIT) for time in times)
