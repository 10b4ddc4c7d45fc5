"""What a descriptor tells the store about its rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    name: str
    maker: str  # the descriptor's version and the model's revision; rows of two makers never meet
    dtype: str
    shape: tuple[int, ...]
    has_codes: bool  # whether a bit matrix is kept beside the rows
