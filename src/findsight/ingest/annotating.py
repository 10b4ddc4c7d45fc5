"""Running the annotators over the files that are new or changed, or that they have never seen."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from math import inf
from pathlib import Path

from findsight.annotators.base import Annotator, Reel, Still
from findsight.annotators.registry import ANNOTATORS, switched_on
from findsight.catalogue.nodes import revision_of
from findsight.core.annotations import Annotation
from findsight.core.cloud import is_in_cloud
from findsight.core.errors import InputError, ModelError, NotFoundError
from findsight.core.progress import Progress
from findsight.core.text import readable
from findsight.ingest.job import Job, in_batches
from findsight.ingest.originals import is_as_read
from findsight.store.database import Database, get_setting, scalar, set_setting
from findsight.store.disk import require_space

Write = Callable[[sqlite3.Connection], None]

_BATCH = 256
_PARENT_KINDS = {"page": "document", "shot": "video"}
_FILES = """
    SELECT revision, id FROM nodes JOIN files ON node = id
    WHERE present AND picture NOT NULL AND kind IN (SELECT value FROM json_each(:kinds))
    AND (:format IS NULL
         OR :format = (SELECT json_extract(fields, '$.format[0]') FROM contents WHERE id = content))
"""
_FILE = """
    SELECT kind, picture, files.folder, path, files.name, files.identity, offline, sidecars,
           json_extract(fields, '$.format[0]'), json_extract(fields, '$.duration[0]')
    FROM nodes JOIN files ON files.node = nodes.id JOIN folders ON folders.node = files.folder
    JOIN contents ON contents.id = content
    LEFT JOIN entries ON entries.folder = files.folder AND entries.name = files.name
    WHERE nodes.id = ?
"""
_STILLS = """
    SELECT kind, pictures.id, width, height, pictures.position, moment
    FROM nodes JOIN pictures ON pictures.id = nodes.picture
    LEFT JOIN keyframes ON keyframes.picture = pictures.id
    WHERE (nodes.id = :file OR parent = :file)
    AND NOT EXISTS (SELECT 1 FROM annotated WHERE picture = pictures.id AND annotator = :name)
"""
_KEYFRAMES = """
    SELECT moment FROM nodes JOIN keyframes ON cover = nodes.picture WHERE parent = ? ORDER BY 1
