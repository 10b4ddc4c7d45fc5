"""A manifest's table of contents."""

import re

from findsight.core.errors import LimitError
from findsight.core.fields import Fields
from findsight.interchange.iiif.properties import Resource, fields_of, id_of, resources, type_of
from findsight.interchange.records import Record

MAX_DEPTH = 20  # of collections within collections, and of ranges within ranges

_SPAN = re.compile(r"[#&]t=(?:npt:)?(\d++\.?\d*),(\d++\.?\d*)")


class Ranges:
    """A canvas goes to the first, innermost range that has it."""

    def __init__(self, ranges: list[Resource], canvases: dict[str, Record], manifest: str) -> None:
        self._ranges = ranges
        self._by_id = {id_of(each): each for each in ranges if id_of(each)}
        self._within: dict[str, list[Resource]] = {}
        for each in ranges:
            for outer in resources(each.get("within")):
                self._within.setdefault(id_of(outer), []).append(each)
        self._canvases = canvases
        self._loose = dict(canvases)
        self._places = {id(record): n for n, record in enumerate(canvases.values())}
        self._done: set[int] = set()
        self._manifest = manifest

    def arranged(self) -> list[Record]:
        inner = {id(part) for each in self._ranges for part in self._subranges(each)}
        tops = [self._record(each, 0) for each in self._ranges if id(each) not in inner]
        records = self._in_order([*filter(None, tops), *self._loose.values()])
        is_wrapper = len(records) == 1 and records[0].parts and {*records[0].fields} <= {"title"}
        return records[0].parts if is_wrapper else records  # such as "Contents"

    def _subranges(self, outer: Resource) -> list[Resource]:
        named = resources(outer.get("ranges"))
        named += (each for each in _entries(outer) if type_of(each) == "Range")
        found = [each if _entries(each) else self._by_id.get(id_of(each), each) for each in named]
        return found + self._within.get(id_of(outer), [])

    def _record(self, each: Resource, depth: int) -> Record | None:
        if id(each) in self._done:
            return None
        self._done.add(id(each))
        require_shallow(depth, "ranges")
        key = f"{self._manifest} {id_of(each) or f'range {len(self._done)}'}"
        record = Record(fields_of(each), key, origin=f"range {len(self._done)}")
        record.parts = [p for sub in self._subranges(each) if (p := self._record(sub, depth + 1))]
        targets = [id_of(entry) for entry in _entries(each) if type_of(entry) != "Range"]
        if len(targets) == 1 and not record.parts and (span := _SPAN.search(targets[0])):
            if recording := self._canvases.get(targets[0].partition("#")[0]):
                record.files, record.start, record.end = (
                    [*recording.files],
                    *map(float, span.groups()),
                )
            return record
        own = [self._loose.pop(target) for target in targets if target in self._loose]
        if len(own) == 1 and not record.parts:  # a range of one canvas is that picture's caption
            own[0].fields = joined(fields_of(each | {"type": "Canvas"}), own[0].fields)
            return own[0]
        record.parts = self._in_order(record.parts + own)
        if places := [self._places[id(p)] for p in record.parts if id(p) in self._places]:
            self._places[id(record)] = places[0]
        return record if record.parts or record.fields else None

    def _in_order(self, records: list[Record]) -> list[Record]:
        return sorted(records, key=lambda r: self._places.get(id(r), len(self._canvases)))


def _entries(each: Resource) -> list[Resource]:
    entries = resources(each.get("items") or each.get("members") or each.get("canvases"))
    return [next(iter(resources(entry.get("source"))), entry) for entry in entries]


def joined(first: Fields, second: Fields) -> Fields:
    return {
        name: [*dict.fromkeys(first.get(name, []) + second.get(name, []))]
        for name in first | second
    }


def require_shallow(depth: int, what: str) -> None:
    if depth >= MAX_DEPTH:
        raise LimitError(f"IIIF {what} are nested deeper than the limit of {MAX_DEPTH}")
