"""Finding words in names, captions and tags."""

import json
import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.fields import KNOWN_FIELDS
from findsight.core.text import fold

_NOT_KEYWORDS = json.dumps([name for name, field in KNOWN_FIELDS.items() if not field.keyword])
_NAMING = json.dumps([name for name, field in KNOWN_FIELDS.items() if field.names_item])
_MATCHING = "FROM words CROSS JOIN fields ON fields.id = words.rowid WHERE words MATCH ? AND wins"
_LONGEST_SUFFIX = 10
_MOST_WORDS = 64


@dataclass(frozen=True)
class KeywordMatches:
    """The nodes that hold any word of a query, in ascending order."""

    nodes: Ids
    coverage: NDArray[np.float32]  # the share of the query found; 1 is every word
    is_named: NDArray[np.bool_]  # the query is its whole title, identifier or file name


def match_keywords(view: View, text: str) -> KeywordMatches:
    """Words count by their length. Short words are the common ones in every language, and unlike
    a frequency in the library, a length gives a picture the same score in any library."""
    phrases = [phrase for phrase in dict.fromkeys(map(fold, text.split())) if phrase][:_MOST_WORDS]
    if not phrases:
        return KeywordMatches(np.empty(0, np.int64), np.empty(0, np.float32), np.empty(0, np.bool_))
    lengths = np.array([len(phrase.encode()) for phrase in phrases], np.float32)
    found = [np.unique(view.with_heirs(nodes_with_phrase(view, p))[0]) for p in phrases]
    named = view.with_heirs(_named(view, fold(text)))[0]
    nodes = np.unique(np.concatenate([named, *found]))
    coverage = np.zeros(len(nodes), np.float32)
    for holders, length in zip(found, lengths, strict=True):
        coverage[np.searchsorted(nodes, holders)] += length
    return KeywordMatches(nodes, coverage / lengths.sum(), np.isin(nodes, named))


def nodes_with_phrase(
    view: View, folded: str, field: str | None = None, *, whole: bool = False, prefix: bool = False
) -> Ids:
    """The nodes whose own `field`, or any keyword field, holds the tokens of `folded` in a row."""
    # Folded text has no quotation marks, so it cannot leave the FTS5 string.
    parameters = [f'"{folded}"' + "*" * prefix, field or _NOT_KEYWORDS]
    tests = "name = ?" if field else "name NOT IN (SELECT value FROM json_each(?))"
    if whole:
        tests += " AND fields.folded GLOB ?"
        parameters.append(folded + "*" * prefix)
    return view.ids(f"SELECT node {_MATCHING} AND {tests}", parameters)


def _named(view: View, folded: str) -> Ids:
    candidates = view.db.execute(
        f"SELECT node, name, value, fields.folded {_MATCHING}"
        " AND name IN (SELECT value FROM json_each(?)) AND length(fields.folded) <= ?",
        [f'^"{folded}"', _NAMING, len(folded) + _LONGEST_SUFFIX],
    )
    return np.array(
        [
            node
            for node, name, value, tokens in candidates
            if tokens == folded or (name == "name" and fold(os.path.splitext(value)[0]) == folded)
        ],
        np.int64,
    )
