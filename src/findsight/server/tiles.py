"""The service from which the page takes map tiles, once its user has turned them on."""

import os
import re
from dataclasses import dataclass

from findsight.core.errors import InputError

_ORIGIN = re.compile(r"https?://[\w.-]+(?::\d+)?(?=/)", re.ASCII)


@dataclass(frozen=True)
class TileService:
    url: str  # with {z}, {x} and {y}
    origin: str
    credit: str = "© OpenStreetMap contributors"
    credit_url: str | None = "https://www.openstreetmap.org/copyright"


def tile_service() -> TileService | None:
    """OpenStreetMap's, or that in FINDSIGHT_TILES, which may also be "off"."""
    url = os.environ.get("FINDSIGHT_TILES") or "https://tile.openstreetmap.org/{z}/{x}/{y}.png"
    if url == "off":
        return None
    if not (origin := _ORIGIN.match(url)) or not set(re.findall("{(.*?)}", url)) == {*"xyz"}:
        raise InputError("FINDSIGHT_TILES is off, or like https://example.org/{z}/{x}/{y}.png")
    if credit := os.environ.get("FINDSIGHT_TILES_CREDIT"):
        return TileService(url, origin[0], credit, None)
    return TileService(url, origin[0])
