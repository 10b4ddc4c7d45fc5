"""Finding aids in EAD 2002 and EAD3, with or without a namespace."""

import re
from collections.abc import Iterator
from pathlib import Path

from findsight.interchange.records import Record
from findsight.interchange.standards import ead_terms as terms
from findsight.interchange.standards.parsing import (
    Element,
    attribute,
    is_verbatim,
    name_of,
    nested_records,
    text_at,
    within,
)
from findsight.interchange.standards.values import Collector, located

_COMPONENTS = {"c", *(f"c{depth:02}" for depth in range(1, 13))}
_GROUPS = {"did", "descgrp", "admininfo", "add", "physdescset", "daogrp", "daoset"}
_FIELDS = {element: name for name, element in (terms.SUMMARY | terms.NOTES).items()}
_FIELDS |= {"physdescstructured": "extent", "note": "note", "didnote": "note", "index": "index"}
_FIELDS |= {"legalstatus": "access", "organization": "arrangement"}
_ACCESS_FIELDS = {element: name for name, element in terms.ACCESS_POINTS.items()}
_ACCESS_FIELDS |= {"famname": "person"}
_ACCESS_FIELDS |= dict.fromkeys(("name", "title", "occupation", "function"), "tag")
_NAMES = {"persname", "corpname", "famname", "name"}

# Marks that XML cannot hold stand for breaks, until it is known which of several is the strongest.
_PARAGRAPH, _LINE, _CELL = "\x01", "\x02", "\x03"
_BREAKS = {_PARAGRAPH: "\n\n", _LINE: "\n", _CELL: ", "}
_SET_OFF = {
    **dict.fromkeys(("p", "blockquote", "list", "chronlist", "table"), _PARAGRAPH),
    **dict.fromkeys(("head", "listhead", "defitem", "chronitem", "row", "indexentry"), _LINE),
    **dict.fromkeys(("addressline", "bibref", "archref"), _LINE),
    **dict.fromkeys(("entry", "event", "part", "head01", "head02"), _CELL),
    **dict.fromkeys(("extent", "physfacet", "dimensions"), _CELL),
}
_ENDINGS = {"label": ": ", "quantity": " "}
_WRAPPING = re.compile(r"(?<! ) *[\r\n\t][ \t\r\n]*")  # looking behind keeps a run of spaces linear
_MARKS = re.compile("(?<! ) *[\x01-\x03][ \x01-\x03]*")


def read(path: Path) -> Iterator[Record]:
    lack = "describes nothing: it has no <archdesc> with content"
    return nested_records(path, _is_unit, _record, if_none=lack)


def _is_unit(element: Element) -> bool:
    name = name_of(element)
    return name in _COMPONENTS or (name == "archdesc" and element.get("altrender") != terms.WRAPPER)


def _record(unit: Element) -> Record:
    found, files = Collector(), []
    for element in _statements(unit):
        name = name_of(element)
        if name in ("dao", "daoloc"):
            if "thumb" not in (attribute(element, "role") + attribute(element, "label")).lower():
                files.append(attribute(element, "href"))
        elif name == "controlaccess":
            for term in element.iter():
                if field := _ACCESS_FIELDS.get(name_of(term)):
                    found.add(field, _text(term))
        elif name == "odd" and element.get("type") == terms.OWN_FIELD:
            found.add(text_at(element, "head"), _text(element))
        elif field := _FIELDS.get(name):
            is_internal = element.get("audience") == "internal" and field not in terms.SUMMARY
            found.add(terms.INTERNAL_NOTE if is_internal else field, *_values(element, name))
    _dates(unit, found)
    if "level" not in found.fields:
        level = unit.get("level", "")
        found.add("level", unit.get("otherlevel", "") if level == "otherlevel" else level)
    if unit.get("audience") == "internal":
        found.add("audience", "internal")
    return located(found.fields, _key(unit), files)


