"""The kinds of arithmetic that a picture model can run in."""

from typing import Literal, TypeAlias, get_args

from findsight.core.errors import InputError

Precision: TypeAlias = Literal["int8", "bfloat16", "float32"]


def checked(precision: Precision | None) -> Precision | None:
    if precision not in (None, *get_args(Precision)):
        raise InputError(f"precision must be one of {', '.join(get_args(Precision))}")
    return precision
