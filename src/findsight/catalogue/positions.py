"""Where the nodes are, as arrays. Guesses have fields of their own, and so are never among them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from findsight.catalogue.field_arrays import steps_of
from findsight.catalogue.memo import once
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.geography import Floats, Position, to_vectors
from findsight.core.items import Item

_STEPS_PER_DEGREE = 10**7  # SQLite prints whole numbers several times faster than fractions


@dataclass(frozen=True)
class Positions:
    """The nodes that have a position, from south to north."""

    nodes: Ids
    latitudes: Floats
    longitudes: Floats

    @cached_property
    def vectors(self) -> Floats:
        return to_vectors(self.latitudes, self.longitudes)

    def of(self, nodes: Ids) -> list[Position]:
        """For a few `nodes`, all of which have one."""
        rows = {int(self.nodes[row]): row for row in np.flatnonzero(np.isin(self.nodes, nodes))}
        return [Position.of(self.latitudes[rows[n]], self.longitudes[rows[n]]) for n in nodes]

    def band(self, south: float, north: float) -> slice:
        """The rows between two latitudes, ends included."""
        return slice(
            self.latitudes.searchsorted(south), self.latitudes.searchsorted(north, "right")
        )


def positions(view: View) -> Positions:
    def south_to_north() -> Positions:
        latitudes, longitudes = _degrees(view, "latitude"), _degrees(view, "longitude")
        nodes = np.flatnonzero(~np.isnan(latitudes + longitudes))
        nodes = nodes[np.argsort(latitudes[nodes])]
        return Positions(nodes, latitudes[nodes], longitudes[nodes])

    return once(view.table, "positions", south_to_north)


def position_of(item: Item) -> Position | None:
    match item.fields.get("latitude"), item.fields.get("longitude"):
        case (int() | float() as latitude, int() | float() as longitude):
            return Position(latitude, longitude)
    return None


def _degrees(view: View, field: str) -> Floats:
    """By node id; NaN where unknown."""
    owners, steps = steps_of(view, field, _STEPS_PER_DEGREE)
    nodes, origins = view.with_heirs(owners, field)
    degrees = np.full(len(view.table), np.nan)
    degrees[nodes] = steps[origins] / _STEPS_PER_DEGREE
    return degrees
