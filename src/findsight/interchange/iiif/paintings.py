"""What is painted on a canvas, and how to ask for it at a bounded size."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from findsight.interchange.iiif.properties import Resource, id_of, listed, resources, type_of

_IMAGE_REQUEST = re.compile(r"/full/[^/]+/0/\w+\.\w+$")
_IMAGE_API = re.compile(r"ImageService(\d)|api/image/(\d)|image-api/")


@dataclass(frozen=True)
class Painting:
    address: str  # of the static resource
    service: str  # of the Image API, where it has one
    version: int  # of that API
    can_scale: bool
    size: tuple[int, int] | None
    is_picture: bool  # and not sound or video

    @property
    def key(self) -> str:
        return self.service or self.address

    @property
    def name(self) -> str:
        """By which the institution's own copy of the file is likely to go."""
        return unquote(_IMAGE_REQUEST.sub("", self.key.partition("?")[0])).rpartition("/")[2]

    def addresses(self, longest: int) -> list[str]:
        """To try in turn. Servers differ in the sizes that they understand."""
        sizes = [f"!{longest},{longest}"]
        if self.size:  # a width alone is the one form that every server of level 1 takes
            width = self.size[0] * min(longest, max(self.size)) // max(self.size)
            sizes.insert(0, f"{max(1, width)},")
        if not self.can_scale:
            sizes = ["max" if self.version == 3 else "full"]
        quality = "native" if self.version == 1 else "default"
        requests = [f"{self.service}/full/{size}/0/{quality}.jpg" for size in sizes if self.service]
        order = [*requests, self.address] if self.can_scale else [self.address, *requests]
        return [*dict.fromkeys(filter(None, order))]


def paintings_on(canvas: Resource) -> Iterator[Painting]:
    pages = resources(canvas.get("items"))
    annotations = [each for page in pages for each in resources(page.get("items"))]
    for annotation in annotations + resources(canvas.get("images")):
        if "painting" in str(annotation.get("motivation", "painting")):
            for body in resources(annotation.get("body") or annotation.get("resource")):
                if (painting := _painting(_chosen(body), canvas)).key:
                    yield painting


def _chosen(body: Resource) -> Resource:
    """The first of a choice, or the whole of which a part is shown."""
    inner = {"Choice": ("default", "items", "item"), "SpecificResource": ("source", "full")}
    options = [each for name in inner.get(type_of(body), ()) for each in resources(body.get(name))]
    return _chosen(options[0]) if options else body


def _painting(body: Resource, canvas: Resource) -> Painting:
    service, version, profile = {}, 2, ""
    for each in resources(body.get("service")):
        profile = str(listed(each.get("profile"))[:1])
        named = _IMAGE_API.search(json.dumps([type_of(each), each.get("@context"), profile]))
        if named or not (type_of(each) or each.get("profile")):
            service, version = each, int(named[1] or named[2] or 1) if named else 2
            break
    return Painting(
        address=id_of(body),
        service=id_of(service).removesuffix("/info.json").rstrip("/"),
        version=version,
        can_scale=bool(service) and "level0" not in profile,
        size=_size(service) or _size(body) or _size(canvas),
        is_picture=type_of(body) in ("Image", ""),
    )


def _size(resource: Resource) -> tuple[int, int] | None:
    width, height = (str(resource.get(side)) for side in ("width", "height"))
    is_given = all(re.fullmatch(r"[1-9]\d{0,8}", side) for side in (width, height))
    return (int(width), int(height)) if is_given else None
