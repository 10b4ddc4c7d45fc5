"""From what a user names to the pictures that are to be labelled."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View
from findsight.core.errors import InputError, NotFoundError
from findsight.core.paths import IN_SUBTREE, PathLike, checked, subtree
from findsight.ingest.clutter import is_clutter_file, is_clutter_folder
from findsight.ingest.scope import locate
from findsight.media.formats import PICTURE_SUFFIXES, suffix_of
from findsight.search.probes import in_library

_FILES = "SELECT files.node FROM files JOIN folders ON folders.node = folder WHERE present AND "


def one_picture(view: View, source: Any) -> Any:
    """A node where the library has that very file or item, so that it can be kept from voting."""
    if isinstance(source := in_library(view, source), int):
        view.picture_of(source)
    if not isinstance(source, str | os.PathLike):
        return source
    if os.path.isdir(path := checked(source)):
        raise InputError(f"{path!r} is a folder; `library.labels.suggest` labels all that it holds")
    nodes = _indexed(view, path)
    return int(nodes[0]) if len(nodes) else Path(path)


def chosen(view: View, paths: Sequence[PathLike], where: str | None) -> tuple[Mask, list[Path]]:
    """The nodes in `paths` that pass `where`, and the files of those that the library lacks."""
    mask = filter_mask(view, where) & (view.table.picture > 0)
    inside, files = np.zeros_like(mask), list[Path]()
    for path in map(checked, paths):
        if len(nodes := _indexed(view, path)):
            inside[nodes] = True
        elif not os.path.exists(path):
            raise NotFoundError(f"no such file or folder: {path!r}")
        elif where:
            raise InputError(f"{path!r} is not in the library, so it cannot be filtered")
        else:
            files += _picture_files(path) if os.path.isdir(path) else [Path(path)]
    return mask & inside if paths else mask, files


def _indexed(view: View, path: PathLike) -> Ids:
    """The pictures and pages in a file, or at any depth in a folder."""
    place = locate(view.db, path)
    files = view.ids(_FILES + IN_SUBTREE, subtree(place))
    if not len(files):
        files = view.ids(
            _FILES + "path = ? AND name = ?", [*map(os.fsencode, os.path.split(place))]
        )
    nodes = view.with_heirs(files)[0]
    return np.sort(nodes[view.visible[nodes] & view.table.leaves[nodes]])


def _picture_files(top: str) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(one for one in inner if not is_clutter_folder(os.path.join(folder, one)))
        for name in sorted(names):
            if suffix_of(name) in PICTURE_SUFFIXES and not is_clutter_file(name):
                yield Path(folder, name)
