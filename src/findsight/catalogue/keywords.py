"""Finding words in names, captions and tags, and in running text such as pages and speech."""

import json
import os
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.comments import finding as comments
from findsight.catalogue.memo import once_for_all
from findsight.catalogue.node_table import Ids, Mask, parse_ids
from findsight.catalogue.phrases import MATCHING, nodes_with_phrase, nodes_with_word
from findsight.catalogue.view import View
from findsight.catalogue.vocabulary.tags import under_words
from findsight.core.fields import KNOWN_FIELDS, PASSAGES
from findsight.core.text import fold

_Lengths = NDArray[np.unsignedinteger]

_NAMING = json.dumps([name for name, field in KNOWN_FIELDS.items() if field.names_item])
_LONGEST_SUFFIX = 10
_MOST_WORDS = 64
_NEAR = 12  # tokens between a query's words, up to which they are about one thing
_SHORT_PASSAGE = 300  # letters; as telling as a caption
_LONG_WORD = 4  # bytes
_COMMON = 32  # a word is, if more than one node in so many holds it

# A long page holds many words by chance, so it matters how it holds those of a query.
PLAIN, BURIED, SCATTERED = range(3)


@dataclass(frozen=True)
class KeywordMatches:
    """The arrays go by node id, since half of all nodes may hold a word such as "a"."""

    length: int  # of all the query's words, in bytes
    found: _Lengths  # of those that the node holds
    is_named: Mask  # the query is its whole title, identifier or file name
    prominence: NDArray[np.int8]  # PLAIN, BURIED or SCATTERED


class _Holders(NamedTuple):
    """The nodes that hold one word. Some may be there twice."""

    described: Ids
    bits: NDArray[np.uint8] | None  # one for each node, in place of a long list
    in_passages: Ids

    def add_to(self, found: _Lengths, length: int, *, passages: bool) -> None:
        nodes = np.append(self.described, self.in_passages) if passages else self.described
        if self.bits is None:
            found[nodes] += length
        else:
            holds = np.unpackbits(self.bits, count=len(found))
            holds[nodes] = 1
            found += holds * found.dtype.type(length)


def match_keywords(view: View, text: str) -> KeywordMatches:
    """Words count by their length. Short words are the common ones in every language, and unlike
    a frequency in the library, a length gives a picture the same score in any library."""
    phrases = [phrase for phrase in dict.fromkeys(map(fold, text.split())) if phrase][:_MOST_WORDS]
    lengths = [len(phrase.encode()) for phrase in phrases]
    whole, tagged = sum(lengths) or 1, under_words(view, phrases)
    holders = [_holders(view, phrase, under) for phrase, under in zip(phrases, tagged, strict=True)]

    def count(*, passages: bool) -> _Lengths:
        found = np.zeros(len(view.table), np.min_scalar_type(whole))
        for own, length in zip(holders, lengths, strict=True):
            own.add_to(found, length, passages=passages)
        return found

    found = described = count(passages=False)
    prominence = np.zeros(len(found), np.int8)
    if any(len(own.in_passages) for own in holders):
        found = count(passages=True)
        prominence[found > described] = SCATTERED
        close = _close_together(view, phrases, fold(text))
        for level, nodes in zip((BURIED, PLAIN), close, strict=True):
            found[nodes] = whole
            prominence[nodes] = np.where(described[nodes] < whole, level, PLAIN)
    # What the query names holds all its words.
    named = _named(view, fold(text)) if found.max(initial=0) == whole else np.empty(0, np.int64)
    return KeywordMatches(whole, found, view.table.mask_of(view.with_heirs(named)[0]), prominence)


def _holders(view: View, folded: str, tagged: Ids) -> _Holders:
    own, in_passages = nodes_with_word(view, folded)
    others = np.append(tagged, comments.with_words(view, folded))
    if len(own) * _COMMON <= len(view.table):
        return _Holders(np.append(view.with_heirs(own)[0], others), None, in_passages)

    def pack() -> NDArray[np.uint8]:
        return np.packbits(view.table.mask_of(view.with_heirs(own)[0]))

    return _Holders(others, once_for_all(view.table, ("holders", folded), pack), in_passages)


def _close_together(view: View, phrases: list[str], folded: str) -> tuple[Ids, Ids]:
    """The nodes with a passage that has all `phrases` near each other, and those of them where
    that cannot be chance: the passage is short, or it has several long words just as typed."""
    near = "NEAR({}, {})".format(" ".join(f'"{p}"' for p in phrases), _NEAR + len(phrases))
    close, short = view.db.execute(
        f"SELECT group_concat(node), group_concat(node) FILTER (WHERE length(value) <= ?2)"
        f" {MATCHING.replace('?', '?1')} AND name IN {PASSAGES} AND value NOT NULL",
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
        f"SELECT node, name, value, fields.folded {MATCHING}"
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
