"""Positions from the catalogue into sidecars or the files themselves."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from findsight.catalogue.items import load_item
from findsight.catalogue.positions import position_of
from findsight.catalogue.view import View
from findsight.core.cloud import is_in_cloud
from findsight.core.errors import FindsightError, InputError
from findsight.core.geography import Position
from findsight.core.items import Item
from findsight.core.places import Target, WriteReport
from findsight.core.reports import Skipped
from findsight.ingest.originals import local_file
from findsight.media.formats import PICTURE_SUFFIXES, RAW_SUFFIXES, suffix_of
from findsight.media.geotags.files import write_exif, write_sidecar
from findsight.media.previews import preview_of
from findsight.media.sidecars import match_sidecars
from findsight.store.folder import Store


class _Folder(NamedTuple):
    sidecars: dict[str, list[str]]
    pictures: defaultdict[str, set[str]]  # their names, by stem in lower case


def write_positions(store: Store, view: View, nodes: Sequence[int], to: Target) -> WriteReport:
    report = WriteReport()
    listed = lru_cache(maxsize=64)(list_folder)
    for node in nodes:
        item = load_item(view, node)
        try:
            if (position := position_of(item)) is None:
                raise InputError("it has no position; a guess has to be confirmed first")
            if item.path is None:
                raise InputError("a description unit has no file")
            if item.part:
                raise InputError(f"{item.kind} {item.fields[item.kind]} has no file of its own")
            require_same_picture(store, view, item)
            for path, changed in _write(item, position, to, listed):
                (report.written if changed else report.unchanged).append(path)
        except FindsightError as error:
            report.skipped.append(Skipped(Path(item.where), str(error)))
        except OSError as error:
            report.skipped.append(Skipped(Path(item.where), (error.strerror or str(error)).lower()))
    return report


def _write(
    item: Item, position: Position, to: Target, listed: Callable[[Path], _Folder]
) -> list[tuple[Path, bool]]:
    if to == "file":
        try:
            return [(item.file, write_exif(item.file, position))]
        except InputError as error:
            raise InputError(f"{error}; write a sidecar instead") from error
    return [(path, write_sidecar(path, position)) for path in sidecars_for(item, listed)]


def sidecars_for(item: Item, listed: Callable[[Path], _Folder]) -> list[Path]:
    sidecars = _sidecars_of(item, listed(item.file.parent))
    if any(path.exists() and is_in_cloud(path) for path in sidecars):
        raise InputError("its sidecar is only in the cloud; download it first")
    return sidecars


def require_same_picture(store: Store, view: View, item: Item) -> None:
    """Since the last look, another picture may have taken the name."""
    with local_file(item).open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() == item.sha256:
            return
    if preview_of(item.file) != store.previews.get(view.preview_key(item.id)):
        raise InputError("it has changed since it was indexed; run `findsight add` first")


def _sidecars_of(item: Item, folder: _Folder) -> list[Path]:
    """For each file of the item, the sidecar that it has, or else the name that others look for.

    Lightroom and Capture One expect `a.xmp` beside a RAW file; digiKam and darktable read
    `a.jpg.xmp`. The short name is never used where it would also describe another picture.
    """
    own = [path.name for path in (item.file, *item.companions) if path.parent == item.file.parent]
    is_alone = folder.pictures[item.file.stem.lower()] <= set(own)
    names = []
    for name in own:
        long, short = f"{name}.xmp", f"{Path(name).stem}.xmp"
        existing = {sidecar.lower(): sidecar for sidecar in folder.sidecars.get(name, [])}
        usable = [existing.get(long.lower()), existing.get(short.lower()) if is_alone else None]
        new = short if is_alone and suffix_of(name) in RAW_SUFFIXES else long
        names += [sidecar for sidecar in usable if sidecar] or [new]
    return [item.file.with_name(name) for name in dict.fromkeys(names)]


def list_folder(folder: Path) -> _Folder:
    names = os.listdir(folder)
    pictures = defaultdict(set)
    for name in names:
        if suffix_of(name) in PICTURE_SUFFIXES:
            pictures[Path(name).stem.lower()].add(name)
    return _Folder(match_sidecars(names), pictures)
