"""Terms with the number of items under each, and suggestions for a tag that is being typed."""

import json
from collections.abc import Sequence

import numpy as np

from findsight.catalogue.filter_syntax import quote
from findsight.catalogue.memo import once
from findsight.catalogue.node_table import Ids, Mask, parse_ids
from findsight.catalogue.view import View
from findsight.catalogue.vocabulary.tags import STANDS_FOR_ITS_TERM, TAGS, is_closed, terms_for
from findsight.core.terms import TagSuggestion, Term
from findsight.core.text import fold
from findsight.store.database import scalar

_LAST = "\U0010ffff"
_SUGGESTIONS = """
    SELECT term, name, iif(kind = 'hidden' OR term_labels.folded = terms.folded, NULL, text),
           min((term_labels.folded != :typed) * 10000 + (term_labels.folded != terms.folded) * 1000
               + length(text)) AS rank
    FROM term_labels CROSS JOIN terms ON id = term
    WHERE {} GROUP BY term ORDER BY rank, name LIMIT :k
"""
_STARTING = f"folded BETWEEN :typed AND :typed || '{_LAST}'"


class Usage:
    """Which of the tags in use lie under each term.

    It is worked out upwards from those tags, which are few beside the terms of a thesaurus.
    """

    def __init__(self, view: View, mask: Mask) -> None:
        self._mask = mask
        self._tags: dict[int, Ids] = {}
        if scalar(view.db, "SELECT 1 FROM terms") is None:
            return
        folded, self._holders = once(view.table, "tags in use", lambda: _tags_in_use(view))
        rows = view.db.execute(
            f"""
            WITH RECURSIVE over (id, tag) AS (
                SELECT term, used.key FROM json_each(?) AS used
                CROSS JOIN term_labels ON folded = used.value WHERE {STANDS_FOR_ITS_TERM}
                UNION SELECT broader, tag FROM over JOIN term_links ON term = over.id
            )
            SELECT id, group_concat(tag) FROM over GROUP BY id
            """,
            [json.dumps(folded)],
        )
        self._tags = {term: parse_ids(tags) for term, tags in rows}

    def count(self, term: int) -> int:
        if term not in self._tags:
            return 0
        nodes = np.concatenate([self._holders[tag] for tag in self._tags[term]])
        return len(np.unique(nodes[self._mask[nodes]]))


def narrower_ids(view: View, term: int | None) -> list[int]:
    """By name. Below None are the top terms."""
    test = (
        "id NOT IN (SELECT term FROM term_links)"
        if term is None
        else f"id IN (SELECT term FROM term_links WHERE broader = {term:d})"
    )
    return [id for (id,) in view.db.execute(f"SELECT id FROM terms WHERE {test} ORDER BY folded")]


def load_terms(view: View, ids: Sequence[int], usage: Usage) -> list[Term]:
    return [_term(view, id, usage) for id in ids]


def suggestions(view: View, typed: str, k: int) -> list[TagSuggestion]:
    """Labels that start so, then those with a later word that does, then other tags in use."""
    if not (folded := fold(typed)):
        return []
    found: dict[int, TagSuggestion] = {}
    for test in (f"term_labels.{_STARTING}", "instr(term_labels.folded, ' ' || :typed)"):
        if len(found) < k:
            rows = view.db.execute(_SUGGESTIONS.format(test), {"typed": folded, "k": k})
            for term, name, synonym, _ in rows.fetchall():
                broader = list(_broader(view, term).values())
                found.setdefault(term, TagSuggestion(name, term, synonym, broader))
    others = [] if len(found) >= k or is_closed(view.db) else _free_tags(view, folded)
    return [*found.values(), *others][:k]


def _free_tags(view: View, folded: str) -> list[TagSuggestion]:
    rows = view.db.execute(
        f"SELECT min(value), group_concat(node) FROM {TAGS} AND {_STARTING}"
        " AND folded NOT IN (SELECT folded FROM term_labels) GROUP BY folded LIMIT 200",
        {"typed": folded},
    )
    ranked = sorted((-int(view.visible[parse_ids(nodes)].sum()), str(tag)) for tag, nodes in rows)
    return [TagSuggestion(tag, None, None, []) for uses, tag in ranked if uses]


def _tags_in_use(view: View) -> tuple[list[str], list[Ids]]:
    """Each folded tag, and the nodes that have or inherit it."""
    rows = view.db.execute(
        f"SELECT folded, group_concat(node) FROM {TAGS} AND folded != '' GROUP BY folded"
    ).fetchall()
    return [tag for tag, _ in rows], [view.with_heirs(parse_ids(ids), "tag")[0] for _, ids in rows]


def _term(view: View, id: int, usage: Usage) -> Term:
    db = view.db
    name, uri, note = db.execute("SELECT name, uri, note FROM terms WHERE id = ?", [id]).fetchone()
    synonyms = db.execute(
        "SELECT DISTINCT text FROM term_labels WHERE term = ? AND kind != 'hidden' AND text != ?"
        " ORDER BY language, folded",
        [id, name],
    )
    return Term(
        id=id,
        name=name,
        uri=uri,
        note=note,
        synonyms=[text for (text,) in synonyms],
        broader=_broader(view, id),
        narrower=scalar(db, "SELECT count(*) FROM term_links WHERE broader = ?", [id]),
        count=usage.count(id),
        where=f"term:{quote(name)}"
        if list(terms_for(db, name)) == [id] and not name.startswith("#")
        else f"term:#{id}",
    )


def _broader(view: View, term: int) -> dict[int, str]:
    query = (
        "SELECT id, name FROM term_links JOIN terms ON id = broader WHERE term = ? ORDER BY name"
    )
    return dict(view.db.execute(query, [term]))
