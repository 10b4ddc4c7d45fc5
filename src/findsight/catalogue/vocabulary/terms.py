"""Changing terms one at a time."""

import json
import sqlite3
import unicodedata
import uuid
from collections.abc import Collection, Iterable

from findsight.catalogue.values import Source, set_fields
from findsight.catalogue.vocabulary.tags import TAGS, not_a_term, terms_for
from findsight.core.errors import InputError, LimitError, NotFoundError
from findsight.core.terms import MAX_LABEL_CHARACTERS, MAX_TERMS, Label
from findsight.core.text import fold, name_key, readable
from findsight.store.database import scalar

OWN_URI = "urn:uuid:"  # how those of terms that were added here start
MAX_SYNONYMS = 1_000
MAX_NOTE_CHARACTERS = 10_000


def term_id(db: sqlite3.Connection, term: int | str) -> int:
    """From an id, a URI, a name or a synonym."""
    if isinstance(term, int):
        if not 0 < term < 2**63 or name_of(db, term) is None:
            raise NotFoundError(f"there is no term {term}")
        return term
    if id := scalar(db, "SELECT id FROM terms WHERE uri = ?", [readable(term)]):
        return int(id)
    if not (named := terms_for(db, term)):
        raise NotFoundError(not_a_term(db, term))
    if len(named) > 1:
        choices = ", ".join(f"{id} ({name})" for id, name in [*named.items()][:5])
        raise InputError(f"{term[:80]!r} stands for several terms; give an id: {choices}")
    return next(iter(named))


def name_of(db: sqlite3.Connection, term: int) -> str | None:
    name: str | None = scalar(db, "SELECT name FROM terms WHERE id = ?", [term])
    return name


def tidy(text: str) -> str:
    """On one line, and without the control characters that XML cannot hold."""
    line = " ".join(readable(text).split())
    if line.isprintable():
        return line
    return "".join(c for c in line if unicodedata.category(c) != "Cc" and c not in "\ufffe\uffff")


def create_term(db: sqlite3.Connection, name: str) -> int:
    name = _new_name(db, name)
    if scalar(db, "SELECT count(*) FROM terms") >= MAX_TERMS:
        raise LimitError(f"a vocabulary can have at most {MAX_TERMS:,} terms")
    term: int = scalar(
        db,
        "INSERT INTO terms (uri, name, folded, note, edited) VALUES (?, ?, ?, '', 1) RETURNING id",
        [f"{OWN_URI}{uuid.uuid4()}", name, fold(name)],
    )
    add_labels(db, [(term, Label(name, "preferred"))])
    return term


def rename_term(db: sqlite3.Connection, term: int, name: str) -> None:
    """The old name becomes a synonym, so that the tags in files still stand for the term."""
    name, old = _new_name(db, name, of=term), str(name_of(db, term))
    if name == old:
        return
    if list(terms_for(db, old)) == [term]:
        _retag(db, old, name)
    preferred = "FROM term_labels WHERE term = ? AND text = ? AND kind = 'preferred'"
    language = scalar(db, f"SELECT language {preferred}", [term, old]) or ""
    db.execute(
        "DELETE FROM term_labels WHERE term = ? AND text IN (?, ?) AND language IN (?, '')",
        [term, old, name, language],
    )
    add_labels(
        db, [(term, Label(name, "preferred", language)), (term, Label(old, language=language))]
    )
    db.execute("UPDATE terms SET name = ?, folded = ? WHERE id = ?", [name, fold(name), term])


def set_synonyms(db: sqlite3.Connection, term: int, synonyms: Collection[str]) -> None:
    """Those that it has already keep their language, and hidden labels stay."""
    if len(synonyms) > MAX_SYNONYMS:
        raise LimitError(f"a term can have at most {MAX_SYNONYMS:,} synonyms")
    wanted = {_label(text) for text in synonyms if text.strip()} | {str(name_of(db, term))}
    visible = "FROM term_labels WHERE term = ? AND kind != 'hidden'"
    present = {text for (text,) in db.execute(f"SELECT text {visible}", [term])}
    for text in wanted - present:
        _require_no_other_name(db, text, term)
    db.executemany(f"DELETE {visible} AND text = ?", [(term, text) for text in present - wanted])
    add_labels(db, [(term, Label(text)) for text in sorted(wanted - present)])


def set_note(db: sqlite3.Connection, term: int, note: str) -> None:
    if len(note) > MAX_NOTE_CHARACTERS:
        raise LimitError(f"a note can have at most {MAX_NOTE_CHARACTERS:,} characters")
    db.execute("UPDATE terms SET note = ? WHERE id = ?", [tidy(note), term])


def set_broader(db: sqlite3.Connection, term: int, broader: Collection[int]) -> None:
    above = """
        WITH RECURSIVE over (id) AS (
            SELECT value FROM json_each(?)
            UNION SELECT broader FROM over JOIN term_links ON term = id
        )
        SELECT 1 FROM over WHERE id = ?
    """
    if scalar(db, above, [json.dumps([*broader]), term]):
        raise InputError(
            f"{name_of(db, term)} cannot lie below itself or a narrower term of its own"
        )
    db.execute("DELETE FROM term_links WHERE term = ?", [term])
    db.executemany("INSERT INTO term_links VALUES (?, ?)", [(term, id) for id in set(broader)])


def remove_term(db: sqlite3.Connection, term: int) -> None:
    """Its narrower terms move up to its broader ones."""
    db.execute(
        "INSERT OR IGNORE INTO term_links SELECT below.term, own.broader"
        " FROM term_links AS own JOIN term_links AS below ON below.broader = own.term"
        " WHERE own.term = ?",
        [term],
    )
    db.execute("DELETE FROM terms WHERE id = ?", [term])


def add_labels(db: sqlite3.Connection, labels: Iterable[tuple[int, Label]]) -> None:
    db.executemany(
        "INSERT INTO term_labels (term, text, kind, language, folded) VALUES (?, ?, ?, ?, ?)",
        ((term, *label, fold(label.text)) for term, label in labels),
    )


def _retag(db: sqlite3.Connection, old: str, new: str) -> None:
    """Only what people typed: files and imports would bring their own spelling back."""
    own = f"source = {Source.PERSON}"
    query = f"SELECT node FROM {TAGS} AND folded = ? AND value = ? AND {own}"
    for (node,) in db.execute(query, [fold(old), old]).fetchall():
        rows = db.execute(
            f"SELECT value FROM fields WHERE node = ? AND name = 'tag' AND {own} ORDER BY id",
            [node],
        )
        tags = dict.fromkeys(new if tag == old else tag for (tag,) in rows)
        set_fields(db, node, Source.PERSON, {"tag": list(tags)})


def _label(text: str) -> str:
    if len(text := tidy(text)) > MAX_LABEL_CHARACTERS:
        raise LimitError(f"a term can have at most {MAX_LABEL_CHARACTERS} characters")
    if not fold(text):
        raise InputError("a term needs a letter or a digit")
    return text


def _new_name(db: sqlite3.Connection, name: str, *, of: int | None = None) -> str:
    name = _label(name)
    if of is None or name != name_of(db, of):
        _require_no_other_name(db, name, of)
    return name


def _require_no_other_name(db: sqlite3.Connection, text: str, term: int | None) -> None:
    query = "SELECT name FROM terms WHERE folded = ? AND id IS NOT ?"
    for (other,) in db.execute(query, [fold(text), term]).fetchall():
        if name_key(other) == name_key(text):
            raise InputError(f"there is already a term {other!r}")