"""


@dataclass
class _Mark:
    """How far an annotator has come through the library."""

    version: int
    revision: int = 0  # it has seen every file that has not changed since
    folders: list[int] = field(default_factory=list)  # except in these, which were out of reach


def rewind_marks(catalogue: Database) -> None:
    """Call it before files are read, since the revisions of deleted nodes are given out again."""
    with catalogue.write() as db:
        _, latest = revision_of(db)
        for kind in ANNOTATORS:
            if (mark := _mark_of(db, kind)) and mark.revision > latest:
                set_setting(db, f"annotated {kind.name}", asdict(replace(mark, revision=latest)))


def annotate(job: Job, models: Path | None, seconds: float) -> bool:
    """Work for about `seconds`, and say whether all is done."""
    catalogue, until = job.store.catalogue, time.monotonic() + seconds
    with catalogue.read() as db:
        chosen = switched_on(get_setting(db, "annotators", {}))
        outdated = [kind for kind in ANNOTATORS if _is_outdated(db, kind, kind in chosen)]
    for kind in outdated:
        with catalogue.write() as db:
            _erase(db, kind)
    try:
        for kind in chosen:
            try:
                if lack := kind.lack():
                    raise ModelError(lack)
                if not _Pass(job, kind(models, job.say)).run(until):
                    return False
            except ModelError as error:
                job.report.notice = job.report.notice or f"“{kind.label}” has to wait: {error}"
    finally:
        job.stage = None
    return True


class _Pass:
    """One annotator's way through the files. What it finds is committed every two seconds."""

    def __init__(self, job: Job, annotator: Annotator) -> None:
        self._job = job
        self._annotator = annotator
        self._catalogue = job.store.catalogue
        self._progress = Progress(unit="files")
        with self._catalogue.read() as db:
            self._mark = _mark_of(db, type(annotator)) or _Mark(annotator.version)

    def run(self, until: float) -> bool:
        with self._catalogue.read() as db:
            _, latest = revision_of(db)
            returned = [f for f in self._mark.folders if not _is_offline(db, f)]
            if not (returned or latest > self._mark.revision):
                return True
            files = self._due(db, returned)
        self._progress = replace(self._progress, total=len(files))
        for batch in in_batches(
            self._writes(files, latest, returned), self._job, most=_BATCH, seconds=2
        ):
            require_space(self._job.store.folder)
            with self._catalogue.write() as db:
                for write in batch:
                    write(db)
                set_setting(db, f"annotated {self._annotator.name}", asdict(self._mark))
            if time.monotonic() > until and self._job.stage:
                return False
        return True

    def _due(self, db: sqlite3.Connection, folders: list[int]) -> list[tuple[int, int]]:
        """The revision and node of each file, in the order of their changes."""
        annotator = self._annotator
        kinds = [_PARENT_KINDS.get(kind, kind) for kind in annotator.stills + annotator.reels]
        return db.execute(
            f"{_FILES} AND revision > :seen"
            f" UNION {_FILES} AND folder IN (SELECT value FROM json_each(:folders)) ORDER BY 1",
            {
                "kinds": json.dumps(kinds),
                "format": annotator.format,
                "seen": self._mark.revision,
                "folders": json.dumps(folders),
            },
        ).fetchall()

    def _writes(
        self, files: list[tuple[int, int]], latest: int, returned: list[int]
    ) -> Iterator[Write]:
        unreachable: set[int] = set()
        for done, (revision, node) in enumerate(files):
            self._progress = replace(self._progress, done=done)
            yield from self._of_file(node, unreachable)
            self._mark.folders += unreachable.difference(self._mark.folders)
            self._mark.revision = max(self._mark.revision, revision)
        self._mark.folders = sorted(set(self._mark.folders).difference(returned) | unreachable)
        self._mark.revision = latest
        yield lambda db: None  # so that the mark is committed

    def _of_file(self, node: int, unreachable: set[int]) -> Iterator[Write]:
        from findsight.catalogue.passages import publish

        with self._catalogue.read() as db:
            row = db.execute(_FILE, [node]).fetchone()
        kind, picture, folder, place, name, identity, offline, sidecars, format, seconds = row
        path = Path(os.fsdecode(place), os.fsdecode(name))
        beside = [path.parent / sidecar for sidecar in json.loads(sidecars or "[]")]
        try:
            if offline or not is_as_read(path, identity) or any(map(is_in_cloud, beside)):
                raise FileNotFoundError(path)
            yield from self._of_stills(node, path, format)
            if kind in self._annotator.reels:
                yield from self._of_reel(node, picture, path, seconds)
                if (own := self._annotator.of_sidecars(beside)) is not None:
                    yield partial(self._keep, picture, own, file=node)
        except OSError:
            unreachable.add(folder)
        else:
            yield partial(publish, file=node, name=self._annotator.field)

    def _of_stills(self, node: int, path: Path, format: str) -> Iterator[Write]:
        with self._catalogue.read() as db:
            rows = db.execute(_STILLS, {"file": node, "name": self._annotator.name}).fetchall()
        for done, (kind, picture, width, height, page, moment) in enumerate(rows):
            if kind in self._annotator.stills:
                self._tell(path, done / len(rows))
                found = []
                with suppress(InputError, NotFoundError):  # the item's `damage` says why
                    still = Still(path, format, (width, height), page, moment)
                    found = self._annotator.of_still(still)
                yield partial(self._keep, picture, found)

    def _of_reel(self, node: int, picture: int, path: Path, seconds: float) -> Iterator[Write]:
        with self._catalogue.read() as db:
            start = _reached(db, picture, self._annotator.name) or 0
            keyframes = [moment for (moment,) in db.execute(_KEYFRAMES, [node])]
        if start < inf:
            self._tell(path, start / (seconds or 1))
            with suppress(InputError):
                for reached, found in self._annotator.of_reel(
                    Reel(path, seconds, keyframes, start)
                ):
                    self._tell(path, reached / (seconds or 1))
                    yield partial(self._keep, picture, found, reached=reached)
            yield partial(self._keep, picture, [])

    def _keep(
        self,
        picture: int,
        found: list[Annotation],
        db: sqlite3.Connection,
        *,
        reached: float = inf,
        file: int | None = None,
    ) -> None:
        from findsight.catalogue.annotations import add_annotations

        name = self._annotator.name
        # A copy of the file may have been annotated earlier in the same batch.
        if file or reached > (_reached(db, picture, name) or 0):
            add_annotations(db, picture, name, self._annotator.field, found, file)
            db.execute("REPLACE INTO annotated VALUES (?, ?, ?)", [picture, name, reached])

    def _tell(self, path: Path, share: float) -> None:
        part = f" ({share // 0.1 * 10:.0f}%)" if 0.1 <= share < 1 else ""
        message = f"{self._annotator.activity} {readable(path.name)}{part}"
        self._job.message, self._job.stage = None, replace(self._progress, message=message)


def _mark_of(db: sqlite3.Connection, kind: type[Annotator]) -> _Mark | None:
    mark = get_setting(db, f"annotated {kind.name}")
    return _Mark(**mark) if mark else None


def _is_outdated(db: sqlite3.Connection, kind: type[Annotator], is_on: bool) -> bool:
    mark = _mark_of(db, kind)
    return mark is not None and not (is_on and mark.version == kind.version)


def _erase(db: sqlite3.Connection, kind: type[Annotator]) -> None:
    from findsight.catalogue.passages import publish, withdraw

    for table in ("annotations", "annotated"):
        db.execute(f"DELETE FROM {table} WHERE annotator = ?", [kind.name])
    set_setting(db, f"annotated {kind.name}", None)
    withdraw(db, kind.field)
    shared = (  # with another annotator
        "SELECT DISTINCT node FROM annotations JOIN pictures ON pictures.id = picture"
        " JOIN files USING (content) WHERE field = ?"
    )
    for (node,) in db.execute(shared, [kind.field]).fetchall():
        publish(db, node, kind.field)


def _reached(db: sqlite3.Connection, picture: int, annotator: str) -> float | None:
    query = "SELECT reached FROM annotated WHERE picture = ? AND annotator = ?"
    reached: float | None = scalar(db, query, [picture, annotator])
    return reached


def _is_offline(db: sqlite3.Connection, folder: int) -> bool:
    return bool(scalar(db, "SELECT offline FROM folders WHERE node = ?", [folder]))
