"""HTML from outside, reduced to text."""

import re
from typing import Any

from lxml import etree

_TAG = re.compile(r"</[a-z][a-z0-9]*\s*>|<(?:br|img|p)\b[^<>]*>", re.IGNORECASE)
_BLOCKS = {"br", "p", "div", "li", "tr", "td", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6"}


def parse_html(html: str) -> Any:
    """The root element, however broken the markup. Scripts and styles are left out."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(html.encode(errors="replace") or b" ", parser)
    if root is None:
        return etree.Element("html")
    etree.strip_elements(root, "script", "style", with_tail=False)
    for block in root.iter(*_BLOCKS):
        block.text, block.tail = _on_new_line(block.text), _on_new_line(block.tail)
    return root


def text_of(element: Any) -> str:
    lines = "".join(element.itertext()).splitlines()
    return "\n".join(" ".join(words) for line in lines if (words := line.split()))


def plain(text: str) -> str:
    """Text that may be HTML. One without tags, such as "a < b", stays as it is."""
    return text_of(parse_html(text)) if _TAG.search(text) else text.strip()


def _on_new_line(text: str | None) -> str:
    """The parser lets control characters through, which an element then refuses to take."""
    return "\n" + re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", text or "")
