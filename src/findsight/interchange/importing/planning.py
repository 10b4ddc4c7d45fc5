"""What an import changes. It is worked out without writing, so a dry run is the real thing."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from findsight.catalogue.comments.writing import Columns
from findsight.catalogue.file_names import FileNames
from findsight.catalogue.many_values import may_have
from findsight.catalogue.statements import Statement, joined, shots_within, statements
from findsight.catalogue.values import Source
from findsight.core.fields import field_named
from findsight.core.imports import ImportOptions, ImportReport
from findsight.interchange.importing.batch import Batch, is_universal
from findsight.interchange.importing.echoes import Twins, without_echoes
from findsight.interchange.importing.matching import Entry, Matching, entries_of
from findsight.interchange.records import Record
from findsight.interchange.remarks import new_remarks
from findsight.store.database import scalar

_LISTED = "(SELECT value FROM json_each(?))"
_BESIDE = f"""
    SELECT files.node, path, name FROM files JOIN folders ON folders.node = folder
    JOIN nodes ON nodes.id = files.node
    WHERE files.node NOT IN {_LISTED} AND shown
    AND folder IN (SELECT folder FROM json_each(?1) CROSS JOIN files ON node = value)
    AND NOT EXISTS (SELECT 1 FROM statements WHERE node = files.node) ORDER BY path, name
"""
_CONTESTED = f"""
    SELECT node, name, source, fields.value FROM json_each(?) AS listed CROSS JOIN fields
    ON node = listed.value WHERE source >= {Source.IMPORT:d} ORDER BY fields.id
