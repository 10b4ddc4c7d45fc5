"""A CSV as someone would script it without `export`. Usage: paged_csv.py LIBRARY FILE"""

import csv
import sys

from findsight import Library

PAGE = 10_000

with Library(sys.argv[1]) as library, open(sys.argv[2], "w", encoding="utf-8", newline="") as file:
    writer = csv.DictWriter(file, ["id", "path", *library.fields(), "sha256"])
    writer.writeheader()
    for offset in range(0, library.search(k=0).total, PAGE):
        for hit in library.search(k=PAGE, offset=offset):
            writer.writerow({"id": hit.id, "path": hit.path, **hit.fields, "sha256": hit.sha256})
