"""What is slow to derive from a model, kept on disk. Losing it costs only time."""

import hashlib
import os
import shutil
import struct
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

import numpy as np

from findsight.core.paths import cache_folder

# The payload's length and checksum, padded so that mapped weights stay aligned.
_HEADER = struct.Struct("<QQ48x")
# A cache is not worth the last of a disk.
_SPARE_BYTES = 200_000_000


class Cache:
    """Named byte strings, in a folder that belongs to one `key`. Processes may share it."""

    def __init__(self, key: Iterable[str], notify: Callable[[str], None]) -> None:
        digest = hashlib.sha256("\n".join(key).encode()).hexdigest()[:16]
        self.folder = cache_folder() / "models" / digest
        self._notify = notify

    def has(self, name: str) -> bool:
        """Whether there is such an entry, without reading it."""
        return os.path.isfile(self.folder / name)

    def read(self, name: str) -> np.ndarray | None:
        """The entry's bytes, mapped, or None if it is missing or damaged."""
        try:
            # OpenVINO takes only writable arrays, hence copy-on-write.
            mapped = np.memmap(self.folder / name, np.uint8, "c")
        except (OSError, ValueError):
            return None
        header, payload = np.split(np.asarray(mapped), [_HEADER.size])
        return payload if header.tobytes() == _header_for(payload) else None

    def write(self, name: str, payload: bytes | memoryview) -> None:
        """Store an entry, whole or not at all. Call it inside `building`."""
        partial = self.folder / f"{name}.partial"
        try:
            if shutil.disk_usage(self.folder).free < len(payload) + _SPARE_BYTES:
                raise OSError("the disk is nearly full")
            with partial.open("wb") as file:
                file.write(_header_for(np.frombuffer(payload, np.uint8)))
                file.write(payload)
            partial.replace(self.folder / name)
        except OSError as error:
            with suppress(OSError):
                partial.unlink()
            cause = error.strerror or error
            self._notify(f"Cannot write to {self.folder} ({cause}), so each start will be slower")

    @contextmanager
    def building(self, name: str) -> Iterator[None]:
        """Wait for any other process that is making this entry, and keep the next one waiting."""
        from filelock import FileLock

        with ExitStack() as stack:
            # If the folder cannot be written, `write` says so.
            with suppress(OSError):
                self.folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(FileLock(self.folder / f"{name}.lock"))
            yield


def _header_for(payload: np.ndarray) -> bytes:
    """The checksum is a plain sum of words, which is quick enough to verify at every start."""
    words, tail = np.split(payload, [payload.size // 8 * 8])
    checksum = int(words.view("<u8").sum()) + int(tail.sum())
    return _HEADER.pack(payload.size, checksum % 2**64)
