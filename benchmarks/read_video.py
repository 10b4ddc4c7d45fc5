"""Usage: read_video.py VIDEO [LIBRARY]. Prints the start of each shot after the first, as JSON.

With a library, it also stores the previews of the keyframes, as `add` does before describing them.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from findsight.media.video.recording import Recording
from findsight.media.video.shots import Shot, find_shots


def shots_of(video: str, library: str | None = None) -> list[Shot]:
    if library is None:
        with Recording(Path(video), skim=True) as recording:
            return [found for found in find_shots(recording.frames()) if isinstance(found, Shot)]
    from findsight.ingest.footage import read_footage
    from findsight.store.folder import Store

    with closing(Store(library)) as store:
        footage = read_footage(store, Path(video), b"reel", lambda *_: None)
    return [shot for shot, _ in footage.shots]


if __name__ == "__main__":
    print(json.dumps([shot.start for shot in shots_of(*sys.argv[1:])[1:]]))
