"""The original files as a ZIP, which is sent while it is made."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from findsight.core.errors import NotFoundError
from findsight.core.items import Item
from findsight.core.text import readable
from findsight.ingest.originals import local_file
from findsight.interchange.job import Job

MISSING = "Not exported.txt"

_CHUNK = 1 << 20
_FORBIDDEN = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.I)


class Pipe:
    """All that `ZipFile` needs of a file. It holds what was written until that is taken."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, chunk: bytes) -> int:
        self._chunks.append(chunk)
        return len(chunk)

    def flush(self) -> None:
        pass

    def take(self) -> bytes:
        chunks, self._chunks = self._chunks, []
        return b"".join(chunks)


class Names:
    """Names that differ on every system, whatever its view of case."""

    def __init__(self) -> None:
        self._taken = {MISSING.casefold()}
        self._counts: dict[str, int] = {}

    def for_item(self, paths: list[Path]) -> Iterator[tuple[Path, str]]:
        """Files from different folders may have one name, so they are numbered apart."""
        for folder in dict.fromkeys(path.parent for path in paths):
            together = [path for path in paths if path.parent == folder]
            yield from zip(together, self.for_files(together), strict=True)

    def for_files(self, paths: list[Path]) -> list[str]:
        """A JPEG and its RAW file get the same number, and so stay a pair."""
        names = [PurePath(portable(path.name)) for path in paths]
        first = names[0].name.casefold()
        while True:
            count = self._counts[first] = self._counts.get(first, 0) + 1
            number = f" ({count})" if count > 1 else ""
            numbered = [f"{name.stem}{number}{name.suffix}" for name in names]
            if self._taken.isdisjoint(map(str.casefold, numbered)):
                self._taken.update(map(str.casefold, numbered))
                return numbered


def portable(name: str) -> str:
    """A file name that Windows, macOS and Linux all accept."""
    return _FORBIDDEN.sub("_", readable(name)).rstrip(". ") or "_"


def write_zip(job: Job) -> Iterator[bytes]:
    """Pictures are compressed already, so they are only stored."""
    pipe: Any = Pipe()
    names, documents = Names(), set()
    with zipfile.ZipFile(pipe, "w") as archive:
        for item in (item for items in job.batches(50) for item in items):
            if item.path is None or item.kind == "folder" or item.path in documents:
                continue
            if item.kind != "picture":  # its other pages may follow
                documents.add(item.path)
            for path, name in names.for_item([item.path, *item.companions]):
                for _ in _copy(job, replace(item, path=path), archive, name):
                    yield pipe.take()
        if job.report.skipped:
            lines = (f"{path}: {reason}\r\n" for path, reason in job.report.skipped)
            archive.writestr(MISSING, readable("".join(lines)))
    yield pipe.take()


def _copy(job: Job, item: Item, archive: zipfile.ZipFile, name: str) -> Iterator[None]:
    """Pauses after each chunk."""
    begun = ""
    try:
        with local_file(item).open("rb") as file:
            info = zipfile.ZipInfo.from_file(item.file, name, strict_timestamps=False)
            with archive.open(info, "w") as entry:
                begun = f"{name} is incomplete: "
                while chunk := file.read(_CHUNK):
                    entry.write(chunk)
                    yield
        job.report.exported += 1
    except NotFoundError:
        reason = "its drive is offline" if item.offline else "it is not on this computer now"
        job.skip(item, reason)
    except OSError as error:
        job.skip(item, f"{begun}{error.strerror}")
