"""Records with their hierarchy, in a form that can be written while it is being read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from findsight.core.fields import Fields, field_named
from findsight.interchange.records import Record
from findsight.interchange.standards.values import with_span


class Placed(NamedTuple):
    depth: int
    record: Record  # whose parts are those that follow it, one deeper


@dataclass(frozen=True)
class Tree:
    title: str
    roots: int  # how many records, at most, any format has to put at the top
    outline: Iterable[Placed]  # each record, then its parts

    @classmethod
    def of(cls, records: Sequence[Record], title: str = "") -> Self:
        spans = sum(bool(record.files and record.parts) for record in records)
        return cls(title, len(records) + spans, list(_outline(records, 0)))

    def with_inherited(self) -> Iterator[tuple[Placed, Fields]]:
        """Each record, and the values that it takes from those above it."""
        line: list[Fields] = [{}]
        for placed in self.outline:
            above, own = line[placed.depth], placed.record.fields
            inherited = {n: v for n, v in above.items() if n not in own and _is_passed_on(n)}
            line[placed.depth + 1 :] = [own | inherited]
            yield placed, inherited

    def flat(self) -> Iterator[Placed]:
        """For a format with neither hierarchy nor time."""
        for (_, record), inherited in replace(self, outline=self.untimed()).with_inherited():
            yield Placed(0, replace(record, fields=record.fields | inherited))

    def untimed(self) -> Iterator[Placed]:
        """A span that says something stands beside its recording, with its times in its name."""
        line = [(0, 0)]  # for each open record, the depths at which its parts and its spans go
        latest = 0
        for depth, record in self.outline:
            del line[depth + 1 :]
            of_parts, of_spans = line[-1]
            if record.start is None:
                yield Placed(latest := min(of_parts, latest + 1), record)
                line.append((latest + 1, latest + (not record.files)))
                continue
            line.append((of_spans, of_spans))
            if record.fields:
                files = [with_span(file, record.start, record.end) for file in record.files]
                yield Placed(latest := of_spans, Record(record.fields, record.key, files))


def _is_passed_on(name: str) -> bool:
    """On a flat record, a unit's identifier would claim to be that of its part."""
    return field_named(name).inherited and name != "identifier"


def _outline(records: Sequence[Record], depth: int) -> Iterator[Placed]:
    for record in records:
        yield Placed(depth, replace(record, parts=[]))
        yield from _outline(record.parts, depth + 1)
