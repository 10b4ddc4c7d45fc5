"""Finding words in names, captions and tags, and in running text such as pages and speech."""

import json
import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.comments import finding as comments
from findsight.catalogue.memo import Columns, Reading, followed
from findsight.catalogue.node_table import Ids, parse_ids
from findsight.catalogue.view import View
from findsight.catalogue.vocabulary.tags import under_words
from findsight.core.fields import KNOWN_FIELDS, PASSAGES
from findsight.core.text import fold

_NOT_KEYWORDS = json.dumps([name for name, field in KNOWN_FIELDS.items() if not field.keyword])
_NAMING = json.dumps([name for name, field in KNOWN_FIELDS.items() if field.names_item])
_MATCHING = "FROM words CROSS JOIN fields ON fields.id = words.rowid WHERE words MATCH ? AND wins"
_IS_KEYWORD = "name NOT IN (SELECT value FROM json_each(?))"
_PLACE = "instr(' ' || fields.folded || ' ', ?)"
_LONGEST_SUFFIX = 10
_MOST_WORDS = 64
_NEAR = 12  # tokens between a query's words, up to which they are about one thing
_SHORT_PASSAGE = 300  # letters; as telling as a caption
_LONG_WORD = 4  # bytes

# A long page holds many words by chance, so it matters how it holds those of a query.
SCATTERED, BURIED, PLAIN = range(3)


@dataclass(frozen=True)
class KeywordMatches:
    """The nodes that hold any word of a query, in ascending order."""

    nodes: Ids
    coverage: NDArray[np.float32]  # the share of the query found; 1 is every word
    is_named: NDArray[np.bool_]  # the query is its whole title, identifier or file name
    prominence: NDArray[np.int8]  # SCATTERED, BURIED or PLAIN


def match_keywords(view: View, text: str) -> KeywordMatches:
    """Words count by their length. Short words are the common ones in every language, and unlike
    a frequency in the library, a length gives a picture the same score in any library."""
    phrases = [phrase for phrase in dict.fromkeys(map(fold, text.split())) if phrase][:_MOST_WORDS]
    if not phrases:
        none = np.empty(0, np.int64)
        return KeywordMatches(none, none.astype(np.float32), none > 0, none.astype(np.int8))
    lengths = _lengths(phrases)
    tagged = under_words(view, phrases)
    found = [_holders(view, phrase, under) for phrase, under in zip(phrases, tagged, strict=True)]
    # A word such as "a" is held by so many that a count for every node is cheaper than sorting.
    described = np.zeros(len(view.table), np.float32)
    for (descriptions, _), length in zip(found, lengths, strict=True):
        described[descriptions] += length
    if any(len(passages) for _, passages in found):
        coverage, prominence = _with_passages(view, text, phrases, found, described)
    else:
        coverage, prominence = described, None
    nodes = np.flatnonzero(coverage > 0)
    shares = coverage[nodes] / lengths.sum()
    # What the query names holds all its words.
    named = view.with_heirs(_named(view, fold(text)))[0] if (shares == 1).any() else nodes[:0]
    levels = np.full(len(nodes), PLAIN, np.int8) if prominence is None else prominence[nodes]
    return KeywordMatches(nodes, shares, view.table.mask_of(named)[nodes], levels)


def nodes_with_phrase(
    view: View, folded: str, field: str | None = None, *, whole: bool = False, prefix: bool = False
) -> Ids:
    """The nodes whose own `field`, or any keyword field, holds the tokens of `folded` in a row."""
    parameters = [field or _NOT_KEYWORDS]
    tests = "name = ?" if field else _IS_KEYWORD
    if whole:
        tests += " AND value NOT NULL AND fields.folded GLOB ?"
        parameters.append(folded + "*" * prefix)
    else:  # see `passages` for the bridges, which have no value
        tests += f" AND (value NOT NULL OR {_PLACE} BETWEEN 1 AND low)"
        parameters.append(f" {folded}" + " " * (not prefix))
    return _holding(view, folded, prefix, "group_concat(node)", tests, parameters)[0]


