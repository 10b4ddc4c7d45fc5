"""Importing files, folders of them, and uploads."""

import gc
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from findsight.catalogue.file_names import FileNames
from findsight.core.errors import FindsightError, InputError
from findsight.core.imports import ImportOptions, ImportReport
from findsight.core.paths import PathLike, checked
from findsight.core.reports import Skipped
from findsight.core.text import readable
from findsight.interchange.importing.batch import Batch
from findsight.interchange.importing.engine import file_names, import_batches
from findsight.interchange.importing.readers import SUFFIXES, head_of, reader_of
from findsight.interchange.importing.spreadsheets import read_table
from findsight.interchange.standards.recognising import is_export
from findsight.tasks.workspace import Workspace

_UNPORTABLE = re.compile(r'[\0-\x1f<>:"|?*]|^(con|prn|aux|nul|com\d|lpt\d)\b', re.IGNORECASE)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The collector would search the millions of new lists for cycles again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def import_files(
    workspace: Workspace, sources: Sequence[PathLike], options: ImportOptions
) -> ImportReport:
    """A named file that cannot be read stops the import. One inside a folder is only reported."""
    skipped, batches = [], []
    paths = [pair for source in sources for pair in _files_at(source)]
    if options.name and len(paths) > 1:
        raise InputError("a name can be given to only one catalogue at a time")
    with file_names(workspace, options) as (_, files):
        for path, is_named in paths:
            batch = Batch(readable(path.name), readable(os.path.realpath(path)))
            try:
                if is_named or path.suffix.lower() in SUFFIXES or reader_of(head_of(path)):
                    batches.append(_read(batch, path, files, options))
            except FindsightError as error:
                if is_named:
                    raise
                skipped.append(Skipped(path, str(error)))
    if not batches:
        cause = f": {skipped[0].reason}" if skipped else ""
        raise InputError(f"found no catalogue that can be imported{cause}")
    report = import_batches(workspace, batches, options)
    report.skipped = skipped
    return report


@_without_collecting()
def import_upload(
    workspace: Workspace, content: bytes, file_name: str, options: ImportOptions
) -> ImportReport:
    """Import a file that is given as bytes. Its name only serves to know it again."""
    name = _UNPORTABLE.sub("_", re.split(r"[/\\]", readable(file_name))[-1]).strip(". ")
    name = name.encode()[-200:].decode(errors="ignore") or "catalogue"
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, name)).write_bytes(content)  # a sidecar's name tells its picture
        with file_names(workspace, options) as (_, files):
            batch = _read(Batch(name, None), path, files, options)
        return import_batches(workspace, [batch], options)


def _files_at(source: PathLike) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named itself."""
    if not (path := Path(checked(source))).is_dir():
        yield path, True
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        found = (Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from ((file, False) for file in found if file.is_file())


def _read(batch: Batch, path: Path, files: FileNames, options: ImportOptions) -> Batch:
    if reader := reader_of(head := head_of(path)):
        batch.records, batch.is_export = list(reader.read(path)), is_export(head)
    else:
        read_table(batch, path, files, options)
    return batch
