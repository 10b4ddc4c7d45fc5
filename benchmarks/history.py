"""What the history costs: an import with it and without, undoing that, bulk edits and backups.

The peer is the same import with nothing recorded, so the ratio is below 1. Times are of the CPU.
"""

import csv
import time
from contextlib import contextmanager
from unittest.mock import patch

from benchmarks.setting import Result, Setting
from findsight import Library
from findsight.catalogue.history.recording import Changing

ROWS = 100_000

_COLUMNS = ["title", "caption", "creator", "place", "credit", "rights", "medium", "note", "box"]


@contextmanager
def _unrecorded(db, summary, _author):
    yield Changing(db, 0, summary)


def run(setting: Setting) -> Result:
    table, seconds = setting.scratch / "catalogue.csv", {}
    with table.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["identifier", "date", "tag", *_COLUMNS])
        for row in range(setting.rows):
            texts = [f"{name} number {row % 7 ** (n + 1)}" for n, name in enumerate(_COLUMNS)]
            writer.writerow([f"MS-{row:07}", 1850 + row % 150, f"subject {row % 500}", *texts])

    def measure(name, step):
        start = time.process_time()
        result = step()
        seconds[name] = round(time.process_time() - start, 3)
        return result

    with (
        Library(setting.scratch / "peer") as library,
        patch("findsight.tasks.workspace.recording", _unrecorded),
    ):
        library.import_metadata(table, dry_run=True)  # so that neither side pays for the imports
        measure("import_unrecorded", lambda: library.import_metadata(table))
    with Library(setting.scratch / "library") as library:
        measure("import", lambda: library.import_metadata(table))
        [imported] = measure("list", library.history.list)
        [unit] = library.search(where="kind:unit", k=1)
        measure("edit_one", lambda: library.edit(unit.id, {"title": "Harbour"}))
        measure("history_of_one", lambda: library.history.list(unit))
        library.history.undo()
        measure("edit_all", lambda: library.edit_many(where="kind:unit", add={"tag": "checked"}))
        measure("undo_edit_all", library.history.undo)
        measure("snapshot", lambda: library.snapshots.take("daily"))
        backup = measure("backup", lambda: library.backup(setting.scratch / "backup.zip"))
        measure("restore", lambda: library.restore(backup.path))
        measure("undo_import", lambda: library.history.undo(imported))
        left = library.search(where="kind:unit", k=1).total
    return {
        "ratio": round(seconds["import_unrecorded"] / seconds["import"], 2),
        "rows": setting.rows,
        "seconds": seconds,
        "backup_mb": round(backup.size / 1e6, 1),
        "left_after_undo": left,
    }
