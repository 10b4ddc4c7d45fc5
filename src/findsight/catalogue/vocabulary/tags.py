"""Between tags and terms: what a search for a term finds, and what is stored for a typed tag."""

import json
import re
import sqlite3
from collections.abc import Callable, Sequence

import numpy as np

from findsight.catalogue.filter_syntax import Operand
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import FilterError, InputError
from findsight.core.fields import Value
from findsight.core.text import fold, name_key
from findsight.store.database import get_setting, scalar

CLOSED = "vocabulary closed"
TAGS = "fields WHERE +name = 'tag' AND wins"  # word for word as the index `fields_by_tag` has it

# A label stands for its term, unless it is another term's name.
STANDS_FOR_ITS_TERM = """(
    NOT EXISTS (SELECT 1 FROM terms WHERE terms.folded = term_labels.folded)
    OR term_labels.folded = (SELECT folded FROM terms WHERE id = term_labels.term)
)"""
_LONGEST_LABEL = 6  # words, in a query
_BY_ID = re.compile(r"#([0-9]{1,15})")


def is_closed(db: sqlite3.Connection) -> bool:
    return bool(get_setting(db, CLOSED) and scalar(db, "SELECT 1 FROM terms"))


def terms_for(db: sqlite3.Connection, text: str) -> dict[int, str]:
    """The names, by id, of the terms that `text` stands for. There are several for a homonym."""
    rows = db.execute(
        "SELECT id, name, text FROM term_labels JOIN terms AS own ON own.id = term"
        f" WHERE term_labels.folded = ? AND {STANDS_FOR_ITS_TERM} ORDER BY id",
        [fold(text)],
    ).fetchall()
    # Folding makes one of "C" and "C++", or of "résumé" and "resume".
    exact = [row for row in rows if name_key(row[2]) == name_key(text)]
    return {id: name for id, name, _ in exact or rows}


def tagged_with(view: View, terms: Sequence[int]) -> Ids:
    """The nodes with a tag that stands for one of `terms`, or for a narrower term."""
    if not terms:
        return np.empty(0, np.int64)
    own = view.ids(
        f"""
        WITH RECURSIVE below (id) AS (
            SELECT value FROM json_each(?)
            UNION SELECT term FROM below JOIN term_links ON broader = below.id
        )
        SELECT node FROM {TAGS} AND folded IN (
            SELECT folded FROM below CROSS JOIN term_labels ON term = below.id
            WHERE {STANDS_FOR_ITS_TERM}
        )
        """,
        [json.dumps(terms)],
    )
    return view.with_heirs(np.unique(own), "tag")[0]


def under_label(view: View, text: str) -> Ids:
    return tagged_with(view, list(terms_for(view.db, text)))


def under_words(view: View, words: Sequence[str]) -> list[Ids]:
    """For each of a query's folded words, the items under a label that the word is a part of."""
    found = [np.empty(0, np.int64)] * len(words)
    if not scalar(view.db, "SELECT 1 FROM terms"):
        return found
    runs = {
        (first, last): " ".join(words[first:last])
        for first in range(len(words))
        for last in range(first + 1, min(first + _LONGEST_LABEL, len(words)) + 1)
    }
    query = "SELECT folded FROM term_labels WHERE folded IN (SELECT value FROM json_each(?))"
    labels = {label for (label,) in view.db.execute(query, [json.dumps([*runs.values()])])}
    for (first, last), run in runs.items():
        if run in labels:
            nodes = under_label(view, run)
            found[first:last] = [np.append(others, nodes) for others in found[first:last]]
    return found


def preferred_tags(db: sqlite3.Connection, node: int, tags: Sequence[Value]) -> list[Value]:
    """`tags` with each synonym as its term. A closed vocabulary refuses others that are new."""
    if not scalar(db, "SELECT 1 FROM terms"):
        return list(tags)
    stored: list[Value] = []
    for tag in map(str, tags):
        names = sorted(set(terms_for(db, tag).values()))
        if len(names) != 1 and is_closed(db) and not _has_tag(db, node, tag):
            if names:
                raise InputError(f"{tag[:80]!r} could mean {' or '.join(names[:5])}; choose one")
            raise InputError(not_a_term(db, tag))
        stored.append(names[0] if len(names) == 1 else tag)
    return list(dict.fromkeys(stored))


def not_a_term(db: sqlite3.Connection, text: str) -> str:
    from rapidfuzz import fuzz, process

    labels = [label for (label,) in db.execute("SELECT DISTINCT folded FROM term_labels")]
    near = process.extract(fold(text), labels, scorer=fuzz.ratio, score_cutoff=72, limit=6)
    names = dict.fromkeys(name for label, *_ in near for name in terms_for(db, label).values())
    hint = f"; did you mean {' or '.join([*names][:3])}?" if names else ""
    return f"{text[:80]!r} is not in the vocabulary{hint}"


def _has_tag(db: sqlite3.Connection, node: int, tag: str) -> bool:
    """Its own or inherited, so that an item with a tag from its file can still be given others."""
    query = """
        WITH RECURSIVE line (id) AS (
            SELECT ? UNION SELECT above FROM line JOIN nodes USING (id) WHERE above NOT NULL
        )
        SELECT 1 FROM line CROSS JOIN fields ON node = line.id WHERE name = 'tag' AND value = ?
    """
    return db.execute(query, [node, tag]).fetchone() is not None


def _under_term(view: View, value: Operand) -> Ids:
    by_id = _BY_ID.fullmatch(value.text)
    if not (terms := [int(by_id[1])] if by_id else list(terms_for(view.db, value.text))):
        raise FilterError(not_a_term(view.db, value.text), value.position)
    return tagged_with(view, terms)


TERMS: dict[str, Callable[[View, Operand], Ids]] = {"term": _under_term}
