"""`add --cluster`: workers decode and describe, and this process writes what they return."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from findsight.cluster import steps
from findsight.cluster.connection import Cluster, connected
from findsight.cluster.spreading import Spreader
from findsight.core.errors import ClusterError
from findsight.core.models import OtherModel
from findsight.core.text import readable
from findsight.descriptors.base import Descriptor
from findsight.ingest.describing import Described, Preview
from findsight.ingest.entries import Entry, State
from findsight.ingest.job import Job
from findsight.ingest.listing import identity_at
from findsight.ingest.reading import STILL_WRITTEN, Opened, Refused
from findsight.store.database import scalar

_FILES_A_TASK = 16
_PICTURES_A_TASK = 16
_CLOCK_NANOSECONDS = 2 * 10**9  # by which two mounts of one share may differ on a file's time
_FATAL = "crashed the cluster's workers again and again"


@contextmanager
def hired(address: str, model: Path | None, paths: Sequence[str]) -> Iterator["ClusterCrew"]:
    """The workers at `address`, once they are known to see `paths`."""
    with connected(address) as cluster:
        online = steps.visible(paths)
        for worker, seen in cluster.on_each(partial(steps.visible, online)).items():
            for path in sorted(set(online).difference(seen)):
                raise ClusterError(
                    f"the worker {worker} cannot see {readable(path)}; mount it there at that path"
                )
        yield ClusterCrew(cluster, model)


class ClusterCrew:
    """An `ingest.crew.Crew`."""

    def __init__(self, cluster: Cluster, model: Path | None) -> None:
        self._spreader = Spreader(cluster)
        self._model = model
        self._loaded: set[str | OtherModel | None] = set()
        self._fatal: set[int] = set()  # pictures

    def open(
        self, job: Job, entries: Iterable[Entry], patient_fields: bool
    ) -> Generator[Opened | Refused]:
        files = (_as_file(job, entry) for entry in entries)
        work = partial(steps.open_files, patient_fields)
        with closing(self._spreader.map(job, work, files, _FILES_A_TASK)) as outcomes:
            for file, outcome in outcomes:
                yield _as_seen_here(file, outcome)

    def load(self, job: Job, model: str | OtherModel | None) -> None:
        if model not in self._loaded:
            job.say("Loading the model on the workers")
            work = partial(steps.load, steps.Setup(self._model, job.device))
            [(_, precision)] = self._spreader.map(job, work, [model], 1)
            if precision is None:
                raise ClusterError("workers die while they load the model; do they lack memory?")
            self._loaded.add(model)

    def describe(
        self, job: Job, previews: Iterable[Preview], descriptors: Sequence[Descriptor]
    ) -> Generator[Described]:
        setup, versions = steps.Setup(self._model, job.device), [d.version for d in descriptors]
        work = partial(steps.describe, setup, descriptors, versions)
        harmless = (preview for preview in previews if preview.picture not in self._fatal)
        with closing(self._spreader.map(job, work, harmless, _PICTURES_A_TASK)) as outcomes:
            for preview, described in outcomes:
                if described:
                    yield described
                else:
                    self._give_up(job, preview.picture)

    def _give_up(self, job: Job, picture: int) -> None:
        """It keeps its preview and fields, and the next run tries again."""
        self._fatal.add(picture)
        with job.store.catalogue.read() as db:
            place = db.execute(
                "SELECT path, name FROM pictures JOIN files USING (content)"
                " JOIN folders ON folders.node = folder WHERE pictures.id = ?",
                [picture],
            ).fetchone()
        name = readable(os.fsdecode(os.path.join(*place))) if place else "a picture"
        others = f" and {len(self._fatal) - 1:,} more" if len(self._fatal) > 1 else ""
        job.report.notice = f"Not described: {name}{others}, which {_FATAL}"


def _as_file(job: Job, entry: Entry) -> steps.File:
    """A worker cannot ask the library, so it is told what spares decoding a renamed file."""
    with job.store.catalogue.read() as db:
        identity = scalar(db, "SELECT identity FROM entries WHERE id = ?", [entry.id])
        known = db.execute(
            "SELECT hash, fields FROM files JOIN contents ON contents.id = content"
            " WHERE identity = ? AND fields NOT NULL LIMIT 1",
            [identity],
        )
        return steps.File(entry, identity, dict(known))


def _as_seen_here(file: steps.File, outcome: Opened | Refused | None) -> Opened | Refused:
    entry = file.entry
    if outcome is None:
        return Refused(entry, State.BLOCKED, f"it {_FATAL}")
    if isinstance(outcome, Refused):
        is_fault = outcome.state == State.BLOCKED and outcome.reason != STILL_WRITTEN
        if is_fault and os.access(entry.path, os.R_OK):
            return outcome._replace(reason=f"a worker cannot read it: {outcome.reason}")
        return outcome
    if outcome.identity == file.identity:
        return outcome
    # Inode numbers can differ between machines, and it is this one's that later walks compare.
    if (identity := identity_at(entry.path)) and _are_alike(identity, outcome.identity):
        return replace(outcome, identity=identity)
    return Refused(entry, State.BLOCKED, "a worker sees another file under this name")


def _are_alike(*identities: str) -> bool:
    (size, time), (other_size, other_time) = (map(int, i.split(":")[1:]) for i in identities)
    return size == other_size and abs(time - other_time) <= _CLOCK_NANOSECONDS
