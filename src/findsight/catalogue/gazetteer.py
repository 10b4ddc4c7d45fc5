"""The towns of GeoNames (geonames.org, CC BY 4.0), by name and by position. It needs no network."""

import threading
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.geonames import Tables, key_of, load_tables
from findsight.catalogue.place_names import has_gazetteer
from findsight.core.errors import InputError
from findsight.core.geography import Floats, Position, metres_between, to_vectors
from findsight.core.places import Town
from findsight.core.text import fold

_MOST_NAMESAKES = 1_000
_TOWN_REACH, _COUNTRY_REACH = 20_000, 100_000  # metres from the nearest town
_OTHER_NAME_WEIGHT = 0.03  # of the population, for a town that is not mainly known by a name
_COUNTRY_ALIASES = {"uk": "gb", "england": "gb", "scotland": "gb", "wales": "gb"}

_loading = threading.Lock()


class Gazetteer:
    def __init__(self, tables: Tables) -> None:
        self._towns = tables["towns"]  # the most populous first
        self._areas = tables["areas"]
        self._keys, self._named = tables["keys"], tables["named"]

    def find(self, text: str, k: int, *, whole: bool = False) -> list[Town]:
        """For "Basel" or "Paris, Texas": towns of that name, then those whose name starts so."""
        name, *qualifiers = text[:200].split(",")
        if not (key := key_of(name)):
            return []
        first, last = self._keys.searchsorted(key), self._keys.searchsorted(key, "right")
        end = last if whole else self._keys.searchsorted(key[:-1] + bytes([key[-1] + 1]))
        wanted = [_COUNTRY_ALIASES.get(word, word) for word in map(fold, qualifiers) if word]
        rows: list[int] = []
        for namesakes, cut in ((self._named[first:last], None), (self._named[last:end], len(key))):
            largest = np.unique(namesakes)[:_MOST_NAMESAKES].tolist()
            there = (row for row in largest if self._lies_in(row, wanted))
            rows += sorted(there, key=lambda row: -self._fame(row, key, cut))
        return [self._town(row) for row in list(dict.fromkeys(rows))[:k]]

    def position_of(self, name: str) -> Position:
        for town in self.find(name, 1, whole=True):
            return Position(town.latitude, town.longitude)
        raise InputError(f"no town is called {name.strip()[:80]!r}; try a larger one, or numbers")

    def names_at(self, vectors: Floats) -> list[dict[str, str | None]]:
        """The fields `city`, `region` and `country` for each unit vector."""
        _, rows = self._tree.query(vectors)
        names: list[dict[str, str | None]] = []
        for row, metres in zip(rows, metres_between(vectors, self._tree.data[rows]), strict=True):
            town = self._town(self._towns["part_of"][row])
            near = {"region": town.region, "country": town.country}
            city = {"city": town.name} if metres <= _TOWN_REACH else {}
            names.append(city | near if metres <= _COUNTRY_REACH else {})
        return names

    def nearest(self, vector: Floats) -> Town:
        return self._town(self._tree.query(vector)[1])

    def largest(self, south: float, west: float, north: float, east: float, k: int) -> list[Town]:
        """In a rectangle whose east side may lie past 180°."""
        latitudes, longitudes = self._towns["latitude"], self._towns["longitude"]
        rows = np.flatnonzero((south <= latitudes) & (latitudes <= north))
        return [self._town(row) for row in rows[(longitudes[rows] - west) % 360 <= east - west][:k]]

    @cached_property
    def _tree(self) -> Any:
        from scipy.spatial import KDTree

        vectors = to_vectors(self._towns["latitude"], self._towns["longitude"])
        return KDTree(vectors, balanced_tree=False, compact_nodes=False)

    def _name(self, row: int) -> str:
        return str(self._towns["name"][row].decode(errors="ignore"))

    def _fame(self, row: int, key: bytes, cut: int | None) -> float:
        weight = 1 if key_of(self._name(row))[:cut] == key else _OTHER_NAME_WEIGHT
        return weight * int(self._towns["population"][row])

    def _lies_in(self, row: int, wanted: list[str]) -> bool:
        area: NDArray[np.str_] = self._areas[self._towns["area"][row]]
        return not wanted or set(wanted) <= set(map(fold, area[1:]))

    def _town(self, row: int) -> Town:
        town = self._towns[row]
        zone, country, region = map(str, self._areas[town["area"]][:3])
        position = float(town["latitude"]), float(town["longitude"])
        return Town(
            self._name(row), region or None, country, *position, int(town["population"]), zone
        )


def gazetteer() -> Gazetteer:
    if not has_gazetteer():
        raise InputError(
            "place names need an extra; in Findsight's folder: pip install '.[places]'"
        )
    with _loading:
        return _loaded()


@cache
def _loaded() -> Gazetteer:
    return Gazetteer(load_tables())
