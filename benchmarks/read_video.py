"""Usage: read_video.py VIDEO LIBRARY. Reads a video as `add` does, with no model to describe it.

It prints the start of each shot after the first, as JSON.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from findsight.ingest.footage import read_footage
from findsight.store.folder import Store

if __name__ == "__main__":
    with closing(Store(sys.argv[2])) as store:
        footage = read_footage(store, Path(sys.argv[1]), b"reel", lambda *_: None)
    print(json.dumps([shot.start for shot, _ in footage.shots[1:]]))
