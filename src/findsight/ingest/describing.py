"""Filling the descriptor columns from the stored previews, for new pictures and old alike."""

from collections.abc import Generator, Sequence
from contextlib import closing
from itertools import compress, tee
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.catalogue.node_table import Ids, parse_ids
from findsight.core.errors import ModelError
from findsight.core.threads import map_ahead
from findsight.descriptors.base import Descriptor, Picture
from findsight.descriptors.registry import switched_on
from findsight.encoders.siglip import MODEL_ID, Siglip
from findsight.ingest.job import Job, in_batches
from findsight.media.previews import open_preview
from findsight.store.database import get_setting, scalar
from findsight.store.disk import require_space
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey


class _Described(NamedTuple):
    picture: int
    image: Image.Image | None
    rows: dict[str, NDArray[Any]]


class Describer:
    def __init__(self, job: Job, encoder: Siglip, choices: dict[str, bool]) -> None:
        self._job = job
        self._store = job.store
        self._encoder = encoder
        self._last_picture = 0
        self.descriptors = switched_on(choices)
        self._usable = self.descriptors

    def catch_up(self) -> bool:
        """Describe what has arrived since the last call, and say whether there was anything."""
        pictures = picture_ids(self._store, after=self._last_picture)
        if not (len(pictures) and self._usable):
            return False
        columns = [self._store.columns.open(d.layout(MODEL_ID)) for d in self._usable]
        lacking = np.stack([~column.holds(pictures) for column in columns], axis=1)
        due = self._job.described + int(lacking.any(axis=1).sum())
        self._job.to_describe = max(self._job.to_describe, due)
        try:
            for pattern in np.unique(lacking[lacking.any(axis=1)], axis=0):
                alike = pictures[(lacking == pattern).all(axis=1)]
                self._fill(alike, list(compress(self._usable, pattern)))
        except ModelError as error:
            self._job.report.notice = str(error)
            self._job.say("The model is unavailable")
            self._usable = [d for d in self._usable if not d.needs_encoder]
        else:
            self._last_picture = int(pictures[-1])
        return True

    def _fill(self, pictures: Ids, descriptors: Sequence[Descriptor]) -> None:
        with closing(self._describe(pictures, descriptors)) as stream:
            for batch in in_batches(stream, self._job, most=2048, seconds=2):
                keys = np.array([described.picture for described in batch])
                for descriptor in descriptors:
                    rows = np.stack([described.rows[descriptor.name] for described in batch])
                    require_space(self._store.folder, 2 * rows.nbytes)
                    with self._job.writing():
                        self._store.columns.append(descriptor.layout(MODEL_ID), keys, rows)

    def _describe(self, pictures: Ids, descriptors: Sequence[Descriptor]) -> Generator[_Described]:
        plain = [d for d in descriptors if not d.needs_encoder]
        neural = [d for d in descriptors if d.needs_encoder]

        def open_and_describe(picture: int) -> _Described:
            with self._store.catalogue.read() as db:
                preview = self._store.previews.get(PreviewKey.of(db, picture))
            if preview is None:  # `check` makes it again
                return _Described(picture, None, {})
            image = open_preview(preview)
            return _Described(picture, image, {d.name: d.describe(Picture(image)) for d in plain})

        with closing(map_ahead(open_and_describe, map(int, pictures))) as opened:
            ahead, behind = tee((picture, image, rows) for picture, image, rows in opened if image)
            images = (image for _, image, _ in ahead)
            encodings = self._encoder.encode_pictures(images) if neural else (None for _ in images)
            for encoding, (picture, image, rows) in zip(encodings, behind, strict=True):
                rows |= {d.name: d.describe(Picture(image, encoding)) for d in neural}
                self._job.described += 1
                yield _Described(picture, None, rows)


def descriptors_of(store: Store) -> list[Descriptor]:
    with store.catalogue.read() as db:
        return switched_on(get_setting(db, "descriptors", {}))


def picture_ids(store: Store, after: int = 0) -> Ids:
    with store.catalogue.read() as db:
        query = "SELECT group_concat(id) FROM pictures WHERE id > ?"
        return np.sort(parse_ids(scalar(db, query, [after])))
