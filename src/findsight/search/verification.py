"""Whether pictures show the very thing that an example does, and where: `engine.verifier`.

Pictures' keypoints come from their previews, so their drives need not be there.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.view import View
from findsight.core.boxes import Box, Outline, Size, boxes_of
from findsight.core.errors import InputError
from findsight.core.matching import Matching
from findsight.core.threads import in_parallel
from findsight.descriptors.keypoints.detection import VERSION, Keypoints, detect
from findsight.descriptors.keypoints.fitting import Floats, outline_of
from findsight.descriptors.keypoints.matching import VERIFIED, compare
from findsight.media.previews import open_preview
from findsight.search.cutouts import Cutout, cut_out, size_of
from findsight.search.probes import in_library
from findsight.search.query import Example
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey

_MARGIN = 0.15  # around a box, which lets the keypoints at its edge be described
_BATCH = 64  # pictures whose keypoints are held at once


class Sought(NamedTuple):
    """What is looked for, in the pixels of its upright original."""

    keypoints: Keypoints
    corners: Floats  # (4, 2)


Trial = tuple[int, Sequence[Sought]]
"""A node, and the things that are looked for in it."""


@dataclass(frozen=True, eq=False)
class Match:
    """What one picture shares with an example. All pixels are those of the upright originals."""

    node: int
    size: Size
    score: float  # 0 to 1; by default it is 0.5 where the match is just verified
    points: NDArray[np.float32] = field(repr=False)  # (matches, 2, 2): in the example, then here
    transform: Floats | None  # 3 × 3, from the example to here; None unless it is verified
    outline: Floats | None  # the example's four corners, which may lie outside this picture

    @property
    def matches(self) -> int:
        """The pairs of keypoints that agree on one transform."""
        return len(self.points)

    @property
    def is_verified(self) -> bool:
        return self.matches >= VERIFIED

    @cached_property
    def visible_outline(self) -> Outline:
        """The part of the outline that lies within the picture. Empty unless it is verified."""
        import cv2

        if self.outline is None:
            return ()
        frame = np.array(Box(0, 0, *self.size).corners, np.float32)
        area, corners = cv2.intersectConvexConvex(self.outline.astype(np.float32), frame)
        corners = corners.reshape(-1, 2) if area > 0 else self.outline.clip(0, self.size)
        return tuple((round(x, 1), round(y, 1)) for x, y in corners.tolist())

    @cached_property
    def box(self) -> Box | None:
        return Box.around(self.visible_outline).clipped(self.size) if self.is_verified else None

    @property
    def share(self) -> float:
        """Of the picture's area, that of the box."""
        return self.box.width * self.box.height / math.prod(self.size) if self.box else 0


class Verifier:
    def __init__(self, store: Store) -> None:
        self._store = store

    def verify(
        self, view: View, example: Example, nodes: Iterable[int], matching: Matching | None = None
    ) -> list[Match]:
        """A match for each of `nodes`, in their order. `example` has one box, or none."""
        source, boxes = in_library(view, example.source), boxes_of(example.box)
        if len(boxes) > 1:
            raise InputError("pictures are verified against one box at a time")
        if isinstance(source, int) and not boxes:
            sought = self.in_item(view, source)
        else:
            sought = in_cutout(*cut_out(self._store, view, source, boxes))
        trials = [(int(node), [sought]) for node in nodes]
        return [match for [match] in self.find(view, trials, matching or example.matching)]

    def in_item(self, view: View, node: int, outline: Floats | None = None) -> Sought:
        """An item, or what lies within an `outline` in it."""
        size = size_of(view, node)
        with self._reading() as keypoints_of:
            keypoints = keypoints_of(view.preview_key(node)).moved(max(size))
        if outline is None:
            return Sought(keypoints, np.array(Box(0, 0, *size).corners))
        return Sought(keypoints.within(outline), outline)

    def in_any_pose(
        self, view: View, poses: list[list[Sought]], nodes: list[int], matching: Matching
    ) -> list[list[Match]]:
        """For each of `nodes`, its matches with the pose that fits it best."""
        found = [self.find(view, [(node, pose) for node in nodes], matching) for pose in poses]
        return [
            max(tried, key=lambda matches: sum(match.score for match in matches))
            for tried in zip(*found, strict=True)
        ]

    def find(self, view: View, trials: Sequence[Trial], matching: Matching) -> list[list[Match]]:
        """For each trial, a match with each thing that it seeks. No two of these share a place."""
        return [
            matches
            for start in range(0, len(trials), _BATCH)
            for matches in self._find(view, trials[start : start + _BATCH], matching)
        ]

    def _find(self, view: View, trials: Sequence[Trial], matching: Matching) -> list[list[Match]]:
        pictures = [(view.preview_key(node), size_of(view, node)) for node, _ in trials]
        found: list[list[Match]] = [[] for _ in trials]

        def match(index: int) -> None:
            (node, sought), (key, size) = trials[index], pictures[index]
            found[index] = _one_to_one(sought, node, keypoints_of(key), size, matching)

        with self._reading() as keypoints_of:
            in_parallel(match, range(len(trials)))
        return found

    @contextmanager
    def _reading(self) -> Iterator[Callable[[PreviewKey], Keypoints]]:
        """Keypoints for any thread. Those that had to be found are cached at the end."""
        new: dict[PreviewKey, bytes] = {}

        def keypoints_of(key: PreviewKey) -> Keypoints:
            """In units of the picture's longer side. One that has lost its preview has none."""
            stored = self._store.keypoints.get(key, VERSION)
            if stored is None and (preview := self._store.previews.get(key)):
                image = open_preview(preview)
                new[key] = stored = detect(image).moved(1 / max(image.size)).to_bytes()
            return Keypoints.from_bytes(stored or b"")

        yield keypoints_of
        if new:
            self._store.keypoints.put(new, VERSION)


def in_cutout(cutout: Cutout) -> Sought:
    (image, place), corners = cutout.crop(_MARGIN), np.array(cutout.box.corners, float)
    keypoints = detect(image).moved(1, place.x, place.y).moved(cutout.scale)
    return Sought(keypoints.within(corners), corners)


def _one_to_one(
    sought: Sequence[Sought], node: int, keypoints: Keypoints, size: Size, matching: Matching
) -> list[Match]:
    """The best match takes its keypoints first, and the others look again among the rest."""
    free, settled = keypoints.moved(max(size)), dict[int, Match]()
    while open_ones := [index for index in range(len(sought)) if index not in settled]:
        tried = {index: _match(sought[index], node, free, size, matching) for index in open_ones}
        best = max(tried, key=lambda index: tried[index].matches)
        if not tried[best].is_verified or len(tried) == 1:
            settled |= tried
        else:
            settled[best] = tried[best]
            taken = Box.around(tried[best].points[:, 1])
            offsets = free.frames[:, :2] - taken[:2]
            free = free.only(np.any((offsets < 0) | (offsets > taken[2:]), axis=1))
    return [settled[index] for index in range(len(sought))]


def _match(
    sought: Sought, node: int, keypoints: Keypoints, size: Size, matching: Matching
) -> Match:
    score, points, transform = compare(sought.keypoints, keypoints, max(size), matching)
    if len(points) < VERIFIED:
        return Match(node, size, score, points, None, None)
    return Match(
        node, size, score, points, transform, outline_of(sought.corners, transform, points)
    )
