"""The time and memory of writing a large catalogue in each standard, and of reading it again.

The peer only parses the EAD file with lxml and takes each component's title.
"""

import sys
import time

from lxml import etree

from benchmarks.setting import FINDSIGHT, Result, Setting, timed
from findsight import Library
from findsight.interchange.importing.readers import head_of, reader_of
from findsight.interchange.records import every

ROWS = 10_000

_SERIES = 100  # items in each
_SUFFIXES = ("jsonl", "ead.xml", "dc.xml", "mp7.xml", "didl.xml")


def run(setting: Setting) -> Result:
    folder, table = setting.scratch / "library", setting.scratch / "catalogue.csv"
    rows = (
        f"{n},{n - n % _SERIES if n % _SERIES else ''},Shaft {n},{1850 + n % 99},ore; men,Alice\n"
        for n in range(setting.rows)
    )
    table.write_text("id,parent,title,date,tags,mine\n" + "".join(rows))
    with Library(folder) as library:
        library.import_metadata(table)
    paths = {suffix: setting.scratch / f"all.{suffix}" for suffix in _SUFFIXES}
    runs = {
        s: timed([*FINDSIGHT, "export", path, "--library", folder]) for s, path in paths.items()
    }
    reading = {}
    for suffix, path in paths.items():
        start = time.process_time()
        if (count := sum(1 for _ in every(reader_of(head_of(path)).read(path)))) != setting.rows:
            sys.exit(f"{path.name} holds {count} records")
        reading[suffix] = round(time.process_time() - start, 2)
    start = time.process_time()
    for _, component in etree.iterparse(paths["ead.xml"], tag="{*}c"):
        component.findtext("{*}did/{*}unittitle")
        component.clear()
    peer = time.process_time() - start
    return {
        "ratio": round(peer / reading["ead.xml"], 2),
        "rows": setting.rows,
        "write_seconds": {suffix: run.seconds for suffix, run in runs.items()},
        "write_peak_mb": {suffix: run.peak_mb for suffix, run in runs.items()},
        "read_seconds": reading,
        "peer_seconds": round(peer, 2),
    }
