"""`library.player`: what it takes to play a video or a sound file, and to look inside it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import NamedTuple, get_args

from findsight.catalogue.items import load_item, load_items
from findsight.catalogue.timeline import file_of, length_of
from findsight.core.errors import InputError, LimitError, NotFoundError, StorageError
from findsight.core.items import Item
from findsight.core.playback import Playback, Track
from findsight.core.text import clock
from findsight.ingest.originals import MAX_SIZE, local_file
from findsight.tasks.workspace import Workspace

RECORDED_KINDS = ("shot", "video", "audio")


class Span(NamedTuple):
    item: Item
    start: float
    end: float
    length: float  # of the whole recording


class Player:
    """An item is a shot, a video or a sound file, or its id. Times are seconds into the file."""

    def __init__(self, workspace: Workspace) -> None:
        self._catalogue = workspace.catalogue
        self._cache = workspace.store.playback
        self._require = workspace.require

    def shots(self, item: Item | int) -> list[Item]:
        """All shots of the item's video, in their order."""
        with self._catalogue.view() as view:
            video = file_of(view, self.span(item).item.id)
            rows = view.db.execute(
                "SELECT id FROM nodes WHERE parent = ? ORDER BY position", [video]
            )
            return load_items(view, [node for (node,) in rows if view.sees(node)])

    def frame(self, item: Item | int, seconds: float, size: int = 2048) -> bytes:
        """A JPEG of what is on screen at that time, which `Example` takes."""
        from findsight.media.pictures import Fit
        from findsight.media.video.sampling import picture_at

        if not 1 <= size <= MAX_SIZE:
            raise LimitError(f"size must lie between 1 and {MAX_SIZE} pixels")
        span = self.span(item)
        if not 0 <= seconds < math.inf:
            raise InputError("a time is a number of seconds, 0 or more")
        with self._reading(span.item) as path:
            return picture_at(path, min(seconds, span.length), Fit.within(size)).jpeg()

    def filmstrip(
        self, item: Item | int, start: float | None = None, end: float | None = None
    ) -> bytes:
        """A JPEG of twelve evenly spaced frames, one below the other."""
        from findsight.media.video.filmstrip import filmstrip

        span = self.span(item, start, end)
        return self._cached(span.item, filmstrip, span.start, span.end)

    def playback(self, item: Item | int) -> Playback:
        """The ways in which a browser can play the item's file."""
        from findsight.media.video.streaming import playback_of

        span = self.span(item)
        with self._reading(span.item) as path:
            return playback_of(path, span.length)

    def segment(self, item: Item | int, track: Track, number: int) -> bytes:
        """A few seconds of one of the tracks that `playback` names, converted when first needed."""
        from findsight.media.video.streaming import segment_of

        if track not in get_args(Track):
            raise InputError(f"the track must be one of {', '.join(get_args(Track))}")
        span = self.span(item)
        return self._cached(span.item, segment_of, track, number, span.length)

    def span(self, item: Item | int, start: float | None = None, end: float | None = None) -> Span:
        """The times that are given, and else the item's own. A hit's may cover several shots."""
        with self._catalogue.view() as view:
            current = load_item(view, item.id if isinstance(item, Item) else item)
            if current.kind not in RECORDED_KINDS:
                raise InputError(f"item {current.id} is a {current.kind}, not a video or a sound")
            length = length_of(view, current.id)
        timed = item if isinstance(item, Item) else current
        start = (timed.start or 0) if start is None else start
        end = min((timed.end or length) if end is None else end, length)
        if not 0 <= start < end:
            raise InputError(
                f"the start must lie before the end, within 0:00 to {clock(length, 1)}"
            )
        return Span(current, start, end, length)

    def _reading(self, item: Item) -> AbstractContextManager[Path]:
        self._require("editor", "play recordings")
        return reading(item)

    def _cached(self, item: Item, make: Callable[..., bytes], *arguments: object) -> bytes:
        with self._reading(item) as path:
            # The hash is that of the last look, and the file may have changed since.
            key = item.sha256, path.stat().st_mtime_ns, make.__name__, arguments
            content = self._cache.get(key, lambda: make(path, *arguments))
        with self._catalogue.view() as view:
            if not view.sees(item.id):  # it was removed during the conversion
                self._cache.clear()
        return content


@contextmanager
def reading(item: Item) -> Iterator[Path]:
    """The item's file, with errors that say what to do about it."""
    try:
        path = local_file(item)
    except NotFoundError:
        raise NotFoundError(
            f"{item.path} is not on this computer now; connect its drive or download it,"
            " and try again"
        ) from None
    try:
        yield path
    except OSError as error:
        raise StorageError(f"cannot read {path}: {error.strerror}") from error
