"""From the leaves of a query to the probes that descriptors score with."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.core.drawing import Drawing
from findsight.core.encoding import DINOV2, Encoding
from findsight.core.errors import ModelError, StorageError
from findsight.core.items import Item
from findsight.core.models import OtherModel
from findsight.core.recent import Recent
from findsight.core.threads import beside
from findsight.descriptors.base import Context, Descriptor, Picture
from findsight.descriptors.methods.subject import Subject
from findsight.encoders.models import Encoders
from findsight.search import recorded
from findsight.search.comparison import Comparison
from findsight.search.coverage import open_columns
from findsight.search.embeddings import Embeddings
from findsight.search.head_start import load_ahead
from findsight.search.preview import Preview
from findsight.search.query import Colour, Drawn, Example, Sketch, Visual
from findsight.search.using import Use, uses
from findsight.store.column import Column
from findsight.store.folder import Store

if TYPE_CHECKING:
    from PIL import Image

ProbeMaker = Callable[[Use, Context, bool, int], Any]
"""Makes one descriptor's probe for the query in one pose: mirrored, and turned by an angle."""

_ANGLES = (0, 15, 345, *range(30, 360, 30))
_REMEMBERED_PICTURES = 2 * len(_ANGLES) + 4


class Probes:
    """Remembers the last few encodings, since paging and filtering repeat a query."""

    def __init__(self, store: Store, encoders: Encoders) -> None:
        self.store = store
        self._encoders = encoders
        self._texts = Recent[Any](2048)
        self._encodings = Recent[Encoding](_REMEMBERED_PICTURES)

    def columns(self, view: View) -> dict[Descriptor, Column]:
        """Opened once for each view, however many queries it answers."""
        if "columns" not in view.memo:
            view.memo["columns"] = open_columns(self.store, view)
        return dict(view.memo["columns"])

    def embeddings(self, view: View) -> Embeddings:
        [use] = uses(self.columns(view), "example", "subject")
        assert isinstance(use.descriptor, Subject)
        return Embeddings(view, use.descriptor, use.column)

    def for_text(self, view: View, text: str) -> Callable[[], list[Comparison]]:
        """Starts encoding, and returns what waits for it, so that keywords are found meanwhile.

        The list is empty while nothing is described, which spares loading the model.
        """
        chosen = uses(self.columns(view), "text", None)
        load_ahead(view, self._encoders, chosen, "text")
        return beside(
            lambda: [
                Comparison(descriptor, column, [self.text_probe(descriptor, text)], weight)
                for descriptor, column, weight, _ in chosen
                if len(column)
            ]
        )

    def text_probe(self, descriptor: Descriptor, text: str) -> Any:
        """Made by the text tower of the model that made the descriptor's rows."""
        model = descriptor.model
        encoder = self._encoders.for_text(model)
        return descriptor.probe_text(
            self._texts.get((model, text), lambda: encoder.encode_text(text))
        )

    def for_example(self, view: View, example: Example) -> list[Comparison]:
        source = in_library(view, example.source)
        example = recorded.resolved(view, example, source)
        own = view.picture_of(source) if isinstance(source, int) else _same_file(view, source)
        self.load_ahead(view, example, own)
        return self._for_picture(view, example, cache(partial(self.image_of, view, example)), own)

    def load_ahead(self, view: View, query: Example | Drawn, own: int = 0) -> None:
        """Start on the models that `query` needs. The library's picture `own` is the same."""
        source = query.source
        if isinstance(source, str | os.PathLike) and not os.path.isfile(os.path.expanduser(source)):
            return  # it will be refused, and the process would wait for the models before it ends
        chosen = uses(self.columns(view), query.kind, query.using)
        if isinstance(query, Example) and (query.box or query.verify) and query.using is None:
            chosen = [use for use in chosen if use.descriptor.model == DINOV2] or chosen
        lacking = (use for use in chosen if not use.column.holds(np.array([own])))
        load_ahead(view, self._encoders, lacking, query.kind)

    def for_image(self, view: View, example: Example, image: Image.Image) -> list[Comparison]:
        """With `image`, such as a part of it, in place of the example's picture."""
        return self._for_picture(view, example, lambda: image, 0)

    def for_drawing(self, view: View, query: Drawn, drawing: Drawing) -> list[Comparison]:
        from findsight.search.drawn import posed_drawing

        posed = cache(partial(posed_drawing, drawing))

        def probe(use: Use, context: Context, mirrored: bool, angle: int) -> Any:
            make = (
                use.descriptor.probe_sketch
                if isinstance(query, Sketch)
                else use.descriptor.probe_paint
            )
            return make(posed(mirrored, angle) if mirrored or angle else drawing, context)

        return self._compare(view, query, probe)

    def for_colour(self, view: View, query: Colour) -> list[Comparison]:
        from findsight.search.drawn import palette_of

        palette = palette_of(query)
        return self._compare(
            view,
            query,
            lambda use, context, *_: use.descriptor.probe_colour(palette, context),
        )

    def image_of(self, view: View, example: Example) -> Image.Image:
        from findsight.media.previews import open_preview

        source = in_library(view, example.source)
        if isinstance(source, int):
            return open_preview(stored_preview(self.store, view, source))
        return open_preview(Preview.of(source).jpeg)

    def _for_picture(
        self, view: View, example: Example, image: Callable[[], Image.Image], picture: int
    ) -> list[Comparison]:
        """Where the library's `picture` has a row, `image` is not needed."""
        own = np.array([picture])

        def probe(use: Use, context: Context, mirrored: bool, angle: int) -> Any:
            if use.column.holds(own) and not (mirrored or angle):
                return use.descriptor.probe_example(use.column.rows(own)[0], context)
            if use.descriptor.reads != "preview":
                row = recorded.row_of(view, use.descriptor, example.source)
                return use.descriptor.probe_example(row, context)
            posed = image()
            if mirrored or angle:
                from findsight.search.drawn import posed_image  # which imports OpenCV

                posed = posed_image(posed, mirrored, angle)
            encoding = context.encode([posed])[0] if use.descriptor.needs_encoder else None
            row = use.descriptor.describe(Picture(posed, encoding))
            return use.descriptor.probe_example(np.asarray(row, use.descriptor.dtype), context)

        return self._compare(view, example, probe)

    def _compare(self, view: View, query: Visual, probe: ProbeMaker) -> list[Comparison]:
        comparisons: list[Comparison] = []
        for use in uses(self.columns(view), query.kind, query.using):
            context = Context(query, use.options, partial(self._encode, use.descriptor.model))
            try:
                probes = [probe(use, context, *p) for p in _poses(query, use.descriptor.tolerates)]
            except ModelError:
                if use.descriptor.model == DINOV2 and comparisons and query.using is None:
                    continue  # the first model does without the second
                raise
            comparisons.append(Comparison(use.descriptor, use.column, probes, use.weight))
        return comparisons

    def _encode(
        self, model: str | OtherModel | None, images: Sequence[Image.Image]
    ) -> list[Encoding]:
        def encode(image: Image.Image) -> Encoding:
            [encoding] = self._encoders.named(model).encode_pictures([image])
            return encoding

        return [
            self._encodings.get((model, image.size, image.tobytes()), partial(encode, image))
            for image in images
        ]


