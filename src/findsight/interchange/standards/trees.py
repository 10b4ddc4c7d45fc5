"""Records with their hierarchy, in a form that can be written while it is being read."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from findsight.core.fields import Fields, field_named
from findsight.interchange.records import Record


class Placed(NamedTuple):
    depth: int
    record: Record  # whose parts are those that follow it, one deeper


@dataclass(frozen=True)
class Tree:
    title: str
    roots: int  # how many records, at most, are part of no other
    outline: Iterable[Placed]  # each record, then its parts

    @classmethod
    def of(cls, records: Sequence[Record], title: str = "") -> Self:
        return cls(title, len(records), list(_outline(records, 0)))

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
        for (_, record), inherited in self.with_inherited():
            if record.start is None:
                yield Placed(0, replace(record, fields=record.fields | inherited))

    def untimed(self) -> Iterator[Placed]:
        return (placed for placed in self.outline if placed.record.start is None)


def _is_passed_on(name: str) -> bool:
    """On a flat record, a unit's identifier would claim to be that of its part."""
    return field_named(name).inherited and name != "identifier"


def _outline(records: Sequence[Record], depth: int) -> Iterator[Placed]:
    for record in records:
        yield Placed(depth, replace(record, parts=[]))
        yield from _outline(record.parts, depth + 1)
