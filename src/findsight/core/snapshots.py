"""An automatic copy of the catalogue."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

Occasion = Literal["daily", "import", "prune", "restore", "upgrade", "damaged"]


@dataclass(frozen=True)
class Snapshot:
    name: str
    time: datetime
    occasion: Occasion  # what it was taken before; "damaged" is a catalogue that was replaced
    size: int  # in bytes
    path: Path
