"""A web page's links, and its pictures with the text around them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from httpx2 import URL

from findsight.core.fields import Fields
from findsight.interchange.fetching.addresses import FetchError, web_address
from findsight.interchange.fetching.fetcher import ROBOT, Reply
from findsight.interchange.markup import parse_html, text_of

ICON_SIDE = 64  # a picture narrower than this is an icon, a rule or a counter

_PICTURES = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".avif", ".tif", ".tiff", ".jp2", ".jxl")
_DRAWINGS = (".svg", ".ico")
# Scripts that load pictures lazily keep the real address in one of these. Best first.
_SOURCES = ("data-full", "data-original", "data-srcset", "data-src", "data-lazy-src", "srcset")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:,+(?!\S)|\s+([\d.]+)[wx]\s*(?:,|$)|\s*,|\s*$)")
_FURNITURE = re.compile(r"(?<![a-z])(icon|favicon|logo|sprite|avatar|emoji|spinner)(?![a-z])")
_CONTEXT_LETTERS = 600


@dataclass(frozen=True)
class Shown:
    """A picture on a page."""

    addresses: list[URL]  # the largest first
    fields: Fields


@dataclass(frozen=True)
class WebPage:
    links: list[URL]
    pictures: list[Shown]


def read_page(reply: Reply) -> WebPage:
    """Without what the page asks robots to leave alone."""
    root = parse_html(_decoded(reply))
    base = next(_addresses(root.xpath("//base/@href"), reply.url), reply.url)
    wishes = _wishes(root, reply)
    anchors = [a for a in root.xpath("//a[@href]|//area[@href]") if not _is_unfollowed(a)]
    if wishes & {"none", "nofollow"}:
        anchors = []
    targets = {a: url for a in anchors for url in _addresses([a.get("href")], base)}
    links = [url for url in targets.values() if not _ends(url, _PICTURES + _DRAWINGS)]
    links += _addresses(root.xpath("//frame/@src") if anchors else [], base)
    if wishes & {"none", "noindex", "noimageindex"}:
        return WebPage(links, [])
    page = {"page_title": root.findtext(".//title"), "source_page": str(reply.url)}
    full_size = {a: url for a, url in targets.items() if _ends(url, _PICTURES)}
    pictures = []
    for image in root.iter("img"):
        if not _is_icon(image):
            linked = full_size.pop(next(image.iterancestors("a"), None), None)
            sources = [
                url for url in _addresses(_sources(image), base) if not _ends(url, _DRAWINGS)
            ]
            if addresses := [*dict.fromkeys([linked, *sources] if linked else sources)]:
                pictures.append(Shown(addresses, _fields(image, image.get("alt"), page)))
    pictures += (Shown([url], _fields(a, text_of(a), page)) for a, url in full_size.items())
    return WebPage(links, pictures)


def _decoded(reply: Reply) -> str:
    declared = re.search(rb"charset=[\"']?([\w-]+)", reply.content[:2048], re.IGNORECASE)
    for encoding in filter(None, (reply.charset, declared and declared[1].decode(), "utf-8")):
        with suppress(LookupError, UnicodeError):
            return reply.content.decode(encoding)
    return reply.content.decode("cp1252", "replace")


def _wishes(root: Any, reply: Reply) -> set[str]:
    said = reply.headers.get_list("x-robots-tag") + [
        meta.get("content", "")
        for meta in root.iter("meta")
        if meta.get("name", "").lower() in ("robots", ROBOT.lower())
    ]
    return set(re.split(r"[\s,]+", ",".join(said).lower()))


def _is_unfollowed(anchor: Any) -> bool:
    return "nofollow" in anchor.get("rel", "").lower().split()


def _is_icon(image: Any) -> bool:
    sides = (image.get(side, "").removesuffix("px") for side in ("width", "height"))
    is_lazy = any(name.startswith("data-") and name in _SOURCES for name in image.attrib)
    is_tiny = any(re.fullmatch(r"\d\d?", side) and int(side) < ICON_SIDE for side in sides)
    names = f"{image.get('class', '')} {image.get('id', '')}".lower()
    return (is_tiny and not is_lazy) or bool(_FURNITURE.search(names))


def _sources(image: Any) -> Iterator[str]:
    for element in (image, *image.xpath("ancestor::picture[1]//source")):
        for name in _SOURCES:
            if value := element.get(name, "")[:10_000]:
                yield _largest(value) if name.endswith("srcset") else value
    yield image.get("src", "")


def _largest(srcset: str) -> str:
    candidates = _CANDIDATE.findall(srcset) if "data:" not in srcset else []
    sizes = {address: size for address, size in candidates if size.count(".") < 2}
    return max(sizes, key=lambda address: float("0" + (sizes[address] or "1")), default="")


def _addresses(texts: Iterable[str], base: URL) -> Iterator[URL]:
    for text in filter(None, texts):
        with suppress(FetchError):  # such as mailto: and data:
            yield web_address(text, base)


def _ends(url: URL, endings: tuple[str, ...]) -> bool:
    return PurePosixPath(url.path).suffix.lower() in endings


def _fields(element: Any, alt: str | None, page: dict[str, str | None]) -> Fields:
    captions = element.xpath("ancestor::figure[1]//figcaption")
    caption = text_of(captions[0]) if captions else None
    texts = {
        "title": element.get("title"),
        "caption": caption or alt,
        "alt": alt if caption and alt != caption else None,
        "context": _context(element),
    }
    tidied = {name: " ".join((text or "").split()) for name, text in (texts | page).items()}
    return {name: [text] for name, text in tidied.items() if text}


def _context(element: Any) -> str:
    """The paragraph or cell that holds it, or else the nearest paragraphs before and after."""
    for holder in islice((element, *element.iterancestors()), 5):
        if holder.tag in ("p", "li", "td", "dd") and (text := text_of(holder)):
            return text[:_CONTEXT_LETTERS]
        near = holder.xpath(
            "preceding-sibling::*[position() < 3][self::p or self::h1 or self::h2 or self::h3]"
            "[not(.//img)][1] | following-sibling::*[position() < 3][self::p][not(.//img)][1]"
        )
        if text := " ".join(
            text_of(part)[: _CONTEXT_LETTERS // len(near)] for part in near
        ).strip():
            return text
    return ""
