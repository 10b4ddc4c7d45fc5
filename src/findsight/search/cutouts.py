"""The parts of an example that its boxes mark, as sharp as they can be had."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PIL import Image

from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.core.boxes import Box, Size
from findsight.core.cloud import is_in_cloud
from findsight.core.errors import InputError, NotFoundError
from findsight.media.pictures import Fit, Picture
from findsight.media.previews import open_preview, open_sized_preview, picture_of
from findsight.media.reading import decode_item
from findsight.search.preview import Preview
from findsight.search.probes import stored_preview
from findsight.store.folder import Store

_WANTED_SIDE = 400  # pixels of a box; more would match nothing in a preview
_LONGEST_SIDE = 4096
_LEAST_SIDE = 8


@dataclass(frozen=True, eq=False)
class Cutout:
    picture: Picture
    box: Box  # in the pixels of the original

    @property
    def scale(self) -> float:
        """Of the original, against the pixels at hand."""
        return max(self.picture.size) / max(self.picture.pixels.size)

    def crop(self, margin: float = 0) -> tuple[Image.Image, Box]:
        """Its pixels, widened by a share of each side, and where they lie in those at hand."""
        wider = Box(*(value / self.scale for value in self.box)).widened(margin, pixels=0.6)
        place = wider.clipped(self.picture.pixels.size)
        return self.picture.pixels.crop((*place.corners[0], *place.corners[2])), place

    def mirrored(self) -> Cutout:
        pixels = self.picture.pixels.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        left = self.picture.size[0] - self.box.x - self.box.width
        return Cutout(Picture(pixels, self.picture.size), self.box._replace(x=left))


def cut_out(store: Store, view: View, source: Any, boxes: list[Box]) -> list[Cutout]:
    """One for each box, or for the whole picture. An item's file is read only for a small box."""
    picture = _preview(store, view, source)
    boxes = [_inside(box, picture.size) for box in boxes]
    if boxes:
        smallest = min(max(box.width, box.height) for box in boxes)
        side = round(max(picture.size) * min(1, _WANTED_SIDE / smallest))
        if side > 1.25 * max(picture.pixels.size):
            sharper = _sharper(view, source, Fit.within(min(side, _LONGEST_SIDE)))
            picture = sharper if sharper and sharper.size == picture.size else picture
    return [Cutout(picture, box) for box in boxes or [Box(0, 0, *picture.size)]]


def size_of(view: View, node: int) -> Size:
    """Of an item's upright original."""
    query = "SELECT width, height FROM pictures WHERE id = ?"
    width, height = view.db.execute(query, [view.picture_of(node)]).fetchone()
    return width, height


def _preview(store: Store, view: View, source: Any) -> Picture:
    if isinstance(source, int):
        return Picture(open_preview(stored_preview(store, view, source)), size_of(view, source))
    return open_sized_preview(Preview.of(source).jpeg)


def _sharper(view: View, source: Any, fit: Fit) -> Picture | None:
    """None where the preview is all there is, as when the file's drive is absent."""
    if isinstance(source, Preview):
        return None
    if not isinstance(source, int):
        return picture_of(source, fit)
    item = load_item(view, source)
    with suppress(InputError, NotFoundError, OSError):
        if item.file.is_file() and not is_in_cloud(item.file):
            return decode_item(item, fit)
    return None


def _inside(box: Box, size: Size) -> Box:
    clipped = box.clipped(size)
    if min(clipped.width, clipped.height) < min(_LEAST_SIDE, *size):
        raise InputError(
            f"the box {','.join(f'{value:g}' for value in box)} must cover at least {_LEAST_SIDE}"
            f" × {_LEAST_SIDE} pixels of its picture, which has {size[0]} × {size[1]}"
        )
    return clipped
