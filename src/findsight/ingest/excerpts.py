"""Filling the columns of sound and motion from the originals. Stills have no rows in them."""

import os
from collections.abc import Collection, Generator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.core.errors import InputError
from findsight.core.excerpt import Excerpt
from findsight.descriptors.base import Descriptor
from findsight.descriptors.recorded import RecordedDescriptor
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.job import Job, in_batches
from findsight.ingest.originals import is_as_read
from findsight.store.disk import require_space

_SPANS = """
    SELECT picture, content, kind,
           ifnull(start, 0), ifnull(end, json_extract(fields, '$.duration[0]'))
    FROM nodes JOIN pictures ON pictures.id = picture JOIN contents ON contents.id = content
    LEFT JOIN shots ON cover = picture
    WHERE kind IN ('shot', 'audio') AND shown GROUP BY picture ORDER BY content, start
"""
_COPIES = """
    SELECT path, name, identity FROM files JOIN folders ON folders.node = folder
    WHERE content = ? AND present
"""


class _Due(NamedTuple):
    picture: int
    content: int
    start: float
    end: float
    descriptors: list[RecordedDescriptor]


_Rows = tuple[int, dict[RecordedDescriptor, NDArray[Any]]]


def describe_recordings(job: Job, descriptors: Sequence[Descriptor]) -> None:
    """What cannot be reached now leaves a notice, so that the next run tries it again."""
    due = _due(job, [d for d in descriptors if isinstance(d, RecordedDescriptor)])
    job.to_describe = max(job.to_describe, job.described) + len(due)
    left = len(due)
    with closing(_described(job, due)) as stream:
        for batch in in_batches(stream, job, most=2048, seconds=2):
            left -= len(batch)
            for descriptor in {d for _, rows in batch for d in rows}:
                made = {picture: rows[descriptor] for picture, rows in batch if descriptor in rows}
                keys, stack = np.array(list(made)), np.stack(list(made.values()))
                require_space(job.store.folder, 2 * stack.nbytes)
                with job.writing():
                    job.store.columns.append(descriptor.layout(MODEL_ID), keys, stack)
    if left:
        job.to_describe -= left
        job.report.notice = job.report.notice or (
            f"The sound or motion of {left:,} shots and sound files is not described, since their"
            " files cannot be read now. Connect their drives and run `findsight add`."
        )


def _due(job: Job, descriptors: list[RecordedDescriptor]) -> list[_Due]:
    if not descriptors:
        return []
    with job.store.catalogue.read() as db:
        spans = db.execute(_SPANS).fetchall()
    pictures = np.array([span[0] for span in spans], np.int64)
    held = {d: job.store.columns.open(d.layout(MODEL_ID)).holds(pictures) for d in descriptors}
    due = []
    for number, (picture, content, kind, start, end) in enumerate(spans):
        suited = (d for d in descriptors if kind == "shot" or d.reads == "sound")
        if lacking := [d for d in suited if not held[d][number]]:
            due.append(_Due(picture, content, start, end or 0, lacking))
    return due


def _described(job: Job, due: list[_Due]) -> Generator[_Rows]:
    for content, spans in groupby(due, lambda span: span.content):
        if path := _unchanged_copy(job, content):
            try:
                yield from _of_file(job, path, list(spans))
            except (InputError, OSError):  # its drive has gone since
                continue


def _of_file(job: Job, path: Path, spans: list[_Due]) -> Generator[_Rows]:
    wanted = [(span.start, span.end, {d.reads for d in span.descriptors}) for span in spans]
    with closing(_excerpts(path, wanted)) as excerpts:
        for excerpt, span in zip(excerpts, spans, strict=True):
            job.described += 1
            yield span.picture, {d: d.describe_excerpt(excerpt) for d in span.descriptors}


def _excerpts(
    path: Path, spans: Sequence[tuple[float, float, Collection[str]]]
) -> Generator[Excerpt]:
    from findsight.media.isolation.errors import DecoderError
    from findsight.media.video.excerpts import excerpts_of

    left = len(spans)
    try:
        for excerpt in excerpts_of(path, spans):
            left -= 1
            yield excerpt
    except DecoderError:  # which another run would only meet again
        yield from [Excerpt()] * left


def _unchanged_copy(job: Job, content: int) -> Path | None:
    with job.store.catalogue.read() as db:
        copies = db.execute(_COPIES, [content]).fetchall()
    for folder, name, identity in copies:
        path = Path(os.fsdecode(folder), os.fsdecode(name))
        if is_as_read(path, identity):
            return path
    return None
