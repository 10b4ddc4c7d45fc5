"""One folder, as the file system shows it. This loop is all that an unchanged file costs."""

import hashlib
import marshal
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from findsight.core.cloud import FLAGS, IN_CLOUD
from findsight.core.paths import PathLike
from findsight.ingest.clutter import is_clutter_file

Stamp = tuple[int, int, int, int]
"""Size, modification time, change time, and the cloud flags. The change time gives away editors
that put the modification time back."""

_AS_A_FOLDER = os.O_RDONLY | getattr(os, "O_DIRECTORY", 0)  # or opening a pipe would wait for ever


@dataclass
class Listing:
    files: dict[str, Stamp] = field(default_factory=dict)  # linked ones too
    folders: list[str] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    broken: dict[str, OSError] = field(default_factory=dict)

    @property
    def signature(self) -> bytes:
        # From version 3 on, marshal's bytes also depend on reference counts.
        return hashlib.sha256(marshal.dumps((self.files, list(self.broken)), 2)).digest()


def list_folder(path: str) -> Listing:
    listing = Listing()
    files = listing.files
    with _scan(path) as entries:
        for entry in entries:
            try:
                if entry.is_symlink():
                    listing.links.add(entry.name)
                    entry.stat()  # raises where the link dangles
                if entry.is_file():
                    stat = entry.stat()
                    in_cloud = getattr(stat, FLAGS, 0) & IN_CLOUD
                    files[entry.name] = stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, in_cloud
                elif entry.is_dir():
                    listing.folders.append(entry.name)
            except OSError as error:
                listing.broken[entry.name] = error
    for name in [name for name in files if name[0] == "."]:
        if evicted := evicted_name(name):
            files.setdefault(evicted, (0, 0, 0, IN_CLOUD))
    return listing


def is_vacant(path: str) -> bool:
    """Whether a folder is missing, unreadable or wholly empty, as it is without its drive."""
    try:
        with os.scandir(path) as entries:
            return all(is_clutter_file(e.name) and not evicted_name(e.name) for e in entries)
    except OSError:
        return True


def evicted_name(name: str) -> str | None:
    """The file that a stub such as `.IMG_1.jpg.icloud` stands for."""
    return name[1:-7] if name.startswith(".") and name.endswith(".icloud") else None


def identity_of(stat: os.stat_result) -> str:
    """The same before and after a rename."""
    return f"{stat.st_ino}:{stat.st_size}:{stat.st_mtime_ns}"


def identity_at(path: PathLike) -> str | None:
    try:
        return identity_of(os.stat(path))
    except OSError:
        return None


@contextmanager
def _scan(path: str) -> Iterator[Iterator[os.DirEntry[str]]]:
    """Through a descriptor where there are such, so that no stat has to look up the path again."""
    folder = os.open(path, _AS_A_FOLDER) if os.scandir in os.supports_fd else path
    try:
        with os.scandir(folder) as entries:
            yield entries
    finally:
        if isinstance(folder, int):
            os.close(folder)
