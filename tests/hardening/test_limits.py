import json
import os
import subprocess
import sys

from tests.hardening.excesses import ANY


def test_input_past_a_limit_is_refused_by_name_within_caps_on_time_and_memory(
    scans, tmp_path, pytestconfig
):
    # Each thread would reserve address space of its own.
    one_thread = dict.fromkeys(["MALLOC_ARENA_MAX", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    done = subprocess.run(
        [sys.executable, "-m", "tests.hardening.excesses", scans.path, tmp_path],
        capture_output=True,
        text=True,
        cwd=pytestconfig.rootpath,
        env=os.environ | one_thread,
    )
    for sparse in tmp_path.glob("*.*"):
        sparse.unlink()
    assert done.returncode == 0, done.stdout[-500:] + done.stderr
    outcomes = [json.loads(line) for line in done.stdout.splitlines()]
    wrong = [
        f"{name}: {outcome} {message}"
        for name, expected, outcome, message, _ in outcomes
        if outcome == "failed" or (expected != ANY and expected not in message)
    ]
    assert outcomes
    assert not wrong, "\n".join(wrong)
