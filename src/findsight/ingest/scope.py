"""Which paths belong to a library: its roots, less what is excluded, removed or clutter."""

import fnmatch
import hashlib
import os
import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import product

from findsight.core.errors import NotFoundError
from findsight.core.paths import IN_SUBTREE, PathLike, is_within, lineage, subtree
from findsight.ingest.clutter import is_clutter_file, is_clutter_folder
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
        self._removed = {digest for (digest,) in db.execute("SELECT * FROM removed")}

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
        if self._removed and _digest(path) in self._removed:
            return True
        return any(_excludes(base, pattern, path) for base, pattern in self.exclusions)


def locate(db: sqlite3.Connection, path: PathLike) -> str:
    """`path` as the library spells it: links are resolved, except those followed inside a root."""
    if not (text := os.fspath(path)) or "\0" in text:
        raise NotFoundError(f"{text!r} is not a path")
    absolute = os.path.abspath(os.path.expanduser(text))
    for above in reversed(lineage(absolute)):
        real = os.path.realpath(above)
        if scalar(db, "SELECT 1 FROM roots WHERE path = ?", [os.fsencode(real)]):
            spelt = os.path.normpath(os.path.join(real, os.path.relpath(absolute, above)))
            if _is_indexed(db, spelt):
                return spelt
    return os.path.realpath(absolute)


def include(
    db: sqlite3.Connection,
    paths: Iterable[PathLike],
    exclude: str | Sequence[str],
    unexclude: str | Sequence[str],
) -> list[str]:
    """Make `paths`, or else all roots, part of the library with these changes to their patterns."""
    changes_before = db.total_changes
    located = [locate(db, path) for path in paths]
    for path in located:
        db.execute("DELETE FROM removed WHERE hash = ?", [_digest(path)])
    scope = Scope(db)
    for path in located:
        if not (os.path.exists(path) or path in scope.roots or _is_indexed(db, path)):
            raise NotFoundError(f"{path} does not exist")
        if scope.root_of(path, is_folder=not os.path.isfile(path)) is None:
            _add_root(db, scope, path)
    located = located or list(scope.roots)
    for statement, given in (
        ("INSERT OR IGNORE INTO exclusions VALUES (?, ?)", exclude),
        ("DELETE FROM exclusions WHERE path = ? AND pattern = ?", unexclude),
    ):
        patterns = [given] if isinstance(given, str) else given
        db.executemany(statement, product(map(os.fsencode, located), map(os.fsencode, patterns)))
    if db.total_changes > changes_before:
        _compare_again(db, located)
    return located


def leave_out(db: sqlite3.Connection, path: str) -> bool:
    """Keep `path` out of later walks, until it is added by name. False if it was never in."""
    scope = Scope(db)
    root = scope.root_of(path, is_folder=not os.path.isfile(path))
    for table in ("roots", "exclusions"):
        db.execute(f"DELETE FROM {table} WHERE {IN_SUBTREE}", subtree(path))
    if any(above in scope.roots for above in lineage(path)[1:]) and os.path.lexists(path):
        db.execute("INSERT OR IGNORE INTO removed VALUES (?)", [_digest(path)])
    return any(is_within(other, path) for other in scope.roots) or (
        root is not None and os.path.lexists(path)
    )


def _add_root(db: sqlite3.Connection, scope: Scope, path: str) -> None:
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
    pattern = _comparable(os.path.expanduser(pattern)).removeprefix("./").removeprefix("**/")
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


def _digest(path: str) -> bytes:
    return hashlib.sha256(os.fsencode(path)).digest()
