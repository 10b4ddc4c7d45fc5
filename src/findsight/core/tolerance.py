"""How loosely a drawing or an example is matched."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Tolerance:
    """Each switch lets the picture differ from the query in one way, at some cost in precision."""

    position: bool = True
    size: bool = True
    rotation: bool = False
    mirror: bool = False
    blank: Literal["unknown", "empty"] = "unknown"  # what it means that nothing is drawn somewhere
