"""The subtitles inside a recording, and those in files beside it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from findsight.annotators.base import Annotator, Reel, Stretch
from findsight.core.annotations import Annotation


class Subtitles(Annotator):
    name = field = "subtitles"
    activity = "Reading the subtitles of"
    reels = ("video", "audio")
    is_optional = False

    def of_reel(self, reel: Reel) -> Iterator[Stretch]:
        from findsight.media.subtitles.embedded import embedded_subtitles

        yield math.inf, embedded_subtitles(reel.path)

    def of_sidecars(self, paths: list[Path]) -> list[Annotation]:
        from findsight.media.sidecars import is_subtitles, sidecar_subtitles

        lines = []
        for path in paths:
            with suppress(OSError, ValueError):  # the file's `damage` names the fault
                lines += sidecar_subtitles(path) if is_subtitles(path.name) else []
        return lines
