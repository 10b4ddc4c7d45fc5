"""File-system paths, which are compared as text and stored as bytes."""

import hashlib
import os
from pathlib import Path

from findsight.core.errors import InputError, NotFoundError

PathLike = str | os.PathLike[str]


def checked(path: PathLike) -> str:
    """`path` as text with `~` expanded, if a file system could hold it."""
    text = os.fspath(path)
    try:
        if text and b"\0" not in os.fsencode(text):
            return os.path.expanduser(text)
    except UnicodeError:
        pass
    raise InputError(f"{text[:200]!r} is not a path")


def start_of(path: PathLike, size: int) -> bytes:
    """At most `size` bytes of a file that the user has named."""
    try:
        with open(name := checked(path), "rb") as file:
            return file.read(size)
    except FileNotFoundError:
        raise NotFoundError(f"no such file: {name!r}") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None


def cache_folder() -> Path:
    """For what all libraries share, and what can be made again."""
    import platformdirs

    return Path(
        os.environ.get("FINDSIGHT_CACHE") or platformdirs.user_cache_dir("findsight", False)
    )


def digest_of(path: PathLike) -> bytes:
    """For recognising a path or name without keeping it."""
    return hashlib.sha256(os.fsencode(path)).digest()


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or lies below it. Both are absolute and normalised."""
    return path == folder or path.startswith(os.path.join(folder, ""))


def lineage(path: str) -> list[str]:
    """`path` and every folder above it, nearest first."""
    paths = [path]
    while (parent := os.path.dirname(paths[-1])) != paths[-1]:
        paths.append(parent)
    return paths


def subtree(folder: str) -> dict[str, bytes]:
    """The parameters of `IN_SUBTREE` that select `folder` and everything below it."""
    prefix = os.fsencode(os.path.join(folder, ""))
    return {
        "top": os.fsencode(folder),
        "from": prefix,
        "to": prefix[:-1] + bytes([prefix[-1] + 1]),
    }


IN_SUBTREE = "(path = :top OR (path >= :from AND path < :to))"
