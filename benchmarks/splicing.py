"""Synthetic reels: takes from real clips and pans over stills, with known joins and flashes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
from PIL import Image, ImageOps

RATE = 25
SIZE = 640, 360

# Stretches with no cut, in seconds. They are model-labelled, from contact sheets.
TAKES = {
    "bigbuckbunny.mp4": [(0, 5.2)],
    "bikes.mp4": [(0, 1.16), (1.24, 3), (3.08, 5.44), (5.52, 7.44), (7.52, 9.64)],
    "friday.mp4": [(0, 6.1)],
    "tears-of-steel-battle-clip-medium.webm": [
        *((0, 2.1), (2.2, 5), (6.6, 9.1), (9.3, 12.8), (13, 29.7), (29.9, 32.7), (37.6, 41)),
        *((41.2, 46.9), (48.3, 50), (53.6, 56), (57.5, 59.5), (61.4, 63.5), (65.5, 67.3)),
    ],
}
Take = tuple[Path, float, float]


class Join(NamedTuple):
    kind: str  # "cut", "fade" or "dissolve"
    first: float  # the seconds that it spans
    last: float


def takes_in(folder: Path) -> list[Take]:
    return [(folder / name, *span) for name, spans in TAKES.items() for span in spans]


def splice(
    sources: Sequence[Take | Path], seed: int, joins: list[Join], gradual: float = 0.25
) -> Iterator[np.ndarray]:
    """The frames of one shot from each source. `joins` is filled as they are made."""
    random = np.random.default_rng(seed)
    held: list[np.ndarray] = []
    written = 0
    for source in sources:
        length = int(random.integers(28, 76))
        shot = _pan(source, length, random) if isinstance(source, Path) else _take(source, length)
        if random.random() < 0.25:
            _flash(shot, random)
        if held:
            kind = random.choice(["fade", "dissolve"]) if random.random() < gradual else "cut"
            span = min(int(random.integers(8, 21)), len(held) // 2, len(shot) // 2)
            end = written + len(held)
            first, last = end, end
            if kind != "cut":
                first, last = end - span, end + span * (kind == "fade")
                held, shot = _blend(held, shot, span, kind)
            joins.append(Join(str(kind), first / RATE, last / RATE))
            yield from held
            written += len(held)
        held = shot
    yield from held


def encode(path: Path, frames: Iterable[np.ndarray], rate: int = RATE) -> Path:
    with av.open(path, "w") as container:
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "crf": "23"})
        for number, pixels in enumerate(frames):
            if not number:
                stream.cctx.height, stream.cctx.width = pixels.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        container.mux(stream.encode())
    return path


def _take(take: Take, length: int) -> list[np.ndarray]:
    path, start, end = take
    with av.open(path) as container:
        container.seek(int(start * av.time_base))
        frames = (frame for frame in container.decode(video=0) if frame.time >= start)
        return [
            frame.to_ndarray(width=SIZE[0], height=SIZE[1], format="rgb24")
            for frame in islice(frames, length)
            if frame.time < end
        ]


def _pan(photo: Path, length: int, random: np.random.Generator) -> list[np.ndarray]:
    """Steady, or a whip that crosses half the frame's width within half a second."""
    with Image.open(photo) as image:
        pixels = np.asarray(
            ImageOps.fit(image.convert("RGB"), (SIZE[0] * 3 // 2, SIZE[1] * 3 // 2))
        )
    along = np.linspace(0, 1, length)
    if random.random() < 0.2:
        along = np.clip((along - 0.5) * length / 12 + 0.5, 0, 1)
    (x0, y0), (x1, y1) = np.array([[0, random.random()], [1, random.random()]])[
        random.permutation(2)
    ]
    centres = zip(x0 + (x1 - x0) * along, y0 + (y1 - y0) * along, strict=True)
    return [
        cv2.getRectSubPix(pixels, SIZE, (SIZE[0] * (1 + x) / 2, SIZE[1] * (1 + y) / 2))
        for x, y in centres
    ]


def _flash(shot: list[np.ndarray], random: np.random.Generator) -> None:
    first, strength = len(shot) // 2, random.uniform(0.4, 1)
    for n in range(first, first + random.integers(1, 4)):
        shot[n] = cv2.convertScaleAbs(shot[n], alpha=1 - strength, beta=255 * strength)


def _blend(
    before: list[np.ndarray], after: list[np.ndarray], span: int, kind: str
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    rising = np.arange(span) / span
    tail, head = before[-span:], after[:span]
    if kind == "dissolve":
        mixed = [
            cv2.addWeighted(a, 1 - t, b, t, 0) for a, b, t in zip(tail, head, rising, strict=True)
        ]
        return before[:-span] + mixed, after[span:]
    tail = [cv2.convertScaleAbs(a, alpha=t) for a, t in zip(tail, rising[::-1], strict=True)]
    head = [cv2.convertScaleAbs(b, alpha=t) for b, t in zip(head, rising, strict=True)]
    return before[:-span] + tail, head + after[span:]
