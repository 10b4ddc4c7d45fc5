"""Which paths belong to a library: its roots, less what is excluded, removed or clutter."""

import fnmatch
import os
import sqlite3
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from pathlib import Path

from findsight.core.errors import InputError, NotFoundError
from findsight.core.paths import (
    IN_SUBTREE,
    PathLike,
    checked,
    digest_of,
    is_within,
    lineage,
    subtree,
)
from findsight.ingest.clutter import is_clutter_file, is_clutter_folder
from findsight.ingest.listing import is_vacant
from findsight.store.database import scalar


class Scope:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.roots: dict[str, bool] = {  # whether each is a single file
            os.fsdecode(path): bool(is_file) for path, is_file in db.execute("SELECT * FROM roots")
        }
        self.exclusions = [
            (os.fsdecode(path), os.fsdecode(pattern))
            for path, pattern in db.execute("SELECT * FROM exclusions")
        ]
        self._removed: defaultdict[bytes, list[tuple[str, str]]] = defaultdict(list)
        for folder, name_hash, inode in db.execute("SELECT * FROM removed"):
            self._removed[name_hash].append((os.fsdecode(folder), inode))

    def admits(self, path: str, *, is_folder: bool) -> bool:
        """Whether a walk that has come to the folder above `path` takes it."""
        if is_clutter_folder(path) if is_folder else is_clutter_file(os.path.basename(path)):
            return False
        return not self._is_barred(path)

    def keeps_out(self, path: str) -> bool:
        """Whether the user has excluded or removed `path`, or a folder above it."""
        return any(map(self._is_barred, lineage(path)))

    def root_of(self, path: str, *, is_folder: bool) -> str | None:
        """The root from which a walk comes to `path`, which may be `path` itself."""
        for above in lineage(path):
            if above in self.roots:
                return above
            if not self.admits(above, is_folder=is_folder or above != path):
                break
        return None

    def _is_barred(self, path: str) -> bool:
        parent, name = os.path.split(path)
        marks = self._removed.get(digest_of(name), []) if self._removed else []
        if any(folder == parent or inode == _inode(path) != "0" for folder, inode in marks):
            return True
        return any(_excludes(base, pattern, path) for base, pattern in self.exclusions)


def locate(db: sqlite3.Connection, path: PathLike) -> str:
    """`path` as the library spells it: links are resolved, except those followed inside a root."""
    absolute = os.path.abspath(checked(path))
    for above in reversed(lineage(absolute)):
        real = os.path.realpath(above)
        if scalar(db, "SELECT 1 FROM roots WHERE path = ?", [os.fsencode(real)]):
            spelt = os.path.normpath(os.path.join(real, os.path.relpath(absolute, above)))
            if _is_indexed(db, spelt):
                return spelt
    return os.path.realpath(absolute)


def include(
    db: sqlite3.Connection,
    library: Path,
    paths: Iterable[PathLike],
    exclude: str | Sequence[str],
    unexclude: str | Sequence[str],
) -> list[str]:
    """Make `paths`, or else all roots, part of the library with these changes to their patterns."""
    changes_before = db.total_changes
    located = [locate(db, path) for path in paths]
    for path in located:
        if is_within(os.path.realpath(path), str(library)):
            raise InputError(f"{path} is the library's own folder; keep the library elsewhere")
        folder, name = os.path.split(path)
        db.execute(
            "DELETE FROM removed WHERE name_hash = ? AND (path = ? OR inode = ?)",
            [digest_of(name), os.fsencode(folder), _inode(path)],
        )
    scope = Scope(db)
    for path in located:
        if not (os.path.exists(path) or path in scope.roots or _is_indexed(db, path)):
            raise NotFoundError(f"{path} does not exist")
        if scope.root_of(path, is_folder=not os.path.isfile(path)) is None:
            _add_root(db, scope, path)
    located = located or list(scope.roots)
    for statement, given in (
        ("INSERT OR IGNORE INTO exclusions VALUES (:top, :pattern)", exclude),
        (f"DELETE FROM exclusions WHERE {IN_SUBTREE} AND pattern = :pattern", unexclude),
    ):
        patterns = map(checked, [given] if isinstance(given, str) else given)
        for path, pattern in product(located, patterns):
            db.execute(statement, subtree(path) | {"pattern": os.fsencode(pattern)})
    if db.total_changes > changes_before:
        _compare_again(db, located)
    return located


