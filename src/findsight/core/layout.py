"""What a descriptor tells the store about its rows."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Layout:
    name: str
    maker: str  # the descriptor's version and the model's revision; rows of two makers never meet
    dtype: str
    shape: tuple[int, ...]
    # With an axis, a bit matrix is kept beside the rows. It is a unit vector, or else zero.
    axis: "NDArray[Any] | None" = field(default=None, compare=False)
    # Otherwise there may be a code of so many bytes for each row, made by this function.
    compact_size: int = 0
    compact: "Callable[[NDArray[Any]], NDArray[Any]] | None" = field(default=None, compare=False)