"""


@dataclass
class Plan:
    batch: Batch
    catalogue: int | None  # None for a new one
    report: ImportReport = field(default_factory=ImportReport)
    new_units: list[tuple[int, int | None, int | None]] = field(default_factory=list)
    said: dict[int, Statement | None] = field(default_factory=dict)  # only what differs
    described: Collection[int] = ()
    beside: dict[int, Path] = field(default_factory=dict)  # files without a record
    overruled: dict[int, dict[str, None]] = field(default_factory=dict)  # people's values
    withdrawn_elsewhere: dict[int, dict[int, None]] = field(default_factory=dict)  # by catalogue
    remarks: list[Columns] = field(default_factory=list)  # comments that the library lacks

    @property
    def only_adds(self) -> bool:
        return self.catalogue is None and not self.withdrawn_elsewhere

    @property
    def is_empty(self) -> bool:
        return not (self.said or self.overruled or self.withdrawn_elsewhere or self.remarks)


class Planning:
    def __init__(self, db: sqlite3.Connection, batch: Batch, options: ImportOptions) -> None:
        self._db, self._batch, self._options = db, batch, options
        self._entries = entries_of(batch)
        self._plan = Plan(batch, _catalogue_of(db, batch, self._entries))
        earlier = statements(db, "catalogue = ?", self._plan.catalogue)
        self._before = {node: statement for _, node, statement in earlier}
        self._wanted: dict[int, Statement] = {}
        self._origins: dict[int, str] = {}

    def plan(self, files: FileNames) -> Plan:
        report = self._plan.report
        Matching(self._db, self._batch, self._options, report).match(
            self._entries, files, self._before
        )
        self._place_units()
        for entry in self._entries:
            self._state(entry)
        self._plan.described = self._wanted.keys()
        if self._batch.is_export:
            self._wanted = without_echoes(self._db, self._wanted, self._before)
        self._compare()
        self._find_conflicts()
        self._plan.remarks = new_remarks(
            self._db, self._batch.name, _remarks_by_node(self._entries)
        )
        report.comments = len(self._plan.remarks)
        matched = {node for entry in self._entries for node in entry.files}
        report.records, report.matched = len(self._entries), len(matched)
        self._plan.beside = {
            node: Path(os.fsdecode(folder), os.fsdecode(name))
            for node, folder, name in self._db.execute(_BESIDE, [str(list(matched))])
        }
        return self._plan

    def _place_units(self) -> None:
        """Give each record with parts, or without a file, its unit, old or new."""
        units = [entry for entry in self._entries if entry.has_parts or not entry.files]
        own = {said.key: node for node, said in self._before.items() if said.named is None}
        families: defaultdict[Entry | None, list[Entry]] = defaultdict(list)
        for entry in units:
            families[entry.above].append(entry)
        adopt = self._adopting(units, own)
        last = scalar(self._db, "SELECT seq FROM sqlite_sequence WHERE name = 'nodes'") or 0
        for siblings in families.values():  # each after its parent
            adopt(siblings, _place_of(siblings[0])[0])
            for entry in siblings:
                if entry.unit is None:
                    entry.unit = last = last + 1
                    self._plan.new_units.append((last, *_place_of(entry)))
        self._plan.report.units = len(units)

    def _adopting(
        self, units: list[Entry], own: dict[str, int]
    ) -> Callable[[list[Entry], int | None], None]:
        """A way to give records the units that the library has for them already."""
        if units and self._batch.is_export:
            return Twins(self._db, own).adopt
        strangers = defaultdict(list)
        if scalar(self._db, "SELECT 1 FROM catalogues WHERE id IS NOT ?", [self._plan.catalogue]):
            keys = json.dumps([entry.key for entry in units if entry.key not in own])
            for _, node, said in statements(self._db, f"named IS NULL AND key IN {_LISTED}", keys):
                strangers[said.key].append((node, said))

        def by_key(siblings: list[Entry], parent: int | None) -> None:
            for entry in siblings:
                entry.unit = own.get(entry.key)
                for node, said in strangers.get(entry.key, ()):
                    if entry.unit is None and said.unit == parent and _is_same(entry, said):
                        entry.unit = node

        return by_key

    def _state(self, entry: Entry) -> None:
        key, fields, start, end = entry.key, entry.fields, entry.record.start, entry.record.end
        awaits = "\n".join(entry.missing) or None
        unit, position = _place_of(entry) if entry.above else (None, None)
        if entry.unit:
            if awaits and not (entry.has_parts or entry.is_span or _has_title(entry)):
                fields = {"name": [entry.missing[0]], **fields}  # to be known by meanwhile
            self._want(
                entry, entry.unit, Statement(key, None, awaits, unit, position, start, end, fields)
            )
            unit, position, fields, awaits = entry.unit, None, {}, None
        for file, name in entry.files.items():
            if entry.is_span:
                for shot in shots_within(self._db, file, start, end):
                    self._want(
                        entry, shot, Statement(key, name, None, None, None, start, end, fields)
                    )
            else:
                self._want(
                    entry, file, Statement(key, name, awaits, unit, position, None, None, fields)
                )

    def _want(self, entry: Entry, node: int, said: Statement) -> None:
        if earlier := self._wanted.get(node):  # spans that share a shot, or repeated rows
            said = earlier._replace(fields=joined(earlier.fields, said.fields))
        self._wanted[node] = said
        self._origins[node] = entry.record.origin

    def _compare(self) -> None:
        plan, report = self._plan, self._plan.report
        plan.said = {n: said for n, said in self._wanted.items() if self._before.get(n) != said}
        report.updated = len(plan.said.keys() & self._before.keys())
        report.added = len(plan.said) - report.updated
        report.unchanged = len(plan.described) - len(plan.said)
        deleted = [record.key for record in self._batch.records if record.deleted and record.key]
        given = {*deleted, *(entry.key for entry in self._entries)} if self._before else set()
        for node, said in self._before.items():
            if node not in self._wanted and (self._batch.is_complete or said.key in given):
                plan.said[node] = None
                report.withdrawn += 1
        test, keys = f"key IN {_LISTED} AND catalogue IS NOT ?", [*filter(is_universal, deleted)]
        found = statements(self._db, test, json.dumps(keys), plan.catalogue) if keys else []
        for catalogue, node, _ in found:
            plan.withdrawn_elsewhere.setdefault(catalogue, {})[node] = None
            report.withdrawn += 1

    def _find_conflicts(self) -> None:
        """With what people have entered, and with what other catalogues have said."""
        plan = self._plan
        standing = defaultdict(list)
        old = self._wanted.keys() - {node for node, _, _ in plan.new_units}
        names = list(set().union(*(self._wanted[node].fields for node in old)))
        for node, name, source, value in self._db.execute(
            _CONTESTED, [str(may_have(self._db, old, names))]
        ):
            is_news = node not in self._before and not field_named(name).many
            if name in self._wanted[node].fields and (source == Source.PERSON or is_news):
                standing[node, name, source].append(value)
        for (node, name, source), values in standing.items():
            if values == (given := self._wanted[node].fields[name]):
                continue
            theirs, ours = (_quoted(side) for side in (values, given))
            if source == Source.IMPORT:
                message = f"{name} was {theirs} in another catalogue, and is now {ours}"
                problem = self._batch.problem("replaced", self._origins[node], message)
            elif self._options.conflicts == "keep":
                message = f"{name} is {ours} here, but someone has entered {theirs}"
                problem = self._batch.problem("conflict", self._origins[node], message)
            else:
                plan.overruled.setdefault(node, {})[name] = None
                continue
            plan.report.problems.append(problem)
        newly = len(plan.overruled.keys() - plan.said.keys())
        plan.report.updated += newly
        plan.report.unchanged -= newly


def _catalogue_of(db: sqlite3.Connection, batch: Batch, entries: list[Entry]) -> int | None:
    """The earlier import from the same place, or of a namesake that has most of the same records
    and has no place of its own: an upload, or a file that was moved."""
    if known := scalar(db, "SELECT id FROM catalogues WHERE place = ?", [batch.place]):
        return int(known)
    namesakes = "SELECT id, place FROM catalogues WHERE name = ? ORDER BY id DESC"
    for catalogue, place in db.execute(namesakes, [batch.name]).fetchall():
        if place and batch.place and (os.path.exists(place) or not os.path.isabs(place)):
            continue
        rows = db.execute("SELECT key FROM statements WHERE catalogue = ?", [catalogue])
        keys = {key for (key,) in rows}
        if len(keys.intersection(entry.key for entry in entries)) > len(keys) / 2:
            return int(catalogue)
    return None


def _remarks_by_node(entries: list[Entry]) -> list[tuple[int, Record]]:
    commented = (entry for entry in entries if entry.record.comments)
    return [(node, e.record) for e in commented for node in ([e.unit] if e.unit else e.files)]


def _has_title(entry: Entry | None) -> bool:
    return entry is not None and ("title" in entry.fields or _has_title(entry.above))


def _place_of(entry: Entry) -> tuple[int | None, int | None]:
    above = entry.above
    while above and above.unit is None:
        above = above.above
    return (above.unit, entry.position) if above else (None, None)


def _is_same(entry: Entry, other: Statement) -> bool:
    """Whether another catalogue's unit with the same key is the one that `entry` describes."""
    if is_universal(entry.record.key) or other.awaits == "\n".join(entry.missing):
        return True
    title = entry.fields.get("title")
    return bool(other.fields == entry.fields or (title and title == other.fields.get("title")))


def _quoted(values: list[object] | list[str | int | float]) -> str:
    return "“{}”".format("; ".join(str(value) for value in values if value is not None)[:100])
