"""From the leaves of a query to the probes that descriptors score with."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from findsight.catalogue.items import load_item
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import StorageError
from findsight.core.items import Item
from findsight.descriptors.base import Descriptor, LinearDescriptor, Picture
from findsight.encoders.siglip import Siglip
from findsight.search.coverage import open_columns
from findsight.search.fusion import Strengths
from findsight.search.query import Example, Preview
from findsight.store.column import Column
from findsight.store.folder import Store


@dataclass(frozen=True)
class Comparison:
    """One descriptor's part in one leaf."""

    descriptor: Descriptor
    column: Column
    probe: Any
    weight: float

    def score(self, pictures: Ids) -> Strengths:
        return self.column.score(lambda rows: self.descriptor.score(self.probe, rows), pictures)

    def scan(self, pictures: Ids, side: int) -> Strengths:
        if isinstance(self.descriptor, LinearDescriptor):
            return self.column.scan(self.probe.direction, self.probe.offset, pictures, side)
        return self.score(pictures)

    def sift(self, pictures: Ids, side: int) -> Strengths:
        if isinstance(self.descriptor, LinearDescriptor):
            return self.column.sift(self.probe.direction, self.probe.offset, pictures, side)
        return self.score(pictures)


class Probes:
    """Remembers the last few encodings, since paging and filtering repeat a query."""

    def __init__(self, store: Store, encoder: Siglip) -> None:
        self._store = store
        self._encoder = encoder
        self._text_embedding = lru_cache(maxsize=256)(encoder.encode_text)
        self._picture = lru_cache(maxsize=16)(self._open)

    def for_text(self, view: View, text: str) -> list[Comparison]:
        """Empty while nothing is described, which spares loading the model."""
        return [
            Comparison(
                descriptor, column, descriptor.probe_text(self._text_embedding(text)), weight
            )
            for descriptor, column, weight in self._answering(view, "text")
            if len(column)
        ]

    def for_example(self, view: View, example: Example) -> list[Comparison]:
        source = _in_library(view, example.source)
        preview = None if isinstance(source, int) else Preview.of(source).jpeg
        comparisons = []
        for descriptor, column, weight in self._answering(view, "example"):
            if isinstance(source, int) and column.holds(own := np.array([view.picture_of(source)])):
                row = column.rows(own)[0]
            else:
                preview = preview or stored_preview(self._store, view, source)
                row = descriptor.describe(self._picture(preview, descriptor.needs_encoder))
            comparisons.append(
                Comparison(descriptor, column, descriptor.probe_example(row), weight)
            )
        return comparisons

    def _answering(self, view: View, kind: str) -> list[tuple[Descriptor, Column, float]]:
        return [
            (descriptor, column, weight)
            for descriptor, column in open_columns(self._store, view).items()
            if (weight := descriptor.answers.get(kind))
        ]

    def _open(self, preview: bytes, encode: bool) -> Picture:
        from findsight.media.previews import open_preview

        image = open_preview(preview)
        [encoding] = self._encoder.encode_pictures([image]) if encode else [None]
        return Picture(image, encoding)


def stored_preview(store: Store, view: View, node: int) -> bytes:
    preview = store.previews.get(view.preview_key(node))
    if preview is None:
        raise StorageError(
            f"item {node} has lost its preview. Run `findsight check` to rebuild it."
        )
    return preview


def _in_library(view: View, source: Any) -> Any:
    """An item's id, unless it is a hit from another library, which only its file can stand for."""
    if isinstance(source, np.integer):
        return int(source)
    if not isinstance(source, Item):
        return source
    if view.sees(source.id) and load_item(view, source.id).path == source.path:
        return source.id
    return source.path if source.path.is_file() else source.id
