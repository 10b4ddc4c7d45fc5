"""Writing XML one record at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Protocol, cast

from lxml import etree
from lxml.builder import ElementMaker

from findsight.core.fields import Fields
from findsight.core.text import printable
from findsight.interchange.records import Record
from findsight.interchange.standards.parsing import Element
from findsight.interchange.standards.recognising import SIGNATURE
from findsight.interchange.standards.trees import Placed
from findsight.interchange.standards.values import STAND_INS

XSI = "http://www.w3.org/2001/XMLSchema-instance"

_DECLARATION = f'<?xml version="1.0" encoding="UTF-8"?>\n{SIGNATURE}'
_GAP = "<?parts ?>"
_NAMESPACES = re.compile(r'^(<[^\s>]+)(?: xmlns(?::\w+)?="[^"]*")+')
_END = Placed(0, Record())


class Builder(Protocol):
    """Makes elements, as in `E.did(child, "text", name="value")` or `E("did", child)`."""

    def __call__(self, tag: str, /, *content: object, **attributes: str) -> Element: ...
    def __getattr__(self, tag: str) -> Callable[..., Element]: ...


def builder(namespace: str, prefixes: Mapping[str, str], *, is_default: bool = True) -> Builder:
    default: dict[str | None, str] = {None: namespace} if is_default else {}
    return cast(Builder, ElementMaker(namespace=namespace, nsmap=default | dict(prefixes)))


class Texts:
    """A record's values as XML can hold them. Each field is taken once."""

    def __init__(self, fields: Fields) -> None:
        self._texts = {
            printable(name): [text for value in values if (text := printable(str(value)).strip())]
            for name, values in fields.items()
        }
        for name, other in STAND_INS.items():
            if name not in self._texts and other in self._texts:
                self._texts[name] = self._texts[other]

    def peek(self, name: str) -> list[str]:
        return self._texts.get(name, [])

    def take(self, name: str) -> list[str]:
        return self._texts.pop(name, [])

    def rest(self) -> list[tuple[str, str]]:
        return [(name, text) for name in list(self._texts) for text in self.take(name)]


@dataclass(frozen=True)
class Entry:
    """A record that is about to be written."""

    record: Record
    texts: Texts
    whole: "Entry | None"  # of which it is a part
    first_part: Record | None

    @property
    def has_parts(self) -> bool:
        return self.first_part is not None

    @property
    def key(self) -> str:
        return printable(self.record.key or "")


def gap() -> Element:
    """Marks where an element's parts go. Without it, they go at its end."""
    return etree.PI("parts")


def document(
    root: Element, outline: Iterable[Placed], element_of: Callable[[Entry], Element]
) -> Iterator[bytes]:
    """`root` declares every namespace, under the prefixes that the elements use."""
    head, tail, indent = _split(root, 0)
    yield f"{_DECLARATION}\n{head}".encode()
    opened: list[tuple[Entry | None, str, int]] = [(None, tail, indent)]
    for (depth, record), following in pairwise(chain(outline, [_END])):
        whole, _, indent = opened[depth]
        first_part = following.record if following.depth > depth else None
        entry = Entry(record, Texts(record.fields), whole, first_part)
        head, tail, inner = _split(element_of(entry), indent, entry.has_parts)
        opened.append((entry, tail, inner))
        text = "\n" + "  " * indent + _NAMESPACES.sub(r"\1", head)
        while len(opened) > following.depth + 1:
            text += opened.pop()[1]
        yield text.encode()
    yield f"{opened[0][1]}\n".encode()


def _split(element: Element, indent: int, has_parts: bool = True) -> tuple[str, str, int]:
    """What comes before its parts, what comes after them, and how far they are indented."""
    if has_parts and next(element.iter(etree.PI), None) is None:
        element.append(gap())
    etree.indent(element, level=indent)
    head, _, tail = etree.tostring(element, encoding="unicode").partition(_GAP)
    return head.rstrip(), tail, (len(head) - len(head.rstrip(" "))) // 2
