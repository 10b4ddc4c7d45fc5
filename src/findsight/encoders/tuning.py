"""The first-run check of whether narrower arithmetic is both accurate and faster here."""

import time
from collections.abc import Sequence

import numpy as np
from PIL import Image

from findsight.encoders.runtime import CompiledModel, Inputs, Request

# Sound kernels score about 0.99 on the probes.
_MINIMUM_COSINE = 0.97
# Narrower numbers give up a little accuracy, so a draw goes to float32.
_MINIMUM_SPEED_UP = 1.1
_CLEAR_SPEED_UP = 1.5  # which ends the check after two turns


def probe_pictures(count: int = 4, side: int = 224) -> list[Image.Image]:
    """Clouds of colour with detail at every scale, like a photo's. Always the same ones."""
    random = np.random.default_rng(0)

    def noise(cells: int) -> np.ndarray:
        coarse = Image.fromarray(random.integers(0, 256, (cells, cells, 3), np.uint8))
        return np.asarray(coarse.resize((side, side), Image.Resampling.BICUBIC))

    scales = np.array([2, 4, 8, 16, 32, 64])
    clouds = (np.average([noise(n) for n in scales], 0, 1 / scales) for _ in range(count))
    return [Image.fromarray(cloud.astype(np.uint8)) for cloud in clouds]


def is_better(candidate: CompiledModel, reference: CompiledModel, inputs: Sequence[Inputs]) -> bool:
    """Whether `candidate` gives nearly the same first output as `reference`, in less time.

    The two take turns and each is judged by its best run, so other load does not decide.
    """
    requests = candidate.create_infer_request(), reference.create_infer_request()
    best = np.full(2, np.inf)
    for turn, probe in enumerate(inputs, start=1):
        (ours, theirs), seconds = zip(*(_run(request, probe) for request in requests), strict=True)
        cosine = np.vdot(ours, theirs) / (np.linalg.norm(ours) * np.linalg.norm(theirs))
        if not cosine >= _MINIMUM_COSINE:  # Written so that NaN fails.
            return False
        best = np.minimum(best, seconds)
        if turn >= 2 and best[0] * _CLEAR_SPEED_UP < best[1]:
            break
    return bool(best[0] * _MINIMUM_SPEED_UP < best[1])


def _run(request: Request, probe: Inputs) -> tuple[np.ndarray, float]:
    wall, processor = time.perf_counter(), time.process_time()
    output = request.infer(probe)[0]
    # Other processes inflate the wall time, and our own other threads the processor time.
    return output, min(time.perf_counter() - wall, time.process_time() - processor)
