"""The query tree as JSON, in which HTTP takes it and saved searches keep it."""

from __future__ import annotations

import operator
from functools import reduce
from typing import Annotated, Any, Literal, Protocol

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, TypeAdapter

from findsight.core.errors import InputError, NotFoundError
from findsight.core.matching import KeypointScore
from findsight.search.preview import Preview
from findsight.search.query import MAX_LEAVES, Area, Colour, Example, Paint, Query, Sketch, Text
from findsight.search.terse import Terse


class Uploads(Protocol):
    def get(self, name: str) -> Preview:
        """The preview that was sent under this name."""


class Body(Terse, BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Part(Body):
    weight: float = Field(1, description="Its weight in a sum; below 0 it is unwanted")

    def to_query(self, uploads: Uploads) -> Query:
        query = self._unweighted(uploads)
        return query if self.weight == 1 else self.weight * query

    def _unweighted(self, uploads: Uploads) -> Query:
        raise NotImplementedError


class TextPart(_Part):
    type: Literal["text"]
    text: str

    def _unweighted(self, uploads: Uploads) -> Query:
        return Text(self.text)


class Matching(Body):
    """What is left out has the same default as in Python."""

    position: bool | None = None
    size: bool | None = None
    rotation: bool | None = None
    mirror: bool | None = None
    blank: Literal["unknown", "empty"] | None = None
    using: str | list[str] | dict[str, float | dict[str, Any]] | None = None
    fuse: Literal["score", "rank"] | None = None


class _VisualPart(Matching, _Part):
    def _settings(self, *others: str) -> dict[str, Any]:
        return self.model_dump(include={*Matching.model_fields, *others}, exclude_none=True)


class _ExamplePart(_VisualPart):
    box: Area | list[Area] | None = Field(None, description="x, y, width, height in pixels")
    verify: bool | None = None
    keypoints: KeypointScore | None = None
    max_rotation: float | None = None
    max_scale: float | None = None

    def _example(self, source: int | Preview) -> Query:
        region = _ExamplePart.model_fields.keys() - _VisualPart.model_fields.keys()
        return Example(source, **self._settings(*region))


class ItemPart(_ExamplePart):
    """An item of the library as the example."""

    type: Literal["item"]
    id: int

    def _unweighted(self, uploads: Uploads) -> Query:
        return self._example(self.id)


class UploadPart(_ExamplePart):
    """A picture sent to /api/uploads as the example."""

    type: Literal["upload"]
    id: str

    def _unweighted(self, uploads: Uploads) -> Query:
        return self._example(uploads.get(self.id))


class PicturePart(_ExamplePart):
    """An example as a saved search keeps it: a preview in Base64, like that of an upload."""

    type: Literal["picture"]
    preview: Base64Bytes

    def _unweighted(self, uploads: Uploads) -> Query:
        from findsight.media.previews import require_preview

        if not self.preview:
            raise NotFoundError("this search's example was erased when its picture was removed")
        require_preview(self.preview)
        return self._example(Preview(self.preview))


class _DrawnPart(_VisualPart):
    unknown: list[Area] | None = None
    unwanted: list[Area] | None = None


class SketchPart(_DrawnPart):
    """Lines, as one of: a file in Base64, an upload, or strokes on a canvas."""

    type: Literal["sketch"]
    image: Base64Bytes | None = None
    upload: str | None = None
    strokes: list[list[tuple[float, float]]] | None = None
    canvas: tuple[float, float] | None = None

    def _unweighted(self, uploads: Uploads) -> Query:
        uploaded = uploads.get(self.upload).jpeg if self.upload else None
        sources = [s for s in (self.image, uploaded, self.strokes) if s is not None]
        if len(sources) != 1:
            raise InputError("a sketch takes exactly one of image, upload and strokes")
        return Sketch(sources[0], **self._settings("unknown", "unwanted", "canvas"))


class PaintPart(_DrawnPart):
    """Patches of colour, as a file in Base64."""

    type: Literal["paint"]
    image: Base64Bytes

    def _unweighted(self, uploads: Uploads) -> Query:
        return Paint(self.image, **self._settings("unknown", "unwanted"))


class ColourPart(_VisualPart):
    type: Literal["colour"]
    palette: str | dict[str, float]

    def _unweighted(self, uploads: Uploads) -> Query:
        return Colour(self.palette, **self._settings())


class GroupPart(_Part):
    """Python's `+`, `&` and `|`."""

    type: Literal["sum", "all", "any"]
    parts: list[Part] = Field(min_length=1, max_length=MAX_LEAVES)

    def _unweighted(self, uploads: Uploads) -> Query:
        join = {"sum": operator.add, "all": operator.and_, "any": operator.or_}[self.type]
        return reduce(join, (part.to_query(uploads) for part in self.parts))


class ThenPart(_Part):
    """A shot of `first`, and a later one of `second` that starts `within` seconds of its end."""

    type: Literal["then"]
    first: Part
    second: Part
    within: float = 10

    def _unweighted(self, uploads: Uploads) -> Query:
        return self.first.to_query(uploads).then(self.second.to_query(uploads), within=self.within)


Part = Annotated[
    TextPart
    | ItemPart
    | UploadPart
    | PicturePart
    | SketchPart
    | PaintPart
    | ColourPart
    | GroupPart
    | ThenPart,
    Field(discriminator="type"),
]


class _NoUploads:
    def get(self, name: str) -> Preview:
        raise InputError("an upload is known only to the server that received it")


def query_from(part: dict[str, Any]) -> Query:
    return TypeAdapter[Part](Part).validate_python(part).to_query(_NoUploads())
