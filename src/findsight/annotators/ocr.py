"""The text that pictures, scanned pages and videos show."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

from findsight.annotators.base import Annotator, Reel, Still, Stretch
from findsight.core.annotations import Annotation
from findsight.core.text import fold

if TYPE_CHECKING:
    from PIL import Image

    from findsight.encoders.ocr import TextReader

_LONGEST, _LONGEST_FRAME = 2400, 960  # pixels
_REAL_LAYER = 200  # letters; fewer may be only a stamp or a header on a scan
_EVERY, _STRETCH = 1, 30  # seconds
_UNCHANGED = 12  # levels, in every patch of 8 × 8 pixels


class Ocr(Annotator):
    name = "ocr"
    label = "Read text in pictures"
    activity = "Reading the text in"
    field = "text"
    stills = ("picture", "page")
    reels = ("video",)
    package = "rapidocr"

    def of_still(self, still: Still) -> list[Annotation]:
        from findsight.media.reading import text_layer

        layer = text_layer(still.path, still.page, still.size) if still.format == "pdf" else []
        if sum(len(line.text) for line in layer) >= _REAL_LAYER:
            return []
        known = {fold(line.text) for line in layer}
        lines = self._reader.read(still.image(_LONGEST), still.size)
        return [line for line in lines if fold(line.text) not in known]

    def of_reel(self, reel: Reel) -> Iterator[Stretch]:
        """Titles come and go within a shot, so it reads a frame a second besides the keyframes."""
        from findsight.media.pictures import Fit
        from findsight.media.video.sampling import pictures_from

        screens: list[list[Annotation]] = []
        last_read, stretch_end, fit = None, reel.start + _STRETCH, Fit.within(_LONGEST_FRAME)
        with closing(pictures_from(reel.path, reel.start, _EVERY, reel.keyframes, fit)) as frames:
            for time, end, picture in frames:
                if time >= stretch_end:
                    yield time, [line for screen in screens for line in screen]
                    screens, last_read, stretch_end = [], None, time + _STRETCH
                if last_read is None or _differ(last_read, picture.pixels):
                    last_read = picture.pixels
                    lines = self._reader.read(picture.pixels, picture.size)
                    if not screens or _words(lines) != _words(screens[-1]):
                        screens.append([replace(line, start=max(0, time)) for line in lines])
                screens[-1] = [replace(line, end=end) for line in screens[-1]]
        yield inf, [line for screen in screens for line in screen]

    @cached_property
    def _reader(self) -> "TextReader":
        from findsight.encoders.ocr import TextReader

        return TextReader(self._package_folder() / "models")


def _words(lines: list[Annotation]) -> list[str]:
    return [fold(line.text) for line in lines]


def _differ(a: "Image.Image", b: "Image.Image") -> bool:
    from PIL import ImageChops

    if a.size != b.size:
        return True
    return any(ImageChops.difference(a, b).convert("L").reduce(8).histogram()[_UNCHANGED:])