def _key(unit: Element) -> str | None:
    """An id is unique only within its finding aid."""
    is_top, id = name_of(unit) == "archdesc", unit.get("id")
    if not (is_top or id):
        return None
    root = unit.getroottree().getroot()
    aid = text_at(root, "eadheader/eadid") or text_at(root, "control/recordid")
    return (aid if is_top else f"{aid}#{id}") if aid else None


def _statements(group: Element) -> Iterator[Element]:
    for element in group:
        if name_of(element) in _GROUPS:
            yield from _statements(element)
        else:
            yield element


def _values(element: Element, name: str) -> list[str]:
    if name == "container":
        kind = element.get("type") or element.get("localtype") or ""
        return [f"{kind.capitalize()} {_text(element)}".strip()]
    if name == "langmaterial" and (languages := within(element, ".//language")):
        return [_text(language) or language.get("langcode", "") for language in languages]
    names = [part for part in element if name_of(part) in _NAMES]
    if names and name in ("origination", "repository"):
        return list(map(_text, names))
    return [_text(element)]


def _dates(unit: Element, found: Collector) -> None:
    """The date is what can be searched. Wording that says more or other than it is kept too."""
    for element in within(unit, "did//unitdate"):
        text, normal = _text(element), terms.normal(element.get("normal", ""))
        if "bulk" in (element.get("type"), element.get("unitdatetype")):
            found.add("date_note", text if "bulk" in text.lower() else f"bulk {text or normal}")
        elif normal and normal != terms.normal(text):
            found.add("date", normal)
            found.add("date_note", text)
        else:
            found.add("date", _without_stop(text))
    if not any(terms.normal(str(date)) for date in found.fields.get("date", [])):
        for element in within(unit, "did/unitdatestructured//*"):
            if name_of(element) in ("datesingle", "daterange"):
                ends = list(element) if name_of(element) == "daterange" else [element]
                found.add("date", "/".join(end.get("standarddate") or _text(end) for end in ends))


def _without_stop(text: str) -> str:
    return text.rstrip(".,;") if terms.normal(text.rstrip(".,;")) else text


def _text(element: Element) -> str:
    """Its running text, without the heading that only names the element."""
    if is_verbatim(element) and (written := _as_written(element)) is not None:
        return written
    if not len(element):
        return _WRAPPING.sub(" ", element.text or "").strip()
    lines = _marked(element, is_outermost=True).split("\n")
    marked = "\n".join(line.strip(" ") for line in lines).strip(" \n\x01\x02\x03")
    return _MARKS.sub(lambda marks: _BREAKS[min(marks[0].replace(" ", ""))], marked)


def _as_written(element: Element) -> str | None:
    """The text of an export, unless someone has since added markup or wrapped a line."""
    paragraphs = []
    for paragraph in within(element, "p") or [element]:
        lines = [paragraph.text or "", *(line_break.tail or "" for line_break in paragraph)]
        lines = [line if line.strip() else "" for line in lines]  # those only indent a tag
        if "\n" in "".join(lines) or any(name_of(part) != "lb" for part in paragraph):
            return None
        paragraphs.append("\n".join(lines))
    is_plain = all(name_of(part) in ("head", "p", "lb") for part in element)
    return "\n\n".join(paragraphs).strip() if is_plain else None


def _marked(element: Element, *, is_outermost: bool = False) -> str:
    text = _WRAPPING.sub(" ", element.text or "")
    for child in element:
        name = name_of(child)
        if name == "lb":
            text += "\n"
        elif not (is_outermost and name == "head"):
            is_item = name == "item" and name_of(element) == "list"
            mark = _LINE if is_item else _SET_OFF.get(name, "")
            inner = _marked(child) or attribute(child, "href")
            if name in _ENDINGS:
                inner = inner.rstrip(": ") + _ENDINGS[name]
            text += f"{mark}{inner}{mark}"
        tail = _WRAPPING.sub(" ", child.tail or "")
        text += tail.lstrip(" ") if text.endswith(" ") else tail
    return text
