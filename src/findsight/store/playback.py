"""What has been converted for the player. Past a limit, the least recently used goes."""

import hashlib
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from findsight.core.errors import StorageError
from findsight.core.replacing import replacing
from findsight.store.disk import require_space

MAX_BYTES = 1_000_000_000
MAX_FILES = 4000


class PlaybackCache:
    """Any process may read, write and clear it at any time. It is never needed."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, key: object, make: Callable[[], bytes]) -> bytes:
        path = self._folder / hashlib.sha256(ascii(key).encode()).hexdigest()[:32]
        with suppress(OSError):
            os.utime(path)
            stored = path.read_bytes()
            if stored[-4:] == _checksum(stored[:-4]):
                return stored[:-4]
        content = make()
        with suppress(OSError, StorageError):  # a full disk must not stop the playing
            self._folder.mkdir(exist_ok=True)
            require_space(self._folder, len(content))
            with replacing(path) as partial:
                partial.write_bytes(content + _checksum(content))
            self._trim(MAX_BYTES, MAX_FILES)
        return content

    def clear(self) -> None:
        self._trim(0, 0)

    def _trim(self, most_bytes: int, most_files: int) -> None:
        files = []
        for path in self._folder.glob("*"):
            with suppress(FileNotFoundError):
                stat = path.stat()
                files.append((stat.st_mtime_ns, stat.st_size, path))
        total = 0
        for count, (_, size, path) in enumerate(sorted(files, reverse=True), 1):
            total += size
            if total > most_bytes or count > most_files:
                with suppress(FileNotFoundError, PermissionError):  # Windows keeps what is open
                    path.unlink()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
