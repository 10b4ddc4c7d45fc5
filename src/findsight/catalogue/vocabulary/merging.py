"""Whole thesauri into the vocabulary, and out of it."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from findsight.catalogue.vocabulary.tags import TAGS
from findsight.catalogue.vocabulary.terms import OWN_URI, add_labels
from findsight.core.errors import LimitError
from findsight.core.terms import MAX_TERMS, Concept, Label, VocabularyReport
from findsight.core.text import fold, name_key
from findsight.store.database import scalar


def stored_concepts(db: sqlite3.Connection) -> dict[int, Concept]:
    concepts = {
        id: Concept(uri, name, set(), note)
        for id, uri, name, note in db.execute("SELECT id, uri, name, note FROM terms")
    }
    for term, *label in db.execute("SELECT term, text, kind, language FROM term_labels"):
        concepts[term].labels.add(Label(*label))
    for term, broader in db.execute("SELECT term, broader FROM term_links"):
        concepts[term].broader.add(concepts[broader].uri)
    return concepts


def merge(db: sqlite3.Connection, given: Sequence[Concept]) -> VocabularyReport:
    """Add `given`, and bring the terms with their URIs up to date, unless someone edited them."""
    adopted = _adopt_namesakes(db, given)
    stored = stored_concepts(db)
    ids = {concept.uri: id for id, concept in stored.items()}
    edited = {uri for (uri,) in db.execute("SELECT uri FROM terms WHERE edited")} - adopted
    merged = {concept.uri: concept for concept in stored.values()}
    for new in given:
        if new.uri not in edited:
            old = merged.get(new.uri)
            merged[new.uri] = _joined(db, old, new, new.uri in adopted) if old else new
    if len(merged) > MAX_TERMS:
        raise LimitError(f"a vocabulary can have at most {MAX_TERMS:,} terms")
    dropped = [*_drop_dangling(merged), *_break_cycles(merged)]
    before = {concept.uri: concept for concept in stored.values() if concept.uri not in adopted}
    changed = [concept for uri, concept in merged.items() if concept != before.get(uri)]
    added = len(merged) - len(stored)
    kept = sum(new.uri in edited and new != merged[new.uri] for new in given)
    _write(db, changed, ids)
    unchanged = max(0, len(given) - len(changed) - kept)
    return VocabularyReport(added, len(changed) - added, unchanged, kept, dropped)


def _adopt_namesakes(db: sqlite3.Connection, given: Sequence[Concept]) -> set[str]:
    """A term that was added here takes the URI of the one new concept that has its name."""
    rows = db.execute("SELECT id, uri, name FROM terms").fetchall()
    known, arriving = {uri for _, uri, _ in rows}, {concept.uri for concept in given}
    own = {
        name_key(n): id for id, uri, n in rows if uri.startswith(OWN_URI) and uri not in arriving
    }
    if not own:
        return set()
    uses = Counter(name_key(concept.name) for concept in given)
    adopted = {
        concept.uri: own[key]
        for concept in given
        if (key := name_key(concept.name)) in own and uses[key] == 1 and concept.uri not in known
    }
    db.executemany("UPDATE terms SET uri = ? WHERE id = ?", adopted.items())
    return set(adopted)


def _joined(db: sqlite3.Connection, old: Concept, new: Concept, is_adopted: bool) -> Concept:
    """A label that the thesaurus has dropped stays, hidden, while it is some item's tag."""
    texts = {label.text for label in new.labels}
    lost = {label.text for label in old.labels} - texts
    if is_adopted:
        labels = new.labels | {Label(text) for text in lost}
        return Concept(new.uri, new.name, labels, old.note or new.note, new.broader | old.broader)
    used = (
        text for text in lost if scalar(db, f"SELECT 1 FROM {TAGS} AND folded = ?", [fold(text)])
    )
    return replace(new, labels=new.labels | {Label(text, "hidden") for text in used})


def _drop_dangling(concepts: dict[str, Concept]) -> Iterator[str]:
    for uri, concept in concepts.items():
        if unknown := {other for other in concept.broader if other not in concepts}:
            concepts[uri] = replace(concept, broader=concept.broader - unknown)
            yield from (f"{concept.name} → {other}: no such concept" for other in sorted(unknown))


def _break_cycles(concepts: dict[str, Concept]) -> Iterator[str]:
    """Without the link that closes it, a cycle has a top term, from which it can be browsed."""
    done: set[str] = set()
    for first in sorted(concepts):
        path = {} if first in done else {first: iter(sorted(concepts[first].broader))}
        while path:
            uri = next(reversed(path))
            if (broader := next(path[uri], None)) is None:
                done.add(path.popitem()[0])
            elif broader in path:
                concepts[uri] = replace(concepts[uri], broader=concepts[uri].broader - {broader})
                yield f"{concepts[uri].name} → {concepts[broader].name}: it closes a cycle"
            elif broader not in done:
                path[broader] = iter(sorted(concepts[broader].broader))


def _write(db: sqlite3.Connection, concepts: Sequence[Concept], before: Mapping[str, int]) -> None:
    for table in ("term_labels", "term_links"):
        db.executemany(
            f"DELETE FROM {table} WHERE term = ?",
            [[before[concept.uri]] for concept in concepts if concept.uri in before],
        )
    rows = [(c.name, fold(c.name), c.note, c.uri) for c in concepts]
    db.executemany(
        "UPDATE terms SET name = ?, folded = ?, note = ? WHERE uri = ?",
        [row for row in rows if row[3] in before],
    )
    db.executemany(
        "INSERT INTO terms (name, folded, note, uri, edited) VALUES (?, ?, ?, ?, 0)",
        [row for row in rows if row[3] not in before],
    )
    ids = dict(db.execute("SELECT uri, id FROM terms"))
    add_labels(db, ((ids[c.uri], label) for c in concepts for label in sorted(c.labels)))
    db.executemany(
        "INSERT INTO term_links VALUES (?, ?)",
        ((ids[c.uri], ids[broader]) for c in concepts for broader in c.broader),
    )
