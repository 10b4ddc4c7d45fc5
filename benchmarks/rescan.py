"""`add` again over unchanged files, against walking and stat-ing them. 0.5 is twice as long."""

import io
import statistics
import sys

from PIL import Image

from benchmarks.setting import FINDSIGHT, Result, Setting, median_runs, seconds_of, timed
from findsight import Library

ROWS = 50_000

_FILES_IN_A_FOLDER = 200
_WALK = """
import os
for folder, _, names in os.walk(root):
    for name in names:
        os.stat(os.path.join(folder, name))
"""


def run(setting: Setting) -> Result:
    root, path = setting.scratch / "input", setting.scratch / "library"
    # Copies are described once, and an unchanged file costs the same whatever it holds.
    Image.new("RGB", (64, 48), "teal").save(jpeg := io.BytesIO(), "JPEG")
    for number in range(setting.rows):
        folder = root / f"roll {number // _FILES_IN_A_FOLDER}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"IMG_{number:06}.jpg").write_bytes(jpeg.getvalue())
    add = [*FINDSIGHT, "add", root, "--library", path]
    first = timed(add)

    script = f"root = {str(root)!r}{_WALK}"
    ours, peer = median_runs(add, [sys.executable, "-c", script], repeats=11)
    with Library(path) as library:
        calls = [(seconds_of(library.add, root), seconds_of(exec, script, {})) for _ in range(11)]
    call, peer_call = map(statistics.median, zip(*calls, strict=True))
    return {
        "ratio": round(peer.seconds / ours.seconds, 2),
        "rows": setting.rows,
        "seconds": ours.seconds,
        "peer_seconds": peer.seconds,
        "ratio_within_python": round(peer_call / call, 2),
        "seconds_within_python": round(call, 3),
        "first_add_seconds": first.seconds,
    }
