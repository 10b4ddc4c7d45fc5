"""Reading XML from strangers. Nothing but the file itself is ever loaded."""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import cache
from html.entities import html5
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, TypeAlias

from lxml import etree

from findsight.core.errors import InputError, LimitError
from findsight.interchange.records import Record
from findsight.interchange.standards.recognising import is_signed

Element: TypeAlias = etree._Element

_CHUNK = 1 << 16
_RELEASED = "released"
_WRAPPING = re.compile(r"\n[ \t]+")  # where an editor has broken and indented a long line
_ADVICE = re.compile(r", (?:line \d+, column \d+|see xmlCtxt|try XML_|use XML_).*", re.DOTALL)


def elements(
    source: Path | bytes, name: str, event: Literal["start", "end"] = "end"
) -> Iterator[Element]:
    """Each element as it ends, or starts. `name` stands for the source in messages."""
    parser: Any = _Parser(
        [event],
        load_dtd=True,  # from `_Nowhere`, which answers every request
        resolve_entities=True,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    parser.resolvers.add(_Nowhere(name))
    try:
        with (
            nullcontext(BytesIO(source)) if isinstance(source, bytes) else source.open("rb") as file
        ):
            chunk = file.read(_CHUNK).lstrip()  # scripts leave blank lines above the declaration
            if not chunk:
                raise InputError(f"{name} is empty")
            parser.reads_own_export = is_signed(chunk)
            while chunk:
                parser.feed(chunk)
                yield from (element for _, element in parser.read_events())
                chunk = file.read(_CHUNK)
        parser.close()
        yield from (element for _, element in parser.read_events())
    except etree.XMLSyntaxError as error:
        raise _refusal(name, error) from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def nested_records(
    path: Path,
    is_record: Callable[[Element], bool],
    record_of: Callable[[Element], Record],
    *,
    if_none: str,
) -> Iterator[Record]:
    """The outermost records. Those inside one are its parts, and `record_of` never sees them.

    A file without any is refused with its name and the words `if_none`.
    """
    parts: dict[Element, list[Record]] = {}
    is_empty = True
    for element in filter(is_record, elements(path, path.name)):
        record = record_of(element)
        record.parts, record.origin = parts.pop(element, []), origin_of(element)
        whole = next(filter(is_record, element.iterancestors()), None)
        release(element)
        if whole is None:
            is_empty = False
            yield record
        else:
            parts.setdefault(whole, []).append(record)
    if is_empty:
        raise InputError(f"{path.name} {if_none}")


def root_name(source: Path | bytes, name: str) -> str:
    return name_of(next(elements(source, name, "start")))


def release(element: Element) -> None:
    """Forget an element that has been read, so that a file of any length fits into memory."""
    element.clear()
    element.tag = _RELEASED  # the parser may still need it, so the next one removes it
    before, parent = element.getprevious(), element.getparent()
    if parent is not None and before is not None and before.tag == _RELEASED:
        parent.remove(before)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str:
    """In any namespace, since `href` and `xlink:href` are both met with."""
    found = (value for key, value in element.items() if str(key).rpartition("}")[2] == name)
    return str(next(found, "")).strip()


def within(element: Element, path: str) -> list[Element]:
    """Those at a path such as "did/unitid" or "did//extent", in any namespace."""
    return element.findall(_in_any_namespace(path))


def texts(element: Element, path: str) -> list[str]:
    return [text for found in within(element, path) if (text := text_of(found))]


def text_at(element: Element, path: str) -> str:
    return next(iter(texts(element, path)), "")


def text_of(element: Element) -> str:
    text = "".join(map(str, element.itertext())) if len(element) else element.text or ""
    lines = _WRAPPING.split(text.strip())
    return text.strip() if lines[1:] and is_verbatim(element) else " ".join(map(str.strip, lines))


def is_verbatim(element: Element) -> bool:
    """Findsight wraps no lines, so in its own exports all spacing belongs to the values."""
    return getattr(element.getroottree().parser, "reads_own_export", False)


def origin_of(element: Element) -> str:
    return f"line {element.sourceline}"


class _Parser(etree.XMLPullParser):
    reads_own_export = False


class _Nowhere(etree.Resolver):
    """Stands in for every other file. Of a DTD, only names such as &eacute; are ever missed."""

    def __init__(self, name: str) -> None:
        self._name = name

    def resolve(self, address: str | None, _: str | None, context: Any) -> Any:  # type: ignore[override]
        if address is None or address.lower().endswith((".dtd", ".ent")):
            return self.resolve_string(_character_entities(), context, base_url=None)
        raise InputError(
            f"{self._name} includes {address[:200]!r} as an external entity, which is never "
            "loaded; put its content into the file"
        )


@cache
def _character_entities() -> str:
    return "".join(
        f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(letter)};" for letter in letters)}">'
        for name, letters in html5.items()
        if name.endswith(";") and name not in ("lt;", "gt;", "amp;", "quot;", "apos;")
    )


@cache
def _in_any_namespace(path: str) -> str:
    return re.sub(r"(^|/)(?=\w)", r"\1{*}", path)


def _refusal(name: str, error: etree.XMLSyntaxError) -> InputError:
    problem = " ".join(_ADVICE.sub("", error.msg).split())[:200]
    if re.search("amplification|entity (?:nesting|reference loop)", problem):
        return LimitError(f"{name}: its entities expand far beyond the size of the file")
    if re.search("Excessive depth|Resource limit", problem):
        return LimitError(f"{name}, line {error.lineno}: {problem}")
    return InputError(f"{name}, line {error.lineno}: this is not well-formed XML ({problem})")
