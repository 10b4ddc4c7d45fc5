"""The first listing after a commit, for a guest and a restricted editor, against the owner's.

Each commit makes a viewer's mask anew, so this is what they pay while indexing runs.
"""

import statistics
import time
from contextlib import closing

from benchmarks.setting import Result, Setting
from findsight import Library
from findsight.store.folder import Store

ROWS = 1_000_000

_FOLDER_SIZE = 100
_RESTRICTED = 50  # folders
_REPEATS = 9


def run(setting: Setting) -> Result:
    path, folders = setting.scratch / "library", max(setting.rows // _FOLDER_SIZE, 2 * _RESTRICTED)
    with closing(Store(path)) as store, Library(path) as library:
        _fill(store, folders)
        library.accounts.add("archivist", None, role="archivist")
        library.accounts.add("editor", None)
        library.access.publish(1)
        for folder in range(2, 2 + _RESTRICTED):
            library.access.restrict(folder)

        def listing(viewer: Library, *, after_commit: bool) -> float:
            if after_commit:
                with store.catalogue.write() as db:
                    db.execute("UPDATE nodes SET shown = shown WHERE id = ?", [folders + 2])
            start = time.process_time()
            total = viewer.search().total
            assert total == _FOLDER_SIZE * (folders - _RESTRICTED * (viewer is not library))
            return 1000 * (time.process_time() - start)

        viewers = {
            "peer": library,
            "editor": library.seen_by("editor"),
            "guest": library.seen_by(None),
        }
        ms = {
            f"{name}{suffix}_ms": round(
                statistics.median(listing(viewer, after_commit=fresh) for _ in range(_REPEATS)), 1
            )
            for name, viewer in viewers.items()
            for suffix, fresh in (("", True), ("_at_rest", False))
        }
    return {"ratio": round(ms["peer_ms"] / ms["guest_ms"], 2), "rows": folders * _FOLDER_SIZE, **ms}


def _fill(store: Store, folders: int) -> None:
    """Node 1 holds the folders, which come next. Their pictures need no files to be listed."""
    with store.catalogue.write() as db:
        db.execute("INSERT INTO nodes (kind) VALUES ('folder')")
        db.executemany("INSERT INTO nodes (kind, parent) VALUES ('folder', 1)", [()] * folders)
        db.execute("INSERT INTO folders (node, path) SELECT id, CAST('/' || id AS BLOB) FROM nodes")
        parents = ([2 + number // _FOLDER_SIZE] for number in range(folders * _FOLDER_SIZE))
        db.executemany("INSERT INTO nodes (kind, parent) VALUES ('picture', ?)", parents)
