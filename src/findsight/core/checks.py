"""Refusing a number that is out of range, in the same words for every verb."""

from numbers import Integral

from findsight.core.errors import InputError, LimitError


def require_count(name: str, value: object, *, least: int = 0, most: int | None = None) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more")
    if most is not None and int(value) > most:
        raise LimitError(f"{name} can be at most {most:,}")


def require_share(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InputError(f"{name} must lie between 0 and 1")
