"""Documents of IIIF Presentation 3, and of the Image API's info.json."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape

from findsight.core.fields import Value, field_named
from findsight.core.items import Item
from findsight.core.text import readable
from findsight.interchange.iiif.image_requests import MAX_AREA, MAX_SIDE, Size, largest
from findsight.interchange.iiif.outlines import Outline
from findsight.interchange.iiif.properties import Resource, listed
from findsight.interchange.iiif.pyramids import TILE, scale_factors

PRESENTATION = "http://iiif.io/api/presentation/3/context.json"
IMAGE = "http://iiif.io/api/image/3/context.json"

_THUMBNAIL_SIDE = 300
_LICENCES = ("http://creativecommons.org/", "http://rightsstatements.org/vocab/")
# Where a file lies, and what a machine has read from it, is no part of its description.
_UNSAID = ("name", "folder", "text", "subtitles", "speech")


@dataclass(frozen=True)
class Publisher:
    base: str  # the address below which the documents and the images are served
    size_of: Callable[[int], Size]

    def collection(self, albums: Iterable[tuple[int, str]]) -> Resource:
        members = [self._named(f"{id}/manifest.json", "Manifest", name) for id, name in albums]
        head = self._named("collection.json", "Collection", "Albums")
        return {"@context": PRESENTATION, **head, "items": members}

    def manifest(self, id: int, subject: Item | str, outlines: list[Outline]) -> Resource:
        """`subject` is the item that it is about, or the name of an album."""
        pictures = [picture for outline in outlines for picture in outline.pictures()]
        canvases = [self._canvas(picture, number) for number, picture in enumerate(pictures, 1)]
        name = subject if isinstance(subject, str) else self._title(subject) or "Untitled"
        manifest = {
            "@context": PRESENTATION,
            **self._named(f"{id}/manifest.json", "Manifest", name),
        }
        if isinstance(subject, Item):
            manifest |= self._description(subject)
        manifest |= {"thumbnail": canvases[0]["thumbnail"], "items": canvases}
        if any(outline.parts for outline in outlines):
            contents = self._named(f"{id}/contents", "Range", name)
            manifest["structures"] = [contents | {"items": [*map(self._range, outlines)]}]
        return manifest

    def info(self, id: int) -> Resource:
        width, height = size = self.size_of(id)
        factors = scale_factors(size)
        sizes = [(math.ceil(width / n), math.ceil(height / n)) for n in reversed(factors)]
        return {
            "@context": IMAGE,
            **self._service(id),
            "protocol": "http://iiif.io/api/image",
            "width": width,
            "height": height,
            "maxArea": MAX_AREA,
            "maxWidth": MAX_SIDE,  # which also bounds the height
            "sizes": [{"width": w, "height": h} for w, h in sizes if largest((w, h)) == (w, h)],
            "tiles": [{"width": TILE, "scaleFactors": factors}],
            "extraFormats": ["webp"],
            "extraQualities": ["color", "gray", "bitonal"],
            "extraFeatures": ["mirroring", "rotationArbitrary", "sizeUpscaling"],
        }

    def _canvas(self, item: Item, number: int) -> Resource:
        width, height = size = self.size_of(item.id)
        label = item.part or self._title(item) or str(number)
        canvas = self._named(f"{item.id}/canvas", "Canvas", label)
        scale = min(1, _THUMBNAIL_SIDE / max(size))
        small = max(1, round(width * scale)), max(1, round(height * scale))
        painting = {
            "id": f"{canvas['id']}/painting",
            "type": "Annotation",
            "motivation": "painting",
            "target": canvas["id"],
            "body": self._image(item.id, "max", largest(size)),
        }
        return canvas | {
            **self._description(item),
            "width": width,
            "height": height,
            "thumbnail": [self._image(item.id, "{},{}".format(*small), small)],
            "items": [
                {"id": f"{canvas['id']}/page", "type": "AnnotationPage", "items": [painting]}
            ],
        }

    def _range(self, outline: Outline) -> Resource:
        id = outline.item.id
        if not outline.parts:
            return {"id": f"{self.base}/{id}/canvas", "type": "Canvas"}
        named = self._named(f"{id}/range", "Range", self._title(outline.item) or "Untitled")
        return (
            named | self._description(outline.item) | {"items": [*map(self._range, outline.parts)]}
        )

    def _image(self, id: int, asked: str, size: Size) -> Resource:
        return {
            "id": f"{self.base}/{id}/full/{asked}/0/default.jpg",
            "type": "Image",
            "format": "image/jpeg",
            "width": size[0],
            "height": size[1],
            "service": [self._service(id)],
        }

    def _service(self, id: int) -> Resource:
        return {"id": f"{self.base}/{id}", "type": "ImageService3", "profile": "level2"}

    def _named(self, path: str, type: str, label: str) -> Resource:
        return {"id": f"{self.base}/{path}", "type": type, "label": {"none": [readable(label)]}}

    def _title(self, item: Item) -> str:
        has_only_a_lent_title = "title" in item.fields and not item.title
        names = "label", *["name"] * has_only_a_lent_title, "title", "identifier", "name", "folder"
        return next((str(value) for name in names for value in listed(item.fields.get(name))), "")

    def _description(self, item: Item) -> Resource:
        fields = {
            name: listed(value) for name, value in item.fields.items() if is_descriptive(name)
        }
        described: Resource = {}
        if "caption" in fields:
            described["summary"] = _text(fields.pop("caption"))
        if "credit" in fields:
            described["requiredStatement"] = _pair("credit", fields.pop("credit"))
        for rights in fields.get("rights", [])[:1]:
            # IIIF takes only these licences, and only in their http form.
            if (licence := str(rights).replace("https:", "http:", 1)).startswith(_LICENCES):
                described["rights"] = licence.split()[0]
        if fields:
            described["metadata"] = [_pair(name, values) for name, values in fields.items()]
        return described


def is_descriptive(name: str) -> bool:
    """Camera data, positions and patients' details never enter a manifest."""
    is_words = field_named(name).keyword or name in ("date", "rights", "level")
    return is_words and name not in _UNSAID and not name.startswith("patient_")


def _pair(name: str, values: list[Value]) -> Resource:
    return {"label": {"en": [name.replace("_", " ").capitalize()]}, "value": _text(values)}


def _text(values: list[Value]) -> Resource:
    """Viewers take a value with tags for HTML, so one that has a < is escaped as such."""
    texts = (readable(str(value)) for value in values)
    return {"none": [f"<span>{escape(text)}</span>" if "<" in text else text for text in texts]}
