"""The peak memory of `findsight add` for a collection, and for one a tenth of its size."""

from itertools import cycle

from benchmarks.add import peer_index
from benchmarks.setting import FINDSIGHT, Result, Setting, timed

ROWS = 5000


def run(setting: Setting) -> Result:
    peaks = []
    for rows in (setting.rows, setting.rows // 10):
        folder = setting.scratch / f"{rows} photos"
        folder.mkdir()
        # Bytes after the end of a JPEG make each copy a picture of its own.
        for number, photo in zip(range(rows), cycle(setting.captions())):
            (folder / f"{number}.jpg").write_bytes(photo.read_bytes() + b"%d" % number)
        library = setting.scratch / f"library of {rows}"
        peaks.append(timed([*FINDSIGHT, "add", folder, "--library", library]).peak_mb)
    peer, _ = peer_index(setting, folder)
    return {
        "ratio": round(peer.peak_mb / peaks[0], 2),
        "rows": setting.rows,
        "peak_mb": peaks[0],
        "peak_mb_at_a_tenth": peaks[1],
        "peer_peak_mb_at_a_tenth": peer.peak_mb,
    }
