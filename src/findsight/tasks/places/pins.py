"""The ways in which someone can name a position."""

from findsight.catalogue.gazetteer import gazetteer
from findsight.catalogue.items import load_item
from findsight.catalogue.positions import position_of
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.core.geography import Position, parse_position
from findsight.core.items import Item
from findsight.core.places import Suggestion, Town
from findsight.search.options import ids_of

Place = tuple[float, float] | str | Item | int | Suggestion | Town
"""Latitude and longitude, also as text; a town or its name; a suggestion; an item or its id."""


def position_named(view: View, place: Place) -> Position:
    match place:
        case str():
            return parse_position(place) or gazetteer().position_of(place)
        case Suggestion() | Town():
            return Position.of(place.latitude, place.longitude)
        case Item() | int():
            [id] = ids_of(place)
            if position := position_of(load_item(view, id)):
                return position
            raise InputError(f"item {id} has no position to copy")
        case [float() | int() as latitude, float() | int() as longitude]:
            return Position.of(latitude, longitude)
    raise InputError("a place is (latitude, longitude), a name, a suggestion or an item")
