"""From a filter to a mask over the nodes."""

import difflib
import math
import os
import re
from collections.abc import Iterable
from functools import reduce

import numpy as np

from findsight.catalogue import albums, areas, subtrees
from findsight.catalogue.comments import finding as comments
from findsight.catalogue.filter_syntax import Filter, Operand, Term, asks_for, parse_filter
from findsight.catalogue.memo import followed_nodes, once
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.phrases import nodes_with_phrase
from findsight.catalogue.view import View
from findsight.catalogue.vocabulary import tags
from findsight.core.dates import parse_date
from findsight.core.errors import FilterError
from findsight.core.fields import BUILT_IN, EVIDENCE, KNOWN_FIELDS, canonical, field_named
from findsight.core.text import fold, number_in

_WITH_FIELD = "SELECT node FROM fields WHERE wins AND name = ?"
_NUMBER = re.compile(r"([-+]?(?:\d++\.?\d*|\.\d+))(?:/(0*[1-9]\d*))?(?: ?([kmg])b)?", re.I)
_FORMATS = {"jpg": "jpeg", "tif": "tiff", "heif": "heic", "dcm": "dicom", "jp 2": "jpeg 2000"}
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9}


def filter_mask(view: View, where: str | None) -> Mask:
    """The visible nodes that pass `where`: pictures and pages, unless it names a kind."""
    if not where or where.isspace():
        return view.visible & view.table.leaves
    tree = parse_filter(where)
    mask = view.visible & _evaluate(view, tree)
    return mask if asks_for(tree, "kind") else mask & view.table.leaves


def field_names(view: View) -> list[str]:
    """The known fields and those that people have added."""
    if view.table.withheld is None:
        return _names_in_use(view)
    return list(once(view.table, "field names", lambda: _names_in_sight(view)))


def _names_in_sight(view: View) -> list[str]:
    """Without those that only withheld items have."""
    return [
        name
        for name in _names_in_use(view)
        if name in KNOWN_FIELDS
        or view.visible[view.with_heirs(_with_field(view, name, "1"), name)[0]].any()
    ]


def _names_in_use(view: View) -> list[str]:
    in_use = view.db.execute(
        """
        WITH RECURSIVE used (name) AS (
            SELECT min(name) FROM fields WHERE wins
            UNION ALL
            SELECT (SELECT min(name) FROM fields WHERE wins AND name > used.name)
            FROM used WHERE name NOT NULL
        )
        SELECT name FROM used WHERE name NOT NULL
        """
    )
    names = dict.fromkeys([*KNOWN_FIELDS, *(name for (name,) in in_use)])
    return [name for name in names if name != EVIDENCE]


def not_among(name: str, choices: Iterable[str], noun: str) -> str:
    """A message for a `name` that is none of `choices`."""
    nearest = difflib.get_close_matches(name, list(choices), n=1, cutoff=0.4)
    return f"there is no {noun} {name[:80]!r}" + (
        f"; did you mean {nearest[0]}?" if nearest else ""
    )


def _evaluate(view: View, tree: Filter) -> Mask:
    if isinstance(tree, Term):
        return view.table.mask_of(_matches(view, tree))
    masks = (_evaluate(view, part) for part in tree.parts)
    if tree.operator == "not":
        return ~next(masks)
    return reduce(np.logical_or if tree.operator == "any" else np.logical_and, masks)


def _matches(view: View, term: Term) -> Ids:
    field, value = term.field, term.value
    is_plain = term.comparison in (":", "=")
    if field == "id":
        low, high = bounds_of(term)
        return view.ids("SELECT id AS node FROM nodes WHERE id BETWEEN ? AND ?", [low, high])
    if field in BUILT_IN:
        if value is None or not is_plain:
            raise FilterError(f"{field} takes one value, not a range", term.position)
        own_terms = {"has": _having, "kind": _of_kind, "path": _on_path}
        return (own_terms | albums.TERMS | areas.TERMS | subtrees.TERMS | tags.TERMS)[field](
            view, value
        )
    if field is not None:
        _require_field(view, field, term.position)
    if value is not None and is_plain and field_named(field or "").type == "text":
        own = _with_text(view, field, value, whole=term.comparison == "=")
        if field and field not in KNOWN_FIELDS and (number := _as_number(value)) is not None:
            own = np.union1d(
                own, _with_field(view, field, "low = ? AND value NOT GLOB '0*'", number)
            )
    else:
        # A vague date matches whenever it may lie in the range.
        own = _with_field(view, field, "high >= ? AND low <= ?", *bounds_of(term))
    return np.append(view.with_heirs(own, field)[0], _indirectly(view, term))


