"""Browsing and changing the terms of the vocabulary."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TypeAlias

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.history.recording import Changing
from findsight.catalogue.vocabulary import terms
from findsight.catalogue.vocabulary.browsing import Usage, load_terms, narrower_ids, suggestions
from findsight.catalogue.vocabulary.tags import CLOSED, is_closed
from findsight.core.checks import require_count
from findsight.core.errors import InputError
from findsight.core.terms import TagSuggestion, Term, TermList, VocabularyStatus
from findsight.store.database import scalar, set_setting
from findsight.tasks.workspace import Workspace

AnyTerm: TypeAlias = Term | int | str
SeveralTerms: TypeAlias = AnyTerm | Iterable[AnyTerm]

MAX_LISTED = 1_000


class Terms:
    """A term is given as a term, an id, a URI, its name or a synonym."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._catalogue = workspace.catalogue

    def status(self) -> VocabularyStatus:
        """How many terms there are, and whether the vocabulary is closed."""
        with self._catalogue.view() as view:
            count = scalar(view.db, "SELECT count(*) FROM terms")
            return VocabularyStatus(count, is_closed(view.db))

    def set_closed(self, closed: bool) -> VocabularyStatus:
        """Close the vocabulary, or open it.

        A closed vocabulary refuses a new tag that is none of its terms or their synonyms.
        """
        if closed and not self.status().terms:
            raise InputError("the vocabulary has no terms, so closing it would refuse every tag")
        verb = "Closed" if closed else "Opened"
        with self._changing(f"{verb} the vocabulary") as change:
            set_setting(change.db, CLOSED, bool(closed))
        return self.status()

    def get(self, term: AnyTerm) -> Term:
        """A term with its labels, its broader terms and the count of its items."""
        with self._catalogue.view() as view:
            return load_terms(view, [_id(view.db, term)], Usage(view, filter_mask(view, None)))[0]

    def narrower(
        self,
        term: AnyTerm | None = None,
        *,
        where: str | None = None,
        used: bool = False,
        k: int = 200,
        offset: int = 0,
    ) -> TermList:
        """The terms directly below `term`, or else the top terms, by name.

        Each counts the items under it that pass `where`. `used` leaves out those with none.
        """
        require_count("k", k, most=MAX_LISTED)
        require_count("offset", offset)
        with self._catalogue.view() as view:
            usage = Usage(view, filter_mask(view, where))
            ids = narrower_ids(view, None if term is None else _id(view.db, term))
            ids = [id for id in ids if not used or usage.count(id)]
            return TermList(load_terms(view, ids[offset : offset + k], usage), len(ids))

    def suggest(self, typed: str, *, k: int = 10) -> list[TagSuggestion]:
        """Terms with a word that starts so, in any label. Unless it is closed, other tags too."""
        require_count("k", k, most=MAX_LISTED)
        with self._catalogue.view() as view:
            return suggestions(view, typed, k)

    def add(
        self,
        name: str,
        *,
        broader: SeveralTerms = (),
        synonyms: str | Sequence[str] = (),
        note: str = "",
    ) -> Term:
        """Add a term, at the top or below the `broader` ones."""
        with self._changing(f"Added the term {terms.tidy(name)[:80]}") as change:
            id = terms.create_term(change.db, name)
            _describe(change.db, id, broader, synonyms, note)
        return self.get(id)

    def edit(
        self,
        term: AnyTerm,
        *,
        name: str | None = None,
        broader: SeveralTerms | None = None,
        synonyms: str | Sequence[str] | None = None,
        note: str | None = None,
    ) -> Term:
        """Rename, move or describe a term.

        What is not given stays. From then on, importing its thesaurus leaves the term alone.
        """
        old = self.get(term)
        with self._changing(f"Changed the term {old.name}") as change:
            id = _id(change.db, old)
            _describe(change.db, id, broader, synonyms, note)
            if name is not None:
                terms.rename_term(change.db, id, name)
            change.db.execute("UPDATE terms SET edited = 1 WHERE id = ?", [id])
        return self.get(id)

    def rename(self, term: AnyTerm, name: str) -> Term:
        """Give a term another name.

        The old name becomes a synonym, and the tags that people typed follow.
        """
        return self.edit(term, name=name)

    def move(self, term: AnyTerm, broader: SeveralTerms = ()) -> Term:
        """Put a term below one or several terms, or with none, at the top."""
        return self.edit(term, broader=broader)

    def remove(self, term: AnyTerm) -> None:
        """Remove a term. Its narrower terms move up, and items keep their tags."""
        old = self.get(term)
        with self._changing(f"Removed the term {old.name}") as change:
            terms.remove_term(change.db, old.id)
            if not scalar(change.db, "SELECT 1 FROM terms"):
                set_setting(change.db, CLOSED, False)

    def clear(self) -> None:
        """Remove every term. Items keep their tags."""
        with self._changing("Cleared the vocabulary") as change:
            change.db.execute("DELETE FROM terms")
            set_setting(change.db, CLOSED, False)

    def _changing(self, summary: str) -> AbstractContextManager[Changing]:
        self._workspace.require("archivist", "change the vocabulary")
        return self._workspace.changing(summary)


def _id(db: sqlite3.Connection, term: AnyTerm) -> int:
    return terms.term_id(db, term.id if isinstance(term, Term) else term)


def _describe(
    db: sqlite3.Connection,
    id: int,
    broader: SeveralTerms | None,
    synonyms: str | Sequence[str] | None,
    note: str | None,
) -> None:
    if broader is not None:
        several = [broader] if isinstance(broader, Term | int | str) else broader
        terms.set_broader(db, id, [_id(db, term) for term in several])
    if synonyms is not None:
        terms.set_synonyms(db, id, [synonyms] if isinstance(synonyms, str) else synonyms)
    if note is not None:
        terms.set_note(db, id, note)
