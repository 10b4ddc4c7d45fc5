"""The folder that fetched pictures go to. What it holds already is not fetched again."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from httpx2 import URL

from findsight.core.errors import StorageError
from findsight.core.replacing import replacing
from findsight.core.text import fold
from findsight.interchange.fetching.addresses import FetchError
from findsight.interchange.fetching.fetcher import Fetcher
from findsight.media.formats import HEAD_BYTES, sniff
from findsight.media.reading import claimed_size

MAX_PICTURE_BYTES = 200_000_000

# A file's ending comes from its content, so no source can leave a program in the folder.
_ENDINGS = {"jpeg": ".jpg", "tiff": ".tif", "jpeg2000": ".jp2"} | {
    kind: f".{kind}" for kind in ("png", "gif", "webp", "avif", "heic", "jxl", "bmp", "pdf")
}


@dataclass(frozen=True)
class Wanted:
    """A picture somewhere on the web."""

    key: str  # which stays the same from run to run
    name: str
    addresses: Sequence[str]  # to try in turn
    folder: str = ""  # made by `safe_name`


class Downloads:
    def __init__(self, fetcher: Fetcher, folder: Path) -> None:
        self.folder = folder
        self.fetched = 0
        self.reused = 0
        self._fetcher = fetcher
        endings = set(_ENDINGS.values())
        files = sorted(path for path in folder.rglob("*") if path.suffix in endings)
        self._present = {path.stem.rpartition("-")[2]: path for path in files}

    def find(self, wanted: Wanted) -> Path | None:
        """By the hash in its name, since its source may have renamed or moved it."""
        return self._present.get(_digest(wanted.key))

    def get(
        self, wanted: Wanted, *, permit: Callable[[URL], None] | None = None, least_side: int = 0
    ) -> Path | None:
        """The file, or None if the picture is narrower than `least_side` pixels."""
        if path := self.find(wanted):
            self.reused += 1
            return path
        content, ending = self._fetch(wanted.addresses, permit)
        if least_side and _is_narrower(content, least_side):
            return None
        path = self.folder / wanted.folder / (safe_name(wanted.name, wanted.key) + ending)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as partial:
                partial.write_bytes(content)
        except OSError as error:
            raise StorageError(f"cannot write to {path.parent}: {error.strerror}") from error
        self.fetched += 1
        self._present[_digest(wanted.key)] = path
        return path

    def _fetch(
        self, addresses: Sequence[str], permit: Callable[[URL], None] | None
    ) -> tuple[bytes, str]:
        first, *others = addresses
        try:
            content = self._fetcher.get(first, limit=MAX_PICTURE_BYTES, permit=permit).content
            if ending := _ENDINGS.get(sniff(content[:HEAD_BYTES], "") or ""):
                return content, ending
            raise FetchError(f"{first} is not a picture")
        except FetchError:
            if not others:
                raise
        return self._fetch(others, permit)


def safe_name(words: str, key: str) -> str:
    """Only letters, digits and hyphens. The hash of `key` tells namesakes apart."""
    return "-".join([*fold(words)[:40].split(), _digest(key)])


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()[:12]


def _is_narrower(content: bytes, side: int) -> bool:
    with suppress(OSError, ValueError):
        return min(claimed_size(content)) < side
    return False
