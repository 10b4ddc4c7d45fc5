"""Libraries far larger than there is time to index, made from descriptor rows alone."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID
from findsight.store.folder import Store


def write_library(folder: Path, columns: Mapping[str, np.ndarray]) -> None:
    """Item n, counted from 1, has the nth row of each descriptor's column, and the width n."""
    [count] = {len(rows) for rows in columns.values()}
    numbers = f"WITH n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {count})"
    root = count + 1
    with closing(Store(folder)) as store:
        with store.catalogue.write() as db:
            db.execute("INSERT INTO nodes (id, kind) VALUES (?, 'folder')", [root])
            db.execute("INSERT INTO folders (node, path) VALUES (?, ?)", [root, b"synthetic"])
            for table, values in (
                ("contents", "id, randomblob(32), NULL, '{}'"),
                ("pictures", "id, id, 0, 1, 1"),
                ("nodes", f"id, 'picture', {root}, NULL, id, 1, 0"),
                ("files", f"id, {root}, CAST(id AS BLOB), id, id, '', 1, NULL"),
                ("fields", "NULL, id, 'width', 1, 1, id, NULL, id, id"),
            ):
                db.execute(f"{numbers} INSERT INTO {table} SELECT {values} FROM n")
        for name, rows in columns.items():
            layout = descriptor_named(name).layout(MODEL_ID)
            store.columns.append(layout, np.arange(1, root), rows)
