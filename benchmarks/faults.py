"""Kills, full disks and vanishing drives at seeded points: a longer run of the trials in the tests.

`--rows` counts the kills, and there are a quarter as many of each other fault. A tenth as many
again run with real decoder processes. There is no peer, so `ratio` is the share that passed.
"""

import json
import sys
from collections import Counter

from benchmarks.setting import Result, Setting, timed

ROWS = 400

_COMMAND = [sys.executable, "-m", "tests.faults.trials"]


def run(setting: Setting) -> Result:
    outcomes, failures, seconds = Counter(), [], 0.0
    for seed, (kills, decoders) in enumerate(
        [(setting.rows, "inline"), (setting.rows // 10, "isolated")], 1
    ):
        folder = setting.scratch / decoders
        done = timed([*_COMMAND, folder, seed, kills, kills // 4, kills // 4, decoders])
        result, seconds = json.loads(done.output), seconds + done.seconds
        failures += result["failures"]
        for fault, tally in result["outcomes"].items():
            outcomes.update({f"{fault}: {outcome}": count for outcome, count in tally.items()})
    trials = sum(outcomes.values())
    return {
        "ratio": round(1 - len(failures) / trials, 4),
        "rows": trials,
        "seconds": round(seconds),
        "outcomes": [f"{key} {count}" for key, count in sorted(outcomes.items())],
        "failures": failures,
    }
