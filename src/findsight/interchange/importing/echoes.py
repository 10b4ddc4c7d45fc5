"""An export that comes back repeats what the library has. Only what differs from that is news.

Ids mean nothing in another library, so units are known again by their place and their content.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice

from findsight.catalogue.items import Given, fields_along
from findsight.catalogue.statements import Statement, statements, statements_about
from findsight.catalogue.values import Source
from findsight.core.fields import Fields, Value
from findsight.core.text import printable
from findsight.interchange.importing.matching import Entry

_BATCH = 5_000
_MOST_TRIED = 200  # namesakes of one unit
_NAMING = ("identifier", "title")
_ABOVE = """
    SELECT own.id, iif(own.kind = 'unit', own.parent, ifnull(own.unit, whole.unit))
    FROM json_each(?) AS listed CROSS JOIN nodes AS own ON own.id = listed.value
    LEFT JOIN nodes AS whole ON whole.id = own.parent
"""

Wording = frozenset[str]
Description = dict[str, list[Wording]]
"""For each field, the values that an export may give for it."""


def without_echoes(
    db: sqlite3.Connection, wanted: Mapping[int, Statement], before: Mapping[int, Statement]
) -> dict[int, Statement]:
    """`wanted`, less the values and places that nodes have already from somewhere else."""
    above = dict(db.execute(_ABOVE, [str(list(wanted))]))
    news = {node: said for node, said in wanted.items() if node not in above}
    for node, has in _descriptions(db, above, restated=before):
        said, earlier = wanted[node], before.get(node)
        fields = {
            name: values
            for name, values in said.fields.items()
            if (earlier and name in earlier.fields) or _wording(values) not in has.get(name, ())
        }
        if said.unit in (None, above[node]) and not (earlier and earlier.unit):
            said = said._replace(unit=None, position=None)
        if earlier and said._replace(key=earlier.key, fields=fields) == earlier:
            news[node] = earlier
        elif earlier or fields or said.unit:
            news[node] = said._replace(fields=fields)
    return {node: news[node] for node in wanted if node in news}


class Twins:
    """The library's units that the records of an export were made from."""

    def __init__(self, db: sqlite3.Connection, own: Mapping[str, int]) -> None:
        """`own` has the units of an earlier import of the same file, by key."""
        self._own = own
        self._taken: set[int] = set()
        query = "SELECT id, parent FROM nodes WHERE kind = 'unit' ORDER BY parent, position, id"
        self._parents: dict[int, int | None] = dict(db.execute(query))
        self._has = dict(_descriptions(db, self._parents))
        self._said = {node: said for _, node, said in statements(db, "named IS NULL")}

    def adopt(self, siblings: list[Entry], parent: int | None) -> None:
        """Fill in the `unit` of those that have a twin. Unchanged records choose first."""
        for is_twin in (self._is_unchanged, self._was_its_own, self._is_corrected):
            for entry in siblings:
                if entry.unit is None:
                    fitting = (u for u in self._tried(entry, parent) if is_twin(entry, u, parent))
                    if unit := next(fitting, None):
                        entry.unit = unit
                        self._taken.add(unit)

    @cached_property
    def _by_mark(self) -> dict[tuple[object, ...], dict[int, None]]:
        """Each unit is listed under its parent, and under None for a format without hierarchy."""
        index: defaultdict[tuple[object, ...], dict[int, None]] = defaultdict(dict)
        for unit, parent in self._parents.items():
            has, said = self._has[unit], self._said.get(unit)
            marks: list[object] = [str(unit), *((n, w) for n in _naming(has) for w in has[n])]
            marks += [said.key, said.awaits] if said else []
            for mark in (*filter(None, marks), None):
                index[parent, mark][unit] = index[None, mark][unit] = None
        return index

    def _tried(self, entry: Entry, parent: int | None) -> Iterator[int]:
        if (own := self._own.get(entry.key)) and own not in self._taken:
            yield own
        named = [(name, _wording(entry.fields[name])) for name in _naming(entry.fields)]
        is_nameless = entry.fields.keys().isdisjoint(_NAMING)  # and may inherit a name
        for mark in (*filter(None, [entry.record.key, "\n".join(entry.missing)]), *named, None):
            units = self._by_mark.get((parent, mark), {})
            for unit in list(islice(units, _MOST_TRIED)):
                if unit in self._taken:
                    del units[unit]
                elif mark or is_nameless:
                    yield unit

    def _is_unchanged(self, entry: Entry, unit: int, parent: int | None) -> bool:
        agrees = self._agreeing(entry.fields, unit) == entry.fields.keys()
        # A record that says less than its twin may be another unit, unless it has the same place.
        is_placed = self._parents[unit] == parent
        is_titled = "title" in entry.fields or "title" not in self._has[unit]
        return agrees and (is_placed or is_titled) and self._awaits_the_same(entry, unit)

    def _was_its_own(self, entry: Entry, unit: int, _: int | None) -> bool:
        """Not the first test, since another library's export with other ids may have its name."""
        return self._own.get(entry.key) == unit

    def _is_corrected(self, entry: Entry, unit: int, parent: int | None) -> bool:
        """Most of its fields agree, and it has its twin's key, identifier or title."""
        agreeing, said = self._agreeing(entry.fields, unit), self._said.get(unit)
        has_key = entry.record.key in (str(unit), said.key if said else "")
        if not (has_key or "identifier" in agreeing):
            is_other = "identifier" in entry.fields and "identifier" in self._has[unit]
            if is_other or "title" not in agreeing or self._parents[unit] != parent:
                return False
        benefit = has_key and parent is not None
        is_alike = 2 * len(agreeing) + benefit > len(entry.fields)
        return is_alike and self._awaits_the_same(entry, unit)

    def _agreeing(self, fields: Fields, unit: int) -> set[str]:
        has = self._has[unit]
        return {name for name, values in fields.items() if _wording(values) in has.get(name, ())}

    def _awaits_the_same(self, entry: Entry, unit: int) -> bool:
        awaits = self._said[unit].awaits if unit in self._said else None
        return not entry.missing or awaits == "\n".join(entry.missing)


def _descriptions(
    db: sqlite3.Connection, nodes: Collection[int], restated: Collection[int] = ()
) -> Iterator[tuple[int, Description]]:
    """A node may repeat the old values of a unit that this export has `restated` since."""
    listed = list(nodes)
    for start in range(0, len(listed), _BATCH):
        found: dict[int, Description] = {node: {} for node in listed[start : start + _BATCH]}
        along = fields_along(db, list(found))
        holders = {g.node for line in along.values() for height, g in line.items() if height}
        others = statements_about(db, holders.intersection(restated))
        for (node, name), line in along.items():
            given = _holding(line)
            old = (s for g in given if g.node != node for s in others.get(g.node, {}).values())
            values = [*(g.values for g in given), *(said.fields.get(name, []) for said in old)]
            found[node][name] = list(map(_wording, values))
        yield from found.items()


def _naming(fields: Collection[str]) -> Collection[str]:
    return [name for name in _NAMING if name in fields] or fields


def _holding(line: Mapping[int, Given]) -> list[Given]:
    """What a file says of itself may be overruled by the next above it."""
    nearest = [line[height] for height in sorted(line)]
    return nearest[: 1 + (nearest[0].source <= Source.FILE)]


def _wording(values: list[Value]) -> Wording:
    """Without what formats lose: order, types, control characters and spacing."""
    return frozenset(" ".join(printable(str(value)).split()) for value in values)
