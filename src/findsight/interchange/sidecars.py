"""Each file's description as an XMP sidecar: in a ZIP, in a folder, or beside the original."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache, partial
from itertools import takewhile
from pathlib import Path, PurePath
from typing import Any

from findsight.catalogue.items import fields_of, load_items
from findsight.catalogue.values import Source
from findsight.core.errors import FindsightError, InputError
from findsight.core.fields import Fields
from findsight.core.items import Item
from findsight.core.progress import Progress
from findsight.core.reports import Skipped
from findsight.interchange.job import Job
from findsight.interchange.originals import Pipe, portable
from findsight.interchange.outlining import count_gone, described, files_among
from findsight.interchange.writing import is_among_originals
from findsight.media.formats import RAW_SUFFIXES, suffix_of
from findsight.media.geotags.files import describe_in_sidecar
from findsight.media.geotags.xmp import EMPTY
from findsight.media.metadata.xmp_writing import with_fields
from findsight.tasks.places.writing import list_folder, require_same_picture, sidecars_for

_BATCH = 500
_EXIF = ("camera", "lens", "iso", "aperture", "exposure", "focal_length", "utc_offset", "altitude")
_FOLDERS = """
    SELECT DISTINCT path FROM files JOIN folders ON folders.node = folder
    WHERE files.node IN (SELECT value FROM json_each(?))
"""


def write_zip(job: Job) -> Iterator[bytes]:
    pipe: Any = Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED) as archive:
        for _, name, fields in _named(job):
            archive.writestr(name, with_fields(EMPTY, fields))
            job.report.exported += 1
            yield pipe.take()
    yield pipe.take()


def write_folder(job: Job, folder: Path, *, overwrite: bool) -> None:
    is_guarded = cache(partial(is_among_originals, job.workspace.store))
    for item, name, fields in _named(job):
        with _reporting(job, item):
            if is_guarded((folder / name).parent):
                raise InputError(f"{name} would lie among the originals")
            if os.path.lexists(path := folder / name) and not overwrite:
                raise InputError(f"{name} exists; ask to overwrite it")
            path.parent.mkdir(parents=True, exist_ok=True)
            describe_in_sidecar(path, fields)
            job.report.exported += 1


def write_beside_originals(job: Job) -> None:
    """Only what people entered or imported, since the files may say something newer by now."""
    folders = lru_cache(maxsize=64)(list_folder)
    for item, fields in _descriptions(job, entered_only=True):
        with _reporting(job, item):
            with job.workspace.catalogue.view() as view:
                require_same_picture(job.workspace.store, view, item)
            for path in sidecars_for(item, folders):
                job.report.exported += describe_in_sidecar(path, fields)


@contextmanager
def _reporting(job: Job, item: Item) -> Iterator[None]:
    try:
        yield
    except FindsightError as error:
        job.report.skipped.append(Skipped(item.file, str(error)))
    except OSError as error:
        job.report.skipped.append(Skipped(item.file, (error.strerror or str(error)).lower()))


def _named(job: Job) -> Iterator[tuple[Item, str, Fields]]:
    """Laid out as the originals are, below the folder that they all share."""
    with job.workspace.catalogue.view() as view:
        rows = view.db.execute(_FOLDERS, [str(files_among(view, job.nodes).tolist())])
        folders = [PurePath(os.fsdecode(path)).parts for (path,) in rows]
    steps = zip(*folders, strict=False)
    shared, taken = len(list(takewhile(lambda names: len(set(names)) == 1, steps))), set()
    for item, fields in _descriptions(job):
        for path in (item.file, *(raw for raw in item.companions if raw.stem == item.file.stem)):
            stem = path.stem if suffix_of(path.name) in RAW_SUFFIXES else path.name
            name = "/".join(map(portable, [*item.file.parent.parts[shared:], f"{stem}.xmp"]))
            if name.casefold() in taken:
                job.report.skipped.append(Skipped(path, f"another file's sidecar is called {name}"))
            else:
                taken.add(name.casefold())
                yield item, name, fields


def _descriptions(job: Job, *, entered_only: bool = False) -> Iterator[tuple[Item, Fields]]:
    with job.workspace.catalogue.view() as view:
        files = files_among(view, job.nodes)
        job.report.gone = count_gone(view, job.nodes)
    for start in range(0, len(files), _BATCH):
        with job.workspace.catalogue.view() as view:
            nodes = list(filter(view.sees, files[start : start + _BATCH].tolist()))
            items, said = load_items(view, nodes), fields_of(view, nodes)
        for item in items:
            chosen = {
                name: given
                for name, given in said[item.id].items()
                if given.source > Source.FILE or not (entered_only or name in _EXIF)
            }
            if (fields := described(chosen)) or not entered_only:
                yield item, fields
        if job.progress:
            job.progress(Progress(min(start + _BATCH, len(files)), len(files)))
