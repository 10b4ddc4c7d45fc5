"""Names that are unique in the library, without telling anybody that a hidden thing has theirs.

A name that is taken out of its giver's sight is stored with a number, as in "Donors (2)". The
number is shown only to those who see both.
"""

import re
from collections.abc import Mapping
from itertools import count

from findsight.core.text import name_key

_GAP = "\u2008"  # a space, so that it can be typed as one, but no name that people give has it
_NUMBER = re.compile(rf"{_GAP}\(\d+\)$")


def as_stored(name: str, stored: Mapping[int, str], of: int | None = None) -> str:
    """`name`, with a number if anything but `of` has it already."""
    taken = {name_key(other) for id, other in stored.items() if id != of}
    choices = (f"{name}{_GAP}({number})" if number > 1 else name for number in count(1))
    return next(choice for choice in choices if name_key(choice) not in taken)


def as_shown(in_sight: Mapping[int, str]) -> dict[int, str]:
    """Without the numbers that tell none of these apart."""
    shown = dict(in_sight)
    for id in sorted((id for id in shown if _GAP in shown[id]), key=lambda id: len(shown[id])):
        shown[id] = as_stored(without_number(shown[id]), shown, id)
    return shown


def without_number(name: str) -> str:
    return _NUMBER.sub("", name)
