"""`library.searches`: searches that are kept by name, and run afresh each time."""

from __future__ import annotations

import builtins
import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from findsight.catalogue.albums import album_names, albums_in, respelt
from findsight.catalogue.namesakes import as_shown, as_stored, without_number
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
            searches = [_load(view, id, name) for id, name in _in_sight(view).items()]
        return sorted(searches, key=lambda search: name_key(search.name))

    def get(self, search: AnySearch) -> SavedSearch:
        """One saved search, with what it asks for."""
        with self._catalogue.view() as view:
            id = _id(search, names := _in_sight(view))
            return _load(view, id, names[id])

    def save(
        self, name: str, query: str | Query | None = None, *, replace: bool = False, **options: Any
    ) -> SavedSearch:
        """Keep the query, and the options of `Library.search` other than those that page.

        Pictures and drawings are copied into the library, so their files need not stay.
        """
        request = Request(query, options)
        with self._catalogue.view() as view:
            request.changed(k=0).find(self._engine, view)  # what cannot run is refused now
            saved = _respelt(request.as_json(view), albums_in(view), album_names(view.db))
        with self._changing(f"Saved the search “{name}”") as change, self._catalogue.view() as view:
            names = _in_sight(view)
            id = id_named(name, names) if replace else None
            name = new_name(name, names, "a saved search", of=id)
            row = [id, as_stored(name, _names(change.db), id), json.dumps(saved)]
            id = scalar(change.db, "REPLACE INTO searches VALUES (?, ?, ?) RETURNING id", row)
        return self.get(id)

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
        with self._changing("") as change, self._catalogue.view() as view:
            id = _id(search, names := _in_sight(view))
            name = new_name(name, names, "a saved search", of=id)
            row = [as_stored(name, _names(change.db), id), id]
            change.db.execute("UPDATE searches SET name = ? WHERE id = ?", row)
            change.summary = f"Renamed a saved search to “{name}”"
        return self.get(id)

    def delete(self, search: AnySearch) -> None:
        """Delete a saved search. The history keeps it, with its pictures, until that is cleared."""
        search = self.get(search)
        with self._changing("") as change:
            query = "DELETE FROM searches WHERE id = ? RETURNING name"
            name = scalar(change.db, query, [_id(search, _names(change.db))])
            change.summary = f"Deleted the saved search “{without_number(name)}”"


def follow_renamed_album(db: sqlite3.Connection, earlier: Mapping[int, str]) -> None:
    """`earlier` are the names that the albums had."""
    names = album_names(db)
    for id, text in db.execute("SELECT id, request FROM searches").fetchall():
        request = json.dumps(_respelt(json.loads(text), earlier, names))
        if request != text:
            db.execute("UPDATE searches SET request = ? WHERE id = ?", [request, id])


def _respelt(
    request: dict[str, Any], albums: Mapping[int, str], others: Mapping[int, str]
) -> dict[str, Any]:
    where = request.get("where")
    return request | {"where": respelt(where, albums, others)} if where else request


def _names(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM searches"))


def _in_sight(view: View) -> dict[int, str]:
    rows = view.db.execute("SELECT id, name, request FROM searches").fetchall()
    return as_shown({id: name for id, name, request in rows if is_in_sight(view, request)})


def _id(search: AnySearch, names: dict[int, str]) -> int:
    return id_of(search.id if isinstance(search, SavedSearch) else search, names, "saved search")


def _load(view: View, id: int, name: str) -> SavedSearch:
    text = scalar(view.db, "SELECT request FROM searches WHERE id = ?", [id])
    request = _respelt(json.loads(text), album_names(view.db), albums_in(view))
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
