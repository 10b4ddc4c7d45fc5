"""Which nodes hold a word or a phrase, by the full-text index."""

import json

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.memo import Columns, Reading, followed, once_for_all
from findsight.catalogue.node_table import Ids, parse_ids
from findsight.catalogue.view import View
from findsight.core.fields import KNOWN_FIELDS, PASSAGES
from findsight.store.database import scalar

MATCHING = "FROM words CROSS JOIN fields ON fields.id = words.rowid WHERE words MATCH ? AND wins"

_NOT_KEYWORDS = json.dumps([name for name, field in KNOWN_FIELDS.items() if not field.keyword])
_IS_KEYWORD = "name NOT IN (SELECT value FROM json_each(?))"
_PLACE = "instr(' ' || fields.folded || ' ', ?)"
# Twice a value's node, plus one in a passage; or -1 for a value whose words do not count.
_OWNER = f"iif(wins AND {_IS_KEYWORD} AND value NOT NULL, 2 * node + (name IN {PASSAGES}), -1)"


def nodes_with_phrase(
    view: View, folded: str, field: str | None = None, *, whole: bool = False, prefix: bool = False
) -> Ids:
    """The nodes whose own `field`, or any keyword field, holds the tokens of `folded` in a row."""
    parameters = [field or _NOT_KEYWORDS]
    tests = "name = ?" if field else _IS_KEYWORD
    spaced = f" {folded}" + " " * (not prefix)
    if whole:
        tests += " AND value NOT NULL AND fields.folded GLOB ?"
        parameters.append(folded + "*" * prefix)
    else:  # see `passages` for the bridges, which have no value
        tests += f" AND (value NOT NULL OR {_PLACE} BETWEEN 1 AND low)"
        parameters.append(spaced)

    def read(reading: Reading) -> Columns:
        source, phrase = MATCHING, _quoted(folded) + "*" * prefix
        if not reading.is_whole:
            source, phrase = f"FROM {reading.fields} WHERE {_PLACE} AND wins", spaced
        query = f"SELECT group_concat(node) {source} AND {tests}"
        return (parse_ids(scalar(view.db, query, [phrase, *parameters])),)

    return followed(view.db, view.table, (spaced, tests, *parameters), read)[0]


def nodes_with_word(view: View, folded: str) -> tuple[Ids, Ids]:
    """The nodes that have a word in their own description, and those that have it in a passage."""

    def read(reading: Reading) -> Columns:
        if reading.is_whole:
            query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
            owners = _owners_of(view, parse_ids(scalar(view.db, query, [_quoted(folded)])))
        else:
            query = f"SELECT group_concat({_OWNER}) FROM {reading.fields} WHERE {_PLACE}"
            owners = parse_ids(scalar(view.db, query, [_NOT_KEYWORDS, f" {folded} "]))
        owners = owners[owners > 0]
        return owners >> 1, (owners & 1).astype(np.bool_)

    nodes, in_passage = followed(view.db, view.table, ("word", folded), read)
    return (nodes[~in_passage], nodes[in_passage]) if in_passage.any() else (nodes, nodes[:0])


def _owners_of(view: View, values: Ids) -> Ids:
    """Reading a value takes fifteen times as long as finding it, so all its words share that."""
    last = scalar(view.db, "SELECT seq FROM sqlite_sequence WHERE name = 'fields'") or 0
    known: NDArray[np.int32] = once_for_all(
        view.table, ("owners of values", last), lambda: np.zeros(last + 1, np.int32)
    )
    if len(new := values[known[values] == 0]):
        listed = "(SELECT value AS listed FROM json_each(?))"
        query = f"SELECT group_concat(id), group_concat({_OWNER}) FROM {listed}"
        query += " CROSS JOIN fields ON id = listed"
        found = view.db.execute(query, [_NOT_KEYWORDS, str(new.tolist())]).fetchone()
        ids, owners = map(parse_ids, found)
        known[ids] = owners
        known[new[known[new] == 0]] = -1  # those kept from guests
    return known[values].astype(np.int64)


def _quoted(folded: str) -> str:
    """Folded text has no quotation marks, so it cannot leave the FTS5 string."""
    return f'"{folded}"'
