"""`library.searches`: searches that are kept by name, and run afresh each time."""

from __future__ import annotations

import builtins
import json
import re
import sqlite3
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from findsight.catalogue.filter_syntax import TERM, Term, parse_filter, quote
from findsight.catalogue.view import View
from findsight.core.items import Hits
from findsight.core.text import name_key
from findsight.search.query import Query
from findsight.store.database import scalar
from findsight.tasks.accounts.previews import preview_for
from findsight.tasks.collecting.names import id_named, id_of, new_name
from findsight.tasks.collecting.requests import Request
from findsight.tasks.collecting.sight import is_in_sight
from findsight.tasks.workspace import Workspace


@dataclass(frozen=True)
class SavedSearch:
    id: int
    name: str
    summary: str  # what it asks for, in words
    request: dict[str, Any] = field(hash=False, repr=False)  # as /api/search takes it


AnySearch: TypeAlias = SavedSearch | str | int


class Searches:
    """A saved search is given by its name or its id."""

    def __init__(self, workspace: Workspace) -> None:
        self._catalogue = workspace.catalogue
        self._changing = workspace.changing
        self._engine = workspace.engine
        self._preview = partial(preview_for, workspace)

    def list(self) -> builtins.list[SavedSearch]:
        """All saved searches, by name."""
        with self._catalogue.view() as view:
            searches = [_load(view.db, id) for id in _in_sight(view)]
        return sorted(searches, key=lambda search: name_key(search.name))

    def get(self, search: AnySearch) -> SavedSearch:
        """One saved search, with what it asks for."""
        with self._catalogue.view() as view:
            return _load(view.db, _id(search, _in_sight(view)))

    def save(
        self, name: str, query: str | Query | None = None, *, replace: bool = False, **options: Any
    ) -> SavedSearch:
        """Keep the query, and the options of `Library.search` other than those that page.

        Pictures and drawings are copied into the library, so their files need not stay.
        """
        request = Request(query, options)
        with self._catalogue.view() as view:
            request.changed(k=0).find(self._engine, view)  # what cannot run is refused now
            text = json.dumps(request.as_json(view))
            own = _in_sight(view)
        with self._changing(f"Saved the search “{name}”") as change:
            names = _names(db := change.db)
            id = id_named(name, own) if replace else None
            row = [id, new_name(name, names, "a saved search", of=id), text]
            return _load(db, scalar(db, "REPLACE INTO searches VALUES (?, ?, ?) RETURNING id", row))

    def run(self, search: AnySearch, **options: Any) -> Hits:
        """Search with it now. `where` narrows it, and any other option replaces the saved one."""
        request = Request.from_json(self.get(search).request).changed(**options)
        with self._catalogue.view() as view:
            hits = self._engine.search(view, request.query, request.search_options())
        return hits.shown_by(self._preview)

    def ids(self, query: str | Query | None = None, **options: Any) -> builtins.list[int]:
        """The ids of the `k` best hits of any search, or without `k` of all its good matches."""
        with self._catalogue.view() as view:
            ids: builtins.list[int] = (
                Request(query, options).find(self._engine, view).nodes.tolist()
            )
        return ids

    def rename(self, search: AnySearch, name: str) -> SavedSearch:
        """Give a saved search another name."""
        search = self.get(search)
        with self._changing(f"Renamed a saved search to “{name}”") as change:
            id = _id(search, _names(db := change.db))
            name = new_name(name, _names(db), "a saved search", of=id)
            db.execute("UPDATE searches SET name = ? WHERE id = ?", [name, id])
            return _load(db, id)

    def delete(self, search: AnySearch) -> None:
        """Delete a saved search. The history keeps it, with its pictures, until that is cleared."""
        search = self.get(search)
        with self._changing("") as change:
            query = "DELETE FROM searches WHERE id = ? RETURNING name"
            name = scalar(change.db, query, [_id(search, _names(change.db))])
            change.summary = f"Deleted the saved search “{name}”"


def follow_renamed_album(db: sqlite3.Connection, old: str, new: str) -> None:
    def renamed(match: re.Match[str]) -> str:
        term = parse_filter(match[0]) if (match["field"] or "").lower() == "album" else None
        named = term.value if isinstance(term, Term) else None
        is_it = named and not named.is_prefix and name_key(named.text) == name_key(old)
        return f"album:{quote(new)}" if is_it else match[0]

    for id, text in db.execute("SELECT id, request FROM searches").fetchall():
        if where := (request := json.loads(text)).get("where"):
            request["where"] = TERM.sub(renamed, where)
            db.execute("UPDATE searches SET request = ? WHERE id = ?", [json.dumps(request), id])


def _names(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM searches"))


def _in_sight(view: View) -> dict[int, str]:
    rows = view.db.execute("SELECT id, name, request FROM searches").fetchall()
    return {id: name for id, name, request in rows if is_in_sight(view, request)}


def _id(search: AnySearch, names: dict[int, str]) -> int:
    return id_of(search.id if isinstance(search, SavedSearch) else search, names, "saved search")


def _load(db: sqlite3.Connection, id: int) -> SavedSearch:
    name, text = db.execute("SELECT name, request FROM searches WHERE id = ?", [id]).fetchone()
    request = json.loads(text)
    marks = {*request.get("relevant", ()), *request.get("irrelevant", ())}
    notes = [
        _in_words(request["query"]) if "query" in request else None,
        request.get("where"),
        f"{len(marks)} marked" if marks else None,
    ]
    return SavedSearch(id, name, ", ".join(filter(None, notes)) or "everything", request)


def _in_words(part: dict[str, Any], *, is_inner: bool = False) -> str:
    if "parts" in part:
        joint = {"sum": " + ", "all": " and ", "any": " or "}[part["type"]]
        words = joint.join(_in_words(inner, is_inner=True) for inner in part["parts"])
        words = f"({words})" if is_inner and len(part["parts"]) > 1 else words
    elif part["type"] == "then":
        first, second = (_in_words(part[half], is_inner=True) for half in ("first", "second"))
        words = f"{first}, then {second} within {part['within']:g} s"
    else:
        nouns = {"sketch": "a sketch", "paint": "a painting", "colour": "colours"}
        words = f"“{part['text']}”" if "text" in part else nouns.get(part["type"], "an example")
    return f"not {words}" if part.get("weight", 1) < 0 else words
