"""Walking the roots, to find the folders that are no longer as the catalogue has them."""

import os
import sqlite3
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from findsight.core.paths import is_within
from findsight.ingest.listing import Listing, identity_at, is_vacant, list_folder
from findsight.ingest.scope import Scope
from findsight.store.folder import CATALOGUE_NAME


class Place(NamedTuple):
    path: str
    parent: str | None  # None for a root
    joint: str | None = None  # "mount" or "link": its contents can be absent but not deleted


@dataclass(frozen=True)
class Listed:
    place: Place
    listing: Listing
    identities: dict[str, str]  # of the files in `listing` that belong to the library, by name


@dataclass(frozen=True)
class Offline:
    place: Place
    problem: str


@dataclass(frozen=True)
class Vanished:
    path: str


Finding = Listed | Offline | Vanished


class _Known(NamedTuple):
    place: Place
    signature: bytes | None


class Walk:
    """Links are followed after all real folders, so that a folder is met under its own name."""

    def __init__(self, db: sqlite3.Connection, library: Path) -> None:
        self._library = str(library)
        self._scope = Scope(db)
        self._known: dict[str, _Known] = {}
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)
        for path, above, joint, signature in db.execute(
            "SELECT own.path, above.path, own.joint, own.signature FROM folders AS own"
            " JOIN nodes ON id = own.node LEFT JOIN folders AS above ON above.node = parent"
            " WHERE shown"
        ):
            place = Place(os.fsdecode(path), above and os.fsdecode(above), joint)
            self._known[place.path] = _Known(place, signature)
            self._children[place.parent].append(place.path)
        self._visited: set[tuple[int, int] | str] = set()
        self._linked_files: set[str] = set()

    def findings(self, paths: Iterable[str]) -> Iterator[Finding]:
        starts = set(filter(None, map(self._start_for, paths)))
        queue = deque(
            known.place._replace(parent=None if path in self._scope.roots else known.place.parent)
            if (known := self._known.get(path))
            else Place(path, None)
            for path in sorted(starts)
        )
        while queue:
            yield from self._visit(queue.popleft(), queue)

    def _start_for(self, path: str) -> str | None:
        """The nearest folder, from `path` up, that is known and there, or else its root."""
        root = self._scope.root_of(path, is_folder=not os.path.isfile(path))
        if root is None:  # removed while this run waited for its turn
            return None
        if self._scope.roots[root]:
            return os.path.dirname(root)
        while path != root and (path not in self._known or is_vacant(path)):
            path = os.path.dirname(path)
        return path

    def _visit(self, place: Place, queue: deque[Place]) -> Iterator[Finding]:
        path, known = place.path, self._known.get(place.path)
        try:
            stat = os.stat(path)
            identity = (stat.st_dev, stat.st_ino) if stat.st_ino else os.path.realpath(path)
            if identity in self._visited:
                if known and path not in self._visited:
                    yield Vanished(path)
                return
            self._visited |= {identity, path}
            listing = list_folder(path)
            if place.parent and not place.joint and os.stat(place.parent).st_dev != stat.st_dev:
                place = place._replace(joint="mount")
        except OSError as error:
            missing = isinstance(error, FileNotFoundError | NotADirectoryError)
            yield Offline(place, "it is missing" if missing else f"{error.strerror}".lower())
            return
        if (place.parent is None or (known and known.place.joint)) and is_vacant(path):
            yield Offline(known.place if known else place, "it is empty")
            return
        if CATALOGUE_NAME in listing.files and place.parent:  # a library, ours or another
            return
        # Otherwise the folder is listed only for the sake of single files that were added.
        is_whole = place.parent is not None or path in self._scope.roots
        if listing.links or known != (place, listing.signature):
            yield Listed(place, listing, self._own_files(path, listing, is_whole))
        if is_whole:
            yield from self._descend(path, listing, queue)

    def _descend(self, path: str, listing: Listing, queue: deque[Place]) -> Iterator[Finding]:
        followed = set()
        for name in sorted(listing.folders, reverse=True):
            child = os.path.join(path, name)
            if not self._scope.admits(child, is_folder=True):
                continue
            if name not in listing.links:
                queue.appendleft(Place(child, path))
            elif self._leads_elsewhere(child, is_folder=True):
                queue.append(Place(child, path, "link"))
            else:
                continue
            followed.add(child)
        for child in self._children[path]:
            if child in followed or child in self._scope.roots:
                continue
            place, name = self._known[child].place, os.path.basename(child)
            unmounted = place.joint == "mount" and name not in listing.folders
            if unmounted or name in listing.broken:
                yield Offline(place, "it is missing")
            else:
                yield Vanished(child)
                # Single files that were added below it are roots of their own.
                singles = (r for r, is_file in self._scope.roots.items() if is_file)
                queue += {Place(os.path.dirname(r), None) for r in singles if is_within(r, child)}

    def _own_files(self, folder: str, listing: Listing, is_whole: bool) -> dict[str, str]:
        def belongs(name: str) -> bool:
            path = os.path.join(folder, name)
            if path in self._scope.roots:
                return True
            if not (is_whole and self._scope.admits(path, is_folder=False)):
                return False
            if name in listing.links and name in listing.files:
                is_new = (target := os.path.realpath(path)) not in self._linked_files
                self._linked_files.add(target)
                return is_new and self._leads_elsewhere(path, is_folder=False)
            return True

        names = filter(belongs, sorted({*listing.files, *listing.broken}))
        return {name: identity_at(os.path.join(folder, name)) or "" for name in names}

    def _leads_elsewhere(self, link: str, *, is_folder: bool) -> bool:
        """Not for a link to a parent, nor to what the library has, or leaves out, by its name."""
        target = os.path.realpath(link)
        above = os.path.realpath(os.path.dirname(link))
        return not (
            is_within(above, target)
            or is_within(target, self._library)  # closing one of its files would drop our locks
            or self._scope.root_of(target, is_folder=is_folder)
            or self._scope.keeps_out(target)
        )
