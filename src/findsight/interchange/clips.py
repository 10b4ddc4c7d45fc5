"""Spans of recordings as files of their own: one clip, or a ZIP of many."""

import errno
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from findsight.catalogue.nodes import KINDS
from findsight.core.errors import FindsightError, InputError, LimitError, StorageError
from findsight.core.items import Item
from findsight.core.paths import PathLike
from findsight.core.text import clock, readable
from findsight.interchange.job import Job
from findsight.interchange.originals import MISSING, Names, Pipe, portable
from findsight.interchange.writing import destination, write_whole
from findsight.tasks.player import RECORDED_KINDS, Player, Span, reading
from findsight.tasks.workspace import Workspace

MAX_SECONDS = 3600

_CHUNK = 1 << 20
_SUFFIXES = (".mp4", ".m4a")


@dataclass(frozen=True)
class Clip:
    """Iterate over it, once, for the bytes of an MP4 file."""

    filename: str
    file: IO[bytes]

    def __iter__(self) -> Iterator[bytes]:
        with self.file:
            yield from iter(lambda: self.file.read(_CHUNK), b"")


def cut(workspace: Workspace, item: Item | int, start: float | None, end: float | None) -> Clip:
    item, start, end, _ = Player(workspace).span(item, start, end)
    if end - start > MAX_SECONDS:
        raise LimitError(f"a clip can last at most {MAX_SECONDS // 60} minutes")
    with reading(item) as path:
        file = _encoded(workspace.store.scratch, path, start, end)
    times = f"{clock(start)}-{clock(end)}".replace(":", ".")
    return Clip(portable(f"{path.stem[:60]} {times}{_SUFFIXES[item.kind == 'audio']}"), file)


def _encoded(folder: Path | None, recording: Path, start: float, end: float) -> IO[bytes]:
    """A temporary file in `folder`, since the system's own folder for those may be in memory."""
    from findsight.media.video.clips import clip_of

    try:
        with ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile(dir=folder))
            for chunk in clip_of(recording, start, end, folder):
                file.write(chunk)
            file.seek(0)
            on_failure.pop_all()
    except OSError as error:
        if error.errno == errno.ENOSPC:
            place = folder or tempfile.gettempdir()
            raise StorageError(f"the disk that holds {place} has no room for the clip") from error
        raise
    return file


def save(
    workspace: Workspace,
    to: PathLike,
    item: Item | int,
    start: float | None,
    end: float | None,
    *,
    overwrite: bool,
) -> Path:
    path = destination(workspace.store, to, _SUFFIXES, overwrite=overwrite)
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"a clip is an MP4 file; end its name in {' or '.join(_SUFFIXES)}")
    write_whole(path, cut(workspace, item, start, end))
    return path


def count_recorded(job: Job) -> int:
    """How many of the job's items have a time. A job with none is refused."""
    with job.workspace.catalogue.view() as view:
        kinds = [KINDS[view.table.kind[node]] for node in job.nodes.tolist() if view.sees(node)]
    if not (count := sum(kind in RECORDED_KINDS for kind in kinds)):
        raise InputError("this format is for shots, videos and sound files, and there are none")
    return count


def check_clips(job: Job) -> None:
    count_recorded(job)


def spans_of(job: Job) -> Iterator[Span]:
    """Stills are noted in the report and passed over."""
    player = Player(job.workspace)
    for item in (item for items in job.batches(50) for item in items):
        try:
            yield player.span(item)
        except FindsightError as error:
            job.skip(item, str(error))


def write_clips(job: Job) -> Iterator[bytes]:
    pipe: Any = Pipe()
    names = Names()
    with zipfile.ZipFile(pipe, "w") as archive:
        for item, start, end, _ in spans_of(job):
            try:
                clip = cut(job.workspace, item, start, end)
            except FindsightError as error:
                job.skip(item, str(error))
                continue
            [name] = names.for_files([Path(clip.filename)])
            with archive.open(name, "w", force_zip64=True) as entry:
                for chunk in clip:
                    entry.write(chunk)
                    yield pipe.take()
            job.report.exported += 1
        if job.report.skipped:
            lines = (f"{path}: {reason}\r\n" for path, reason in job.report.skipped)
            archive.writestr(MISSING, readable("".join(lines)))
    yield pipe.take()
