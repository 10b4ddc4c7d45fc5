"""The names that people give to albums and saved searches."""

from collections.abc import Mapping

from findsight.core.errors import InputError, LimitError, NotFoundError
from findsight.core.text import name_key, readable

MAX_NAME_CHARACTERS = 200


def new_name(name: str, taken: Mapping[int, str], noun: str, *, of: int | None = None) -> str:
    """`name`, tidied, if nothing in `taken` but `of` has it. `noun` is such as "an album"."""
    name = " ".join(readable(name).replace("\0", "").split())
    if not name:
        raise InputError(f"{noun} needs a name")
    if len(name) > MAX_NAME_CHARACTERS:
        raise LimitError(f"a name can have at most {MAX_NAME_CHARACTERS} characters")
    if id_named(name, taken) not in (None, of):
        raise InputError(f"there is already {noun} named {name!r}")
    return name


def id_named(name: str, names: Mapping[int, str]) -> int | None:
    return next((id for id, other in names.items() if name_key(other) == name_key(name)), None)


def id_of(given: str | int, names: Mapping[int, str], noun: str) -> int:
    id = id_named(given, names) if isinstance(given, str) else given
    if id is None or id not in names:
        raise NotFoundError(f"there is no {noun} {repr(given)[:MAX_NAME_CHARACTERS]}")
    return id