def _indirectly(view: View, term: Term) -> Ids:
    """The items that match by a comment, or by a synonym or a narrower term among their tags."""
    field, value = term.field, term.value
    if field == comments.DATE_FIELD:
        return comments.with_date(view, *bounds_of(term))
    if value is None or term.comparison not in (":", "="):
        return np.empty(0, np.int64)
    whole = term.comparison == "="
    found = comments.with_words(view, fold(value.text), field, whole=whole, prefix=value.is_prefix)
    if field in (None, "tag") and not (whole or value.is_prefix):
        return np.append(found, tags.under_label(view, value.text))
    return found


def _as_number(value: Operand) -> float | None:
    """So that 1200 finds 1,200. With a leading zero it is a code, and 0042 is not 42."""
    return None if value.is_prefix or value.text.startswith("0") else number_in(value.text)


def _with_field(view: View, name: str | None, test: str, *parameters: object) -> Ids:
    return followed_nodes(view.db, view.table, f"wins AND name = ? AND {test}", [name, *parameters])


def _require_field(view: View, name: str, position: int) -> None:
    is_known = name in KNOWN_FIELDS and name != EVIDENCE
    if not is_known and name not in (names := field_names(view)):
        raise FilterError(not_among(name, [*names, *BUILT_IN], "field"), position)


def _with_text(view: View, field: str | None, value: Operand, *, whole: bool) -> Ids:
    if folded := fold(value.text):
        folded = _FORMATS.get(folded, folded) if field == "format" else folded
        return nodes_with_phrase(view, folded, field, whole=whole, prefix=value.is_prefix)
    # Nothing but punctuation, which has no place in the word index.
    test = "value = ?" if whole else "instr(value, ?)"
    return _with_field(view, field, test, value.text)


def _having(view: View, value: Operand) -> Ids:
    name = "latitude" if value.text.lower() in ("gps", "location") else canonical(value.text)
    _require_field(view, name, value.position)
    own = _with_field(view, name, "value NOT NULL")
    return np.append(view.with_heirs(own, name)[0], comments.with_any(view, name))


def _of_kind(view: View, value: Operand) -> Ids:
    kind = value.text.lower()
    if kind not in KINDS:
        raise FilterError(not_among(kind, KINDS, "kind"), value.position)
    return np.flatnonzero(view.table.kind == KINDS.index(kind))


def _on_path(view: View, value: Operand) -> Ids:
    """The phrase may lie among the folders, or run from the last folder into the file's name."""
    head, _, tail = value.text.replace("\\", "/").rpartition("/")
    end = "" if value.is_prefix else " "
    phrase, lead = f" {fold(value.text)}{end}", f" {fold(head)} ".replace("  ", " ")
    inside, before = [], []
    for folder, path in view.db.execute("SELECT node, path FROM folders"):
        folded = f" {fold(os.fsdecode(path))} "
        if phrase in folded:
            inside.append(folder)
        elif folded.endswith(lead):
            before.append(folder)
    in_folders, next_to_folders = (
        view.ids("SELECT node FROM json_each(?) CROSS JOIN files ON folder = value", [str(folders)])
        for folders in (inside, before)
    )
    named = _with_text(view, "name", Operand(tail, value.position, value.is_prefix), whole=False)
    files = np.append(in_folders, named[view.table.mask_of(next_to_folders)[named]])
    return np.append(view.with_heirs(files)[0], np.array(inside, np.int64))


def bounds_of(term: Term) -> tuple[float, float]:
    """The closed interval that a comparison or range admits."""
    first, last = _interval(term, term.value) if term.value else (-math.inf, math.inf)
    match term.comparison:
        case "<":
            return -math.inf, math.nextafter(first, -math.inf)
        case "<=":
            return -math.inf, last
        case ">":
            return math.nextafter(last, math.inf), math.inf
        case ">=":
            return first, math.inf
        case "..":
            last = _interval(term, term.upper)[1] if term.upper else math.inf
            if last < first:
                raise FilterError("this range ends before it starts", term.position)
    return first, last


def _interval(term: Term, operand: Operand) -> tuple[float, float]:
    shown = repr(operand.text[:80])
    if field_named(term.field or "").type == "date":
        if span := parse_date(operand.text):
            return span.start, span.end - 1
        raise FilterError(
            f"{shown} is not a date; write it like 2019, 2019-05, 2019-05-21 or 1890s",
            operand.position,
        )
    if (number := number_in(operand.text)) is not None:
        return number, number
    if match := _NUMBER.fullmatch(operand.text):
        number = float(match[1]) / float(match[2] or 1) * _UNITS[(match[3] or "").lower()]
        return number, number
    raise FilterError(f"{shown} is not a number, so it cannot be compared", operand.position)
