"""Libraries far larger than there is time to index, made from descriptor rows alone."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from findsight.catalogue.view import Catalogue
from findsight.descriptors import layout_grid
from findsight.descriptors.base import Descriptor, LinearDescriptor
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID
from findsight.search.coverage import open_columns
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
                ("nodes", f"id, 'picture', {root}, NULL, id, 1, 0, NULL"),
                ("files", f"id, {root}, CAST(id AS BLOB), id, id, '', 1, NULL"),
                ("fields", "NULL, id, 'width', 1, 1, id, NULL, id, id"),
            ):
                db.execute(f"{numbers} INSERT INTO {table} SELECT {values} FROM n")
        for name, rows in columns.items():
            layout = descriptor_named(name).layout(MODEL_ID)
            store.columns.append(layout, np.arange(1, root), rows)


def write_catalogue_only(folder: Path, count: int) -> None:
    """Like `write_library`, with the least that can stand for descriptors."""
    small = descriptor_named("colour_layout")
    write_library(folder, {small.name: np.zeros((count, *small.shape), small.dtype)})


def collages(library: Path, count: int, *, held_out: int = 0) -> dict[str, np.ndarray]:
    """Columns that start with the photos of `library`, and go on with pairs of them, joined.

    The first `held_out` photos are in no pair, so that nothing else is half the same as they are.
    """
    with closing(Store(library)) as store, Catalogue(store.catalogue).view() as view:
        pictures = np.unique(view.table.picture)[1:]
        first, second = np.random.default_rng(0).choice(pictures[held_out:], (2, count))
        first[: len(pictures)] = second[: len(pictures)] = pictures[:count]
        return {
            descriptor.name: joined(descriptor, column.rows(first), column.rows(second))
            for descriptor, column in open_columns(store, view).items()
            if len(column)
        }


def joined(descriptor: Descriptor, top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """The rows of pictures that have the top half of one photo and the bottom half of another."""
    if isinstance(descriptor, LinearDescriptor):
        both = top.astype(np.float32) + bottom
        both *= (np.linalg.norm(top, axis=1) / np.linalg.norm(both, axis=1))[:, None]
        return both.astype(top.dtype)
    if descriptor.name == "layout":
        upper, lower = (rows.view(layout_grid.ROW)[:, 0] for rows in (top, bottom))
        upper["hubness"] = (upper["hubness"] + lower["hubness"]) / 2
        for part in ("figure", "fine"):
            upper[part] = _halves(upper[part], lower[part])
        coarse = (g["coarse"].reshape(len(g), layout_grid.COARSE_WORDS, -1) for g in (upper, lower))
        upper["coarse"] = _halves(*coarse).reshape(upper["coarse"].shape)
        return top
    if descriptor.name == "patches":
        return _joined_patches(top, bottom, descriptor.compact_size)
    return _halves(top, bottom) if descriptor.name == "colour_grid" else top // 2 + bottom // 2


def _joined_patches(top: np.ndarray, bottom: np.ndarray, compact_size: int) -> np.ndarray:
    """A row is two sets of ten windows, then the patches, in codes of four words."""
    upper, lower = (
        rows[:, : 2 * compact_size].view("<u8").reshape(-1, 2, 10, 4) for rows in (top, bottom)
    )
    upper[:, :, 7:] = lower[:, :, 7:]
    spanning = [0, 4, 5, 6]  # the whole picture and the middle windows take half the bits of each
    upper[:, :, spanning] = _halves(upper[:, :, spanning], lower[:, :, spanning])
    upper, lower = (rows[:, 2 * compact_size :].reshape(len(top), 4, -1) for rows in (top, bottom))
    upper[:] = _halves(upper, lower)
    return top


def _halves(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    half = top.shape[-1] // 2
    return np.concatenate([top[..., :half], bottom[..., half:]], axis=-1)
