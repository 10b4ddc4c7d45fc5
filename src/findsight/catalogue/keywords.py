"""Finding words in names, captions and tags, and in running text such as pages and speech."""

import json
import os
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.comments import finding as comments
from findsight.catalogue.node_table import Ids, parse_ids
from findsight.catalogue.view import View
from findsight.catalogue.vocabulary.tags import under_words
from findsight.core.fields import KNOWN_FIELDS, PASSAGES
from findsight.core.text import fold

_NOT_KEYWORDS = json.dumps([name for name, field in KNOWN_FIELDS.items() if not field.keyword])
_NAMING = json.dumps([name for name, field in KNOWN_FIELDS.items() if field.names_item])
_MATCHING = "FROM words CROSS JOIN fields ON fields.id = words.rowid WHERE words MATCH ? AND wins"
_IS_KEYWORD = "name NOT IN (SELECT value FROM json_each(?))"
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
    lengths = np.array([len(phrase.encode()) for phrase in phrases], np.float32)
    tagged = under_words(view, phrases)
    found = [_holders(view, phrase, under) for phrase, under in zip(phrases, tagged, strict=True)]
    named = view.with_heirs(_named(view, fold(text)))[0]
    in_passages = any(len(passages) for _, passages in found)
    buried, plain = _close_together(view, phrases, fold(text)) if in_passages else (named, named)
    nodes = np.unique(np.concatenate([named, buried, plain, *chain(*found)]))
    described, coverage = np.zeros((2, len(nodes)), np.float32)
    for (descriptions, passages), length in zip(found, lengths, strict=True):
        described[np.searchsorted(nodes, descriptions)] += length
        coverage[np.searchsorted(nodes, np.append(descriptions, passages))] += length
    prominence = np.where(coverage > described, SCATTERED, PLAIN).astype(np.int8)
    if in_passages:
        for level, holders in ((BURIED, buried), (PLAIN, plain)):
            places = np.searchsorted(nodes, holders)
            coverage[places] = lengths.sum()
            prominence[places] = np.where(described[places] < lengths.sum(), level, PLAIN)
    return KeywordMatches(nodes, coverage / lengths.sum(), np.isin(nodes, named), prominence)


def nodes_with_phrase(
    view: View, folded: str, field: str | None = None, *, whole: bool = False, prefix: bool = False
) -> Ids:
    """The nodes whose own `field`, or any keyword field, holds the tokens of `folded` in a row."""
    # Folded text has no quotation marks, so it cannot leave the FTS5 string.
    parameters = [f'"{folded}"' + "*" * prefix, field or _NOT_KEYWORDS]
    tests = "name = ?" if field else _IS_KEYWORD
    if whole:
        tests += " AND value NOT NULL AND fields.folded GLOB ?"
        parameters.append(folded + "*" * prefix)
    else:  # see `passages` for the bridges, which have no value
        tests += " AND (value NOT NULL OR instr(' ' || fields.folded || ' ', ?) BETWEEN 1 AND low)"
        parameters.append(f" {folded}" + " " * (not prefix))
    return view.ids(f"SELECT node {_MATCHING} AND {tests}", parameters)


def _holders(view: View, folded: str, tagged: Ids) -> tuple[Ids, Ids]:
    """The nodes that have a word in their description, and those that have it in a passage."""
    descriptions, passages = view.db.execute(
        f"SELECT group_concat(node) FILTER (WHERE name NOT IN {PASSAGES}),"
        f" group_concat(node) FILTER (WHERE name IN {PASSAGES})"
        f" {_MATCHING} AND {_IS_KEYWORD} AND value NOT NULL",
        [f'"{folded}"', _NOT_KEYWORDS],
    ).fetchone()
    described = view.with_heirs(parse_ids(descriptions))[0]
    commented = comments.with_words(view, folded)
    return np.concatenate([described, tagged, commented]), parse_ids(passages)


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