def stored_preview(store: Store, view: View, node: int, moment: float | None = None) -> bytes:
    preview = store.previews.get(view.preview_key(node, moment))
    if preview is None:
        raise StorageError(
            f"item {node} has lost its preview. Run `findsight check` to rebuild it."
        )
    return preview


def _same_file(view: View, source: Any) -> int:
    """The picture of a still file in the library that has the same bytes, or 0."""
    if not isinstance(source, str | os.PathLike):
        return 0
    digest, path = None, os.path.expanduser(source)
    if os.path.isfile(path):  # a pipe could be read only once
        with suppress(OSError), open(path, "rb") as file:
            digest = hashlib.file_digest(file, "sha256").digest()
    copies = view.ids(
        "SELECT node FROM contents JOIN files ON content = contents.id"
        " JOIN nodes ON nodes.id = node WHERE hash = ? AND kind = 'picture'",
        [digest],
    )
    return next((int(view.table.picture[node]) for node in copies if view.sees(node)), 0)


def _poses(query: Visual, tolerated: frozenset[str]) -> list[tuple[bool, int]]:
    """Whether it is mirrored and how far it is turned, for each copy of a query that is tried."""
    mirrors = (False, True) if query.mirror and "mirror" not in tolerated else (False,)
    angles = _ANGLES if query.rotation and "rotation" not in tolerated else (0,)
    return [(mirrored, angle) for mirrored in mirrors for angle in angles]


def in_library(view: View, source: Any) -> Any:
    """An item's id, unless it is a hit from another library, which only its file can stand for."""
    if isinstance(source, int | np.integer):
        return int(source)
    if not isinstance(source, Item):
        return source
    if view.sees(source.id) and load_item(view, source.id).path == source.path:
        return source.id
    return source.path if source.path and source.path.is_file() else source.id
