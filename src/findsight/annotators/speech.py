"""What is said in a recording."""

import os
from collections.abc import Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from findsight.annotators.base import Annotator, Reel, Stretch

if TYPE_CHECKING:
    from findsight.encoders.whisper import Whisper

_DEFAULT_SIZE = "base"


class Speech(Annotator):
    name = field = "speech"
    label = "Transcribe speech"
    activity = "Transcribing"
    reels = ("video", "audio")

    def of_reel(self, reel: Reel) -> Iterator[Stretch]:
        from findsight.encoders.transcribing import transcribe
        from findsight.media.video.sampling import sound_of, tracks_of

        if tracks_of(reel.path).has_sound:
            sound = partial(sound_of, reel.path)
            yield from transcribe(self._whisper, sound, reel.start, reel.seconds)

    @cached_property
    def _whisper(self) -> "Whisper":
        from findsight.encoders.whisper import Whisper

        size = os.environ.get("FINDSIGHT_WHISPER") or _DEFAULT_SIZE
        return Whisper(size, self._models, self._notify)
