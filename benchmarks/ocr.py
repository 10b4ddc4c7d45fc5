"""Reading synthetic scans, against RapidOCR's own pipeline on the same models."""

import time
from collections import Counter
from collections.abc import Callable
from itertools import chain
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.setting import Result, Setting
from findsight.annotators.base import Still
from findsight.annotators.ocr import Ocr
from findsight.core.text import fold

ROWS = 12

_PAGE = 1240, 1754  # A4 at 150 dpi
_LINES = 20


def run(setting: Setting) -> Result:
    from rapidocr import RapidOCR  # once `setting` has switched ONNX Runtime's telemetry off

    ours, peer = Ocr(None, print), RapidOCR(params={"Global.log_level": "error"})
    sentences = [text[:80] for text in chain(*setting.captions().values())]
    rng = np.random.default_rng(0)
    pages = {
        setting.scratch / f"{n}.jpg": rng.choice(sentences, _LINES) for n in range(setting.rows)
    }
    for path, lines in pages.items():
        _scan(lines, rng).save(path, quality=70)

    def measure(read: Callable[[Path], list[str]]) -> tuple[float, float]:
        read(next(iter(pages)))
        start = time.perf_counter()
        words = [_words(read(path)) for path in pages]
        seconds, truths = time.perf_counter() - start, list(map(_words, pages.values()))
        right = sum((a & b).total() for a, b in zip(words, truths, strict=True))
        return len(pages) / seconds, right / sum(truth.total() for truth in truths)

    rate, recall = measure(
        lambda path: [line.text for line in ours.of_still(Still(path, "jpeg", _PAGE, 0, None))]
    )
    peer_rate, peer_recall = measure(lambda path: list(peer(path).txts or ()))
    return {
        "ratio": round(rate / peer_rate, 2),
        "rows": len(pages),
        "pages_per_second": round(rate, 2),
        "peer_pages_per_second": round(peer_rate, 2),
        "recall": round(recall, 3),
        "peer_recall": round(peer_recall, 3),
    }


def _scan(lines: np.ndarray, rng: np.random.Generator) -> Image.Image:
    """Print of 8 to 12 points, askew, blurred and grainy."""
    page, font = Image.new("L", _PAGE, 225), ImageFont.load_default(int(rng.integers(17, 26)))
    ImageDraw.Draw(page).multiline_text((110, 150), "\n".join(lines), 40, font, spacing=10)
    page = page.rotate(rng.uniform(-2, 2), Image.Resampling.BICUBIC, fillcolor=225)
    grainy = np.asarray(page.filter(ImageFilter.GaussianBlur(0.7))) + rng.normal(0, 8, _PAGE[::-1])
    return Image.fromarray(grainy.clip(0, 255).astype(np.uint8))


def _words(lines: list[str]) -> Counter[str]:
    return Counter(fold(" ".join(lines)).split())