def leave_out(db: sqlite3.Connection, path: str) -> bool:
    """Keep `path` out of later walks, until it is added by name. False if it was never in."""
    scope = Scope(db)
    root = scope.root_of(path, is_folder=not os.path.isfile(path))
    for table in ("roots", "exclusions", "removed"):
        db.execute(f"DELETE FROM {table} WHERE {IN_SUBTREE}", subtree(path))
    if any(above in scope.roots for above in lineage(path)[1:]) and os.path.lexists(path):
        folder, name = os.path.split(path)
        mark = [os.fsencode(folder), digest_of(name), _inode(path)]
        db.execute("REPLACE INTO removed VALUES (?, ?, ?)", mark)
    return any(is_within(other, path) for other in scope.roots) or (
        root is not None and os.path.lexists(path)
    )


def forget_removed(db: sqlite3.Connection, folder: str, names: Iterable[str]) -> None:
    """Once what was removed has left `folder`, its name is free for something else."""
    place = os.fsencode(folder)
    if marks := {h for (h,) in db.execute("SELECT name_hash FROM removed WHERE path = ?", [place])}:
        left = marks.difference(map(digest_of, names))
        db.executemany(
            "DELETE FROM removed WHERE path = ? AND name_hash = ?", product([place], left)
        )


def _carry_rules(db: sqlite3.Connection, absent: str, root: str) -> None:
    """If `root` is the `absent` one mounted elsewhere, what was kept out there stays out."""
    samples = db.execute(
        f"SELECT path, name FROM folders JOIN entries ON folder = node WHERE {IN_SUBTREE} LIMIT 8",
        subtree(absent),
    )
    old, new = os.fsencode(absent), os.fsencode(root)
    if any(os.path.exists(os.path.join(new + path[len(old) :], name)) for path, name in samples):
        for table in ("exclusions", "removed"):
            rules = db.execute(f"SELECT * FROM {table} WHERE {IN_SUBTREE}", subtree(absent))
            for path, *rest in rules.fetchall():
                slots = ", ?" * len(rest)
                db.execute(
                    f"REPLACE INTO {table} VALUES (?{slots})", [new + path[len(old) :], *rest]
                )


def _add_root(db: sqlite3.Connection, scope: Scope, path: str) -> None:
    for other, is_file in scope.roots.items():
        if not is_file and is_vacant(other):
            _carry_rules(db, other, path)
    scope.roots[path] = os.path.isfile(path)
    db.execute("INSERT INTO roots VALUES (?, ?)", [os.fsencode(path), scope.roots[path]])
    # Roots that the new one's walk comes to are absorbed by it.
    below = db.execute(f"SELECT path FROM roots WHERE {IN_SUBTREE} AND path != :top", subtree(path))
    for (inner,) in below.fetchall():
        is_file = scope.roots.pop(os.fsdecode(inner))
        if scope.root_of(os.fsdecode(inner), is_folder=not is_file):
            db.execute("DELETE FROM roots WHERE path = ?", [inner])
        else:
            scope.roots[os.fsdecode(inner)] = is_file


def _compare_again(db: sqlite3.Connection, paths: Sequence[str]) -> None:
    """The same listing gives other entries under other rules."""
    for path in paths:
        db.execute(
            f"UPDATE folders SET signature = NULL WHERE {IN_SUBTREE} OR path = :parent",
            subtree(path) | {"parent": os.fsencode(os.path.dirname(path))},
        )


def _is_indexed(db: sqlite3.Connection, path: str) -> bool:
    return bool(
        scalar(
            db,
            "SELECT EXISTS (SELECT 1 FROM folders WHERE path = ?) OR EXISTS"
            " (SELECT 1 FROM folders JOIN entries ON folder = node WHERE path = ? AND name = ?)",
            [os.fsencode(part) for part in (path, *os.path.split(path))],
        )
    )


def _excludes(base: str, pattern: str, path: str) -> bool:
    """A pattern matches a name, the end of the path below `base`, or the whole path."""
    if path == base or not is_within(path, base):
        return False
    pattern = _comparable(pattern).removeprefix("./").removeprefix("**/")
    pattern = pattern.removesuffix("/**").rstrip("/")
    if "/" not in pattern:
        return fnmatch.fnmatchcase(_comparable(os.path.basename(path)), pattern)
    below = "/" + _comparable(path[len(base) :]).lstrip("/")
    return fnmatch.fnmatchcase(_comparable(path), pattern) or any(
        fnmatch.fnmatchcase(below, "*/" + form.lstrip("/"))
        for form in (pattern, pattern.replace("/**/", "/"))
    )


def _comparable(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower().replace(os.sep, "/")


def _inode(path: str) -> str:
    try:
        return str(os.lstat(path).st_ino)
    except OSError:
        return "0"
