"""Which files each record describes. What could be meant in two ways is reported."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

from findsight.catalogue.file_names import EXACT, FileNames, Fit, Match
from findsight.catalogue.statements import Statement
from findsight.core.fields import Fields
from findsight.core.imports import ImportOptions, ImportReport
from findsight.core.text import readable
from findsight.interchange.importing.batch import Batch
from findsight.interchange.records import Record

_JOINED = """
    SELECT source, target FROM manifestations CROSS JOIN links
    ON source = node AND type = 'manifestation'
"""


@dataclass(slots=True, eq=False)
class Entry:
    """A record in its place."""

    record: Record
    key: str  # unique in its catalogue
    fields: Fields
    above: "Entry | None"
    position: int
    names: list[str]
    is_span: bool
    has_parts: bool  # other than spans
    files: dict[int, str] = field(default_factory=dict)  # each with the name that led to it
    missing: list[str] = field(default_factory=list)
    unit: int | None = None  # its node, where it is kept as a unit


def entries_of(batch: Batch) -> list[Entry]:
    """The records that stand, each before its parts.

    One that is given twice counts once, unless nothing but its wording says that it is the same.
    """
    entries: list[Entry] = []
    firsts: dict[str, Record] = {}
    uses: Counter[str] = Counter()

    def visit(records: list[Record], above: Entry | None, depth: int) -> None:
        batch.require_depth(depth)
        for position, record in enumerate(records):
            if record.deleted:
                continue
            key = record.key or _key_of(record, above)
            if (first := firsts.setdefault(key, record)) is not record:
                is_named = (record.key or record.files) and not (above or batch.is_export)
                if is_named and _content(first) == _content(record):
                    continue
                uses[key] += 1
                key = f"{key} #{uses[key] + 1}"
            is_span = _is_span(record)
            names = record.files or (above.names if above and is_span else [])
            has_parts = bool(record.parts) and not all(map(_is_span, record.parts))
            entry = Entry(record, key, record.fields, above, position, names, is_span, has_parts)
            entries.append(entry)
            if record.parts:
                visit(record.parts, entry, depth + 1)

    visit(batch.records, None, 0)
    return entries


@dataclass(frozen=True)
class Matching:
    db: sqlite3.Connection
    batch: Batch
    options: ImportOptions
    report: ImportReport

    def match(
        self, entries: list[Entry], files: FileNames, before: Mapping[int, Statement]
    ) -> None:
        """Fill in the `files` and the `missing` names of `entries`."""
        fallbacks = {} if self.batch.is_clean or self.batch.is_export else _identifiers(entries)
        names = {name for entry in entries for name in entry.names}.union(*fallbacks.values())
        found = files.find(names)
        # A file that was renamed since, or that has got a namesake, is still the one meant.
        earlier = defaultdict(list)
        for node, statement in before.items():
            if statement.named in names and statement.start is statement.end is None:
                earlier[statement.named].append(node)
        # Files that were joined as one item keep a record each, or else those would be rivals.
        joined = {file for file, shown in self.db.execute(_JOINED) if shown in before}
        for name, nodes in earlier.items():
            if name not in found or joined.issuperset(nodes):
                found[name] = Match(nodes, EXACT)
            elif (
                self.options.namesakes == "skip"
                and len(nodes) == 1
                and nodes[0] in found[name].nodes
            ):
                found[name] = Match(nodes, found[name].fit)
        claims: defaultdict[int, list[tuple[Fit, Entry, str]]] = defaultdict(list)
        for entry, identifiers in fallbacks.items():
            entry.names = [name for name in identifiers if name in found][:1]
        # Most files are named once, so that there is nothing to settle.
        pairs = [(entry, name, found.get(name)) for entry in entries for name in entry.names]
        uses = Counter(chain.from_iterable(match.nodes for _, _, match in pairs if match))
        for entry, name, match in pairs:
            if match and len(nodes := match.nodes) == 1 == uses[nodes[0]]:
                entry.files[nodes[0]] = name
            else:
                self._claim(entry, name, match, claims)
        for node, claimants in claims.items():
            if len(claimants) == 1:
                claimants[0][1].files[node] = claimants[0][2]
            else:
                self._settle(node, claimants)

    def _claim(
        self,
        entry: Entry,
        name: str,
        match: Match | None,
        claims: dict[int, list[tuple[Fit, Entry, str]]],
    ) -> None:
        if match is None:
            self._miss(entry, name)
        elif len(match.nodes) > 1 and self.options.namesakes == "skip":
            entry.missing.append(name)
            message = f"{name} fits {len(match.nodes)} files"
            self.report.problems.append(
                self.batch.problem("namesakes", entry.record.origin, message)
            )
        elif entry.is_span:
            entry.files.update(dict.fromkeys(match.nodes, name))
        else:
            for node in match.nodes:
                claims[node].append((match.fit, entry, name))

    def _miss(self, entry: Entry, name: str) -> None:
        entry.missing.append(name)
        self.report.unmatched.append(self.batch.problem("unmatched", entry.record.origin, name))

    def _settle(self, node: int, claimants: list[tuple[Fit, Entry, str]]) -> None:
        """Of several records for one file, those count whose names fit it best."""
        best = max(fit for fit, _, _ in claimants)
        rivals = {entry: name for fit, entry, name in claimants if fit == best}
        for _, entry, name in claimants:
            if entry not in rivals:
                self._miss(entry, name)
        # A unit may list the files of its parts.
        items = [entry for entry in rivals if not entry.has_parts] or list(rivals)[-1:]
        if any(entry.fields != items[0].fields for entry in items):
            first, *others = items
            items = {"skip": [], "first": [first], "last": others[-1:], "merge": items}[
                self.options.repeated
            ]
            if not items:
                origins = ", ".join(entry.record.origin for entry in others[:5])
                message = f"{rivals[first]} is also described by {origins}"
                self.report.problems.append(
                    self.batch.problem("repeated", first.record.origin, message)
                )
        for entry in items:
            entry.files[node] = rivals[entry]


def _identifiers(entries: list[Entry]) -> dict[Entry, list[str]]:
    """A record that names no file, as in Dublin Core, may have a file's name as its identifier."""
    return {
        entry: [str(value) for value in entry.fields["identifier"] if not _is_counter(str(value))]
        for entry in entries
        if not (entry.names or entry.has_parts) and "identifier" in entry.fields
    }


def _is_counter(identifier: str) -> bool:
    return identifier.isdecimal() and len(identifier) < 4


def _is_span(record: Record) -> bool:
    return record.start is not None or record.end is not None


def _content(record: Record) -> tuple[object, ...]:
    return record.fields, record.files, record.parts, record.start, record.end


def _key_of(record: Record, above: Entry | None) -> str:
    """For a record whose source gives it no key: what is least likely to be corrected."""
    if _is_span(record):
        own = f"{record.files[:1]} {record.start}"
    elif record.files:
        return readable(record.files[0])
    else:
        fields = record.fields
        named = fields.get("identifier") or fields.get("title")
        own = str(named[0] if named else fields)
    return f"{above.key}/{own}"[-300:] if above else own[:300]
