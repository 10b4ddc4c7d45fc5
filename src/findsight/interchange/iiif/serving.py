"""`library.iiif`: the library as IIIF viewers see it."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial
from io import BytesIO

import numpy as np
from PIL import Image

from findsight.catalogue.albums import albums_in, members
from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.core.errors import InputError, LimitError, NotFoundError
from findsight.core.items import Item
from findsight.core.text import name_key
from findsight.ingest.originals import local_file
from findsight.interchange.iiif.image_requests import ImageRequest, Size
from findsight.interchange.iiif.manifests import Publisher
from findsight.interchange.iiif.outlines import outlines_of
from findsight.interchange.iiif.properties import Resource
from findsight.interchange.iiif.pyramids import Pyramid, Pyramids, has_detail, render, served_size
from findsight.media.pictures import Fit
from findsight.media.previews import open_preview
from findsight.media.reading import decode_item
from findsight.search.probes import stored_preview
from findsight.tasks.accounts.previews import preview_for
from findsight.tasks.workspace import Workspace

_pyramids = Pyramids()  # by content, so that one bound holds for all libraries of a process


class Iiif:
    """`base` is always the address below which the documents will be served.

    A guest's pictures are the previews, with any watermark, and go by the size of those.
    """

    def __init__(self, workspace: Workspace, names: Mapping[int, str] | None = None) -> None:
        """`names` are those of albums whose titles the viewer could not read otherwise."""
        self._workspace = workspace
        self._names = dict(names or {})

    def collection(self, base: str) -> Resource:
        """The IIIF collection of the albums that have something to show."""
        with self._workspace.catalogue.view() as view:
            albums = [
                (id, name)
                for id, name in self._albums(view).items()
                if view.visible[members(view.db, id)].any()
            ]
            albums.sort(key=lambda album: name_key(album[1]))
            return self._publisher(view, base).collection(albums)

    def manifest(self, id: int, base: str) -> Resource:
        """The manifest of an album, a unit, a folder, a document, a video or one picture."""
        with self._workspace.catalogue.view() as view:
            subject: Item | str
            if subject := self._albums(view).get(id, ""):
                outlines = outlines_of(view, members(view.db, id))
            else:
                subject = load_item(view, id)
                outlines = outlines_of(view, np.array([id]))
                outlines = outlines and (outlines[0].parts or outlines)
            if not outlines:
                raise NotFoundError(f"{id} holds no pictures, and a manifest needs one")
            return self._publisher(view, base).manifest(id, subject, outlines)

    def info(self, id: int, base: str) -> Resource:
        """A picture's info.json."""
        with self._workspace.catalogue.view() as view:
            return self._publisher(view, base).info(id)

    def image(self, id: int, request: str = "full/max/0/default.jpg") -> bytes:
        """A picture or a part of it, encoded.

        `request` is region/size/rotation/quality.format, as in the Image API.
        """
        with self._workspace.catalogue.view() as view:
            full = self._size(view, id)
            wanted = ImageRequest.parse(request, full)
            item = None if self._is_guest else load_item(view, id)
        preview = preview_for(self._workspace, id)
        if item and not has_detail(_size_of(preview), wanted, full):
            with suppress(InputError, NotFoundError, OSError):  # its drive may be away
                return render(_original(item, full), wanted, full)
        return render([open_preview(preview)], wanted, full)

    @property
    def _is_guest(self) -> bool:
        return self._workspace.role == "guest"

    def _albums(self, view: View) -> dict[int, str]:
        return albums_in(view) | {id: name for id, name in self._names.items() if view.allows(id)}

    def _publisher(self, view: View, base: str) -> Publisher:
        return Publisher(base.rstrip("/"), cache(partial(self._size, view)))

    def _size(self, view: View, id: int) -> Size:
        if self._is_guest:
            return _size_of(stored_preview(self._workspace.store, view, id))
        query = "SELECT width, height FROM pictures WHERE id = ?"
        return served_size(view.db.execute(query, [view.picture_of(id)]).fetchone())


def _original(item: Item, size: Size) -> Pyramid:
    def decode() -> Image.Image:
        local_file(item)
        # Some formats would take too much memory at this size, and most can do with less.
        for share in (1, 0.7, 0.5):
            with suppress(LimitError):
                return decode_item(item, Fit.within(math.ceil(max(size) * share))).pixels
        raise LimitError(f"item {item.id} is too large for tiles")

    return _pyramids.get((item.sha256, item.page, item.moment), decode)


def _size_of(preview: bytes) -> Size:
    with Image.open(BytesIO(preview), formats=["JPEG"]) as image:
        return image.size
