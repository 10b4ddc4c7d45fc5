"""Every kind of request in a library of a million items, and in one of a tenth of that.

There is no peer. `ratio` is the memory allowed over the most that was resident, and `growth` is how
many times as long the larger library takes. Times are of a first call, and the median of later ones
with other arguments. MILLION_STEPS, a regular expression, picks steps by name.
"""

import json
import subprocess
import sys

from benchmarks.large_library import large_library
from benchmarks.setting import Result, Setting, note

ROWS = 1_000_000

_ALLOWED_MB = 4000
_TOO_SHORT_MS = 1  # to tell its growth from noise


def run(setting: Setting) -> Result:
    measured = []
    for rows in (setting.rows // 10, setting.rows):
        folder = large_library(setting, rows)
        note(f"Asking the library of {rows:,}")
        # A process of its own, so that its memory is that of the library alone.
        command = [sys.executable, "-m", "benchmarks.million_steps", folder, rows, setting.data]
        measured.append(json.loads(subprocess.check_output(list(map(str, command)))))
    small, large = measured
    growth = {
        name: round(large[name]["ms"] / max(small[name]["ms"], _TOO_SHORT_MS), 1) for name in large
    }
    peaks = [max(step["peak_mb"] for step in steps.values()) for steps in measured]
    return {
        "ratio": round(_ALLOWED_MB / peaks[1], 2),
        "rows": setting.rows,
        "peak_mb": peaks[1],
        "peak_mb_at_a_tenth": peaks[0],
        "most_growth": max(growth.values()),
        "over_tenfold": [name for name, times in growth.items() if times > 10],
        "steps": [
            {"step": name, "growth": growth[name]}
            | {figure: [small[name][figure], value] for figure, value in figures.items()}
            for name, figures in large.items()
        ],
    }
