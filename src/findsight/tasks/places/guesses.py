"""Keeping guesses in the catalogue, reading them back, and making them facts."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from findsight.catalogue.guesses import GUESS_FIELDS
from findsight.catalogue.items import load_items
from findsight.catalogue.place_names import name_places
from findsight.catalogue.values import Source, set_fields
from findsight.catalogue.view import View
from findsight.core.geography import Position
from findsight.core.places import Evidence, Guess, Method, Suggestion
from findsight.core.text import counted
from findsight.search.options import Items
from findsight.store.database import Database
from findsight.tasks.places.series import captures_of, series_of, unlocated
from findsight.tasks.workspace import Workspace

_BATCH = 1_000


class Estimate(NamedTuple):
    position: Position
    confidence: float
    method: Method
    evidence: Sequence[int] = ()  # nodes

    @classmethod
    def of(cls, best: Suggestion) -> "Estimate":
        """Evidence that is only close in time is kept if there is no better."""
        position = Position(best.latitude, best.longitude)
        if seen := [other.id for other in best.evidence if other.matches]:
            return cls(position, best.confidence, "picture", seen)
        return cls(position, best.confidence, "time", [other.id for other in best.evidence])


def kept_guesses(view: View, nodes: Sequence[int]) -> dict[int, Estimate]:
    values: defaultdict[int, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for node, name, value in view.db.execute(
        "SELECT node, name, fields.value FROM json_each(?) AS listed CROSS JOIN fields"
        f" ON node = listed.value AND name IN {GUESS_FIELDS} AND source = ?"
        " ORDER BY key, fields.id",
        [json.dumps(nodes), Source.GUESS],
    ):
        values[node][name].append(value)
    guesses = {}
    for node, own in values.items():
        [latitude], [longitude], [confidence], [method], evidence = (own[n] for n in GUESS_FIELDS)
        guesses[node] = Estimate(Position(latitude, longitude), confidence, method, evidence)
    return guesses


def waiting_guesses(view: View, items: Items | None, where: str | None) -> dict[int, Estimate]:
    """A guess is void once its item has a position."""
    nodes = dict.fromkeys(series_of(view, items, where) + captures_of(view, items, where))
    return kept_guesses(view, unlocated(view, list(nodes)))


def as_guesses(view: View, estimates: Mapping[int, Estimate]) -> list[Guess]:
    nodes = {*estimates, *(node for estimate in estimates.values() for node in estimate.evidence)}
    items = {item.id: item for item in load_items(view, list(filter(view.sees, nodes)))}
    return [
        Guess(
            id=node,
            path=items[node].file,
            latitude=position.latitude,
            longitude=position.longitude,
            confidence=confidence,
            method=method,
            evidence=[Evidence(**vars(items[other])) for other in evidence if other in items],
        )
        for node, (position, confidence, method, evidence) in estimates.items()
        if node in items
    ]


def keep_guesses(catalogue: Database, estimates: Mapping[int, Estimate | None]) -> None:
    """Each takes the place of the item's earlier guess. None only withdraws that."""
    for batch in _batches(estimates):
        with catalogue.write() as db:
            for node in _still_there(db, batch):
                set_fields(db, node, Source.GUESS, _as_fields(estimates[node]))


def keep_positions(
    workspace: Workspace, verb: str, positions: Mapping[int, Position | None]
) -> None:
    """As a person's word. None returns an item to what its file says."""
    with workspace.changing(f"{verb} the position of {counted(len(positions), 'item')}") as change:
        for batch in _batches(positions):
            for node in _still_there(change.db, batch):
                at = positions[node]
                fields = {"latitude": at and [at.latitude], "longitude": at and [at.longitude]}
                set_fields(change.db, node, Source.PERSON, fields)
                set_fields(change.db, node, Source.GUESS, _as_fields(None))
            name_places(change.db, batch)


def _as_fields(estimate: Estimate | None) -> dict[str, Any]:
    if estimate is None:
        return dict.fromkeys(GUESS_FIELDS)
    (latitude, longitude), confidence, method, evidence = estimate
    values = [latitude], [longitude], [confidence], [method], evidence or None
    return dict(zip(GUESS_FIELDS, values, strict=True))


def _batches(nodes: Iterable[int]) -> list[list[int]]:
    listed = list(nodes)
    return [listed[start : start + _BATCH] for start in range(0, len(listed), _BATCH)]


def _still_there(db: sqlite3.Connection, nodes: list[int]) -> list[int]:
    query = "SELECT nodes.id FROM json_each(?) CROSS JOIN nodes ON nodes.id = value WHERE shown"
    return [node for (node,) in db.execute(query, [json.dumps(nodes)])]