def _holders(view: View, folded: str, tagged: Ids) -> tuple[Ids, Ids]:
    """The nodes that have a word in their description, and those that have it in a passage."""
    columns = f"group_concat(node), group_concat(name IN {PASSAGES}, '')"
    tests = f"{_IS_KEYWORD} AND value NOT NULL"
    nodes, in_passage = _holding(view, folded, False, columns, tests, [_NOT_KEYWORDS])
    described = view.with_heirs(nodes[~in_passage] if in_passage.any() else nodes)[0]
    commented = comments.with_words(view, folded)
    return np.concatenate([described, tagged, commented]), nodes[in_passage]


def _holding(
    view: View, folded: str, prefix: bool, columns: str, tests: str, parameters: list[str]
) -> Columns:
    """The nodes of the values that hold a phrase and pass `tests`, and any flags that follow."""

    def read(reading: Reading) -> Columns:
        if reading.is_whole:
            # Folded text has no quotation marks, so it cannot leave the FTS5 string.
            source, phrase = _MATCHING, f'"{folded}"' + "*" * prefix
        else:
            source = f"FROM {reading.fields} WHERE {_PLACE} AND wins"
            phrase = f" {folded}" + " " * (not prefix)
        query = f"SELECT {columns} {source} AND {tests}"
        nodes, *flags = view.db.execute(query, [phrase, *parameters]).fetchone()
        return parse_ids(nodes), *(np.frombuffer((f or "").encode(), "S1") == b"1" for f in flags)

    return followed(view.db, view.table, (folded, prefix, columns, tests, *parameters), read)


def _lengths(phrases: list[str]) -> NDArray[np.float32]:
    return np.array([len(phrase.encode()) for phrase in phrases], np.float32)


def _with_passages(
    view: View,
    text: str,
    phrases: list[str],
    found: list[tuple[Ids, Ids]],
    described: NDArray[np.float32],
) -> tuple[NDArray[np.float32], NDArray[np.int8]]:
    """By node id, the length of the words that are found anywhere, and their prominence."""
    lengths, coverage = _lengths(phrases), np.zeros_like(described)
    for holders, length in zip(found, lengths, strict=True):
        coverage[np.concatenate(holders)] += length
    prominence = np.where(coverage > described, np.int8(SCATTERED), np.int8(PLAIN))
    close = _close_together(view, phrases, fold(text))
    for level, nodes in zip((BURIED, PLAIN), close, strict=True):
        coverage[nodes] = lengths.sum()
        prominence[nodes] = np.where(described[nodes] < lengths.sum(), level, PLAIN)
    return coverage, prominence


def _close_together(view: View, phrases: list[str], folded: str) -> tuple[Ids, Ids]:
    """The nodes with a passage that has all `phrases` near each other, and those of them where
    that cannot be chance: the passage is short, or it has several long words just as typed."""
    near = "NEAR({}, {})".format(" ".join(f'"{p}"' for p in phrases), _NEAR + len(phrases))
    close, short = view.db.execute(
        f"SELECT group_concat(node), group_concat(node) FILTER (WHERE length(value) <= ?2)"
        f" {_MATCHING.replace('?', '?1')} AND name IN {PASSAGES} AND value NOT NULL",
        [near, _SHORT_PASSAGE],
    ).fetchone()
    buried, plain = parse_ids(close), parse_ids(short)
    if len(phrases) > 1:
        quoted = np.concatenate([nodes_with_phrase(view, folded, name) for name in PASSAGES])
        buried = np.append(buried, quoted)
        if sum(len(phrase.encode()) >= _LONG_WORD for phrase in phrases) > 1:
            plain = np.append(plain, quoted)
    return _with_their_files(view, buried), _with_their_files(view, plain)


def _with_their_files(view: View, nodes: Ids) -> Ids:
    """So that `kind:video` and `kind:document` find a whole by the words of its parts."""
    wholes = "SELECT nodes.parent AS node FROM json_each(?) CROSS JOIN nodes ON nodes.id = value"
    parents = view.ids(f"{wholes} WHERE kind IN ('page', 'shot')", [json.dumps(nodes.tolist())])
    return np.append(nodes, parents)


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
