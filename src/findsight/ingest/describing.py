"""Filling the descriptor columns from the stored previews, for new pictures and old alike."""

import math
import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import compress, tee
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from findsight.catalogue.node_table import Ids, parse_ids
from findsight.core.encoding import DINOV2
from findsight.core.errors import ModelError
from findsight.core.layout import Layout
from findsight.core.models import OtherModel
from findsight.core.threads import map_ahead
from findsight.descriptors.base import Descriptor, Picture
from findsight.descriptors.registry import switched_on
from findsight.encoders.models import Encoders
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.job import Job, in_batches
from findsight.media.previews import open_preview
from findsight.store.database import get_setting, scalar
from findsight.store.disk import require_space
from findsight.store.folder import Store
from findsight.store.models import Models
from findsight.store.previews import PreviewKey

_Model = str | OtherModel | None
_Opened = tuple[int, Image.Image, dict[str, NDArray[Any]]]


class Preview(NamedTuple):
    picture: int
    jpeg: bytes


class Described(NamedTuple):
    picture: int
    rows: dict[str, NDArray[Any]]


class Describer:
    def __init__(self, job: Job, encoders: Encoders, descriptors: Sequence[Descriptor]) -> None:
        self._job = job
        self._store = job.store
        self._encoders = encoders
        self._last_picture = 0
        self._has_missed = self._has_looked_again = False
        self.descriptors = descriptors
        self._usable = [d for d in self.descriptors if d.reads == "preview"]

    def catch_up(self, until: float = math.inf) -> bool:
        """Describe what has arrived since the last call, and say whether there was anything.

        What is left at the monotonic time `until` waits for the next call.
        """
        pictures = picture_ids(self._store, after=self._last_picture)
        if not (len(pictures) and self._usable):
            return False
        columns = [self._store.columns.open(d.layout(MODEL_ID)) for d in self._usable]
        lacking = np.stack([~column.holds(pictures) for column in columns], axis=1)
        due = self._job.described + int(lacking.any(axis=1).sum())
        self._job.to_describe = max(self._job.to_describe, due)
        for pattern in np.unique(lacking[lacking.any(axis=1)], axis=0):
            descriptors = list(compress(self._usable, pattern))
            if not all(map(self.loads, _models_of(descriptors))):
                return True  # the next call does without that model
            self._fill(pictures[(lacking == pattern).all(axis=1)], descriptors, until)
            if time.monotonic() > until:
                return True
        self._last_picture = int(pictures[-1])
        return True

    def look_again(self) -> bool:
        """Once, go back for the pictures whose previews were yet to come, as after a restore."""
        if self._has_looked_again or not self._has_missed:
            return False
        self._has_looked_again, self._last_picture = True, 0
        return True

    def loads(self, model: _Model) -> bool:
        """If it does not, its descriptors are given up. Without SigLIP, DINOv2's are too."""
        try:
            if crew := self._job.crew:
                crew.load(self._job, model)
            else:
                _ = self._encoders.named(model).precision
        except ModelError as error:
            self._job.is_blind |= model is None
            harm = "Searching for details is less exact without a second model: "
            self._job.report.notice = f"{harm if model == DINOV2 else ''}{error}"
            self._job.say("The model is unavailable")
            lost = (model,) if model else (None, DINOV2)
            self._usable = [d for d in self._usable if not (d.needs_encoder and d.model in lost)]
            return False
        return True

    def _fill(self, pictures: Ids, descriptors: Sequence[Descriptor], until: float) -> None:
        with closing(self._describe(pictures, descriptors)) as stream:
            for batch in in_batches(stream, self._job, most=2048, seconds=2):
                keys = np.array([described.picture for described in batch])
                # Backwards, so that no column is ever seen to be behind that of `subject`.
                for descriptor in reversed(descriptors):
                    rows = np.stack([described.rows[descriptor.name] for described in batch])
                    require_space(self._store.folder, 2 * rows.nbytes)
                    with self._job.writing():
                        self._store.columns.append(descriptor.layout(MODEL_ID), keys, rows)
                if time.monotonic() > until:
                    return

    def _describe(self, pictures: Ids, descriptors: Sequence[Descriptor]) -> Generator[Described]:
        previews = self._previews(pictures)
        if crew := self._job.crew:
            stream = crew.describe(self._job, previews, descriptors)
        else:
            stream = describe_previews(previews, descriptors, self._encoders)
        with closing(stream):
            for described in stream:
                self._job.described += 1
                yield described

    def _previews(self, pictures: Ids) -> Iterator[Preview]:
        for picture in map(int, pictures):
            with self._store.catalogue.read() as db:
                jpeg = self._store.previews.get(PreviewKey.of(db, picture))
            if jpeg is None:  # `check` makes it again
                self._has_missed = True
            else:
                yield Preview(picture, jpeg)


def describe_previews(
    previews: Iterable[Preview], descriptors: Sequence[Descriptor], encoders: Encoders
) -> Generator[Described]:
    """The describe step. It touches no library, so a cluster's workers run it too."""
    plain = [d for d in descriptors if not d.needs_encoder]

    def open_and_describe(preview: Preview) -> _Opened:
        image = open_preview(preview.jpeg)
        return preview.picture, image, {d.name: d.describe(Picture(image)) for d in plain}

    with closing(map_ahead(open_and_describe, previews)) as opened:
        stream: Iterator[_Opened] = opened
        for model in _models_of(descriptors):
            fed = [d for d in descriptors if d.needs_encoder and d.model == model]
            stream = _encoded(stream, encoders, model, fed)
        for picture, _, rows in stream:
            yield Described(picture, rows)


def _encoded(
    stream: Iterator[_Opened], encoders: Encoders, model: _Model, descriptors: Sequence[Descriptor]
) -> Iterator[_Opened]:
    """`stream`, with the rows of the `descriptors` that this model feeds."""
    ahead, behind = tee(stream)
    encodings = encoders.named(model).encode_pictures(image for _, image, _ in ahead)
    for encoding, (picture, image, rows) in zip(encodings, behind, strict=True):
        rows |= {d.name: d.describe(Picture(image, encoding)) for d in descriptors}
        yield picture, image, rows


def _models_of(descriptors: Sequence[Descriptor]) -> list[_Model]:
    """SigLIP, which is None, comes first."""
    return sorted({d.model for d in descriptors if d.needs_encoder}, key=bool)


def descriptors_of(store: Store) -> list[Descriptor]:
    with store.catalogue.read() as db:
        return switched_on(get_setting(db, "descriptors", {}), Models.read(db).answering)


def layouts_of(store: Store) -> list[Layout]:
    """Of all columns that the library keeps, the one that a change of model is filling included."""
    with store.catalogue.read() as db:
        choices = get_setting(db, "descriptors", {})
        models = [model for model in Models.read(db) if not model or model.calibration]
    return list({d.layout(MODEL_ID): None for m in models for d in switched_on(choices, m)})


def picture_ids(store: Store, after: int = 0) -> Ids:
    with store.catalogue.read() as db:
        query = "SELECT group_concat(id) FROM pictures WHERE id > ?"
        return np.sort(parse_ids(scalar(db, query, [after])))
