"""How often a marked span is found again once its transcription has been corrected.

A page is twenty captions, which repeat many words. A word or two are marked in a copy with
misread characters, and looked for in the clean text under a new heading. The peer takes the exact
quote nearest to its old offset.
"""

import re

import numpy as np

from benchmarks.setting import Result, Setting
from findsight.catalogue.comments.anchoring import Anchor, locate, occurrences

ROWS = 1_000

_HEADING = "Checked against the original.\n"
_LETTERS = list("abcdefghijklmnopqrstuvwxyz")


def run(setting: Setting) -> Result:
    captions = [text for own in setting.captions(1000).values() for text in own]
    random = np.random.default_rng(0)
    shares = {
        f"{rate:.0%} misread": np.mean(
            [_trial(captions, rate, random) for _ in range(setting.rows)], axis=0
        ).round(3)
        for rate in (0.02, 0.1)
    }
    right, _, _, peer = np.mean([*shares.values()], axis=0)
    columns = ("right", "elsewhere", "moved when deleted", "peer right")
    return {
        "ratio": round(float(right / peer), 2),
        "rows": setting.rows,
        **{rate: dict(zip(columns, row.tolist(), strict=True)) for rate, row in shares.items()},
    }


def _trial(captions: list[str], rate: float, random: np.random.Generator) -> list[bool]:
    lines = [captions[n] for n in random.integers(len(captions), size=20)]
    clean = "\n".join(lines)
    spans = [match.span() for match in re.finditer(r"\b\w{4,}( \w{4,})?", clean)]
    start, end = spans[random.integers(len(spans))]
    misread = [_misread(c, random) if random.random() < rate else c for c in clean]
    old, first = "".join(misread), len("".join(misread[:start]))
    anchor = Anchor.at(old, first, max(first + 1, len("".join(misread[:end]))))

    new, truth = _HEADING + clean, (start + len(_HEADING), end + len(_HEADING))
    found = locate(new, anchor)
    is_elsewhere = found is not None and (found[1] <= truth[0] or found[0] >= truth[1])
    line = clean.count("\n", 0, start)
    without = "\n".join(lines[:line] + lines[line + 1 :])
    exact = min(occurrences(new, anchor.quote), key=lambda at: abs(at - first), default=-1)
    is_peer_right = (exact, exact + len(anchor.quote)) == truth
    return [found == truth, is_elsewhere, locate(without, anchor) is not None, is_peer_right]


def _misread(letter: str, random: np.random.Generator) -> str:
    """Left out, taken for another, or followed by a stray one."""
    other = str(random.choice(_LETTERS))
    return ("", other, letter + other)[random.integers(3)]
