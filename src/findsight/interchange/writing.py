"""Writing a file for the user: whole or not at all, and never over an original."""

import os
from collections.abc import Iterable
from pathlib import Path

from findsight.core.errors import InputError, StorageError
from findsight.core.paths import PathLike, checked, lineage
from findsight.core.replacing import replacing
from findsight.ingest.listing import identity_at
from findsight.ingest.scope import Scope
from findsight.store.database import scalar
from findsight.store.folder import Store

_PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def destination(store: Store, to: PathLike, suffixes: Iterable[str], *, overwrite: bool) -> Path:
    """`to`, if it may be written. Only a file with one of `suffixes` can be overwritten."""
    path = Path(os.path.abspath(checked(to)))
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder; name a file in it")
    if not os.path.isdir(path.parent):
        raise InputError(f"there is no folder {path.parent}")
    if not os.path.lexists(path):
        return path
    if path.suffix.lower() not in suffixes or not path.is_file() or _is_original(store, path):
        raise InputError(f"{path} may be an original, and is never overwritten; use another name")
    if not overwrite:
        raise InputError(f"{path} exists; use another name, or ask to overwrite it")
    return path


def folder_destination(store: Store, to: PathLike) -> Path:
    """`to`, made if it is missing, unless what is written there would lie among the originals."""
    path = Path(os.path.abspath(checked(to)))
    if not os.path.isdir(path.parent):
        raise InputError(f"there is no folder {path.parent}")
    if os.path.lexists(path) and not path.is_dir():
        raise InputError(f"{path} is a file; name a folder, or end the name in .zip")
    if is_among_originals(store, path):
        raise InputError(f"{path} lies among the originals; to write beside them, use `sidecars`")
    try:
        path.mkdir(exist_ok=True)
    except OSError as error:
        raise StorageError(f"cannot make {path}: {error.strerror}") from error
    return path


def plot_destination(store: Store, to: PathLike, *, overwrite: bool) -> tuple[Path, str]:
    """Also returns the format that the name asks for."""
    if (suffix := Path(to).suffix.lower()) not in _PLOT_SUFFIXES:
        raise InputError(f"end the plot's name in one of {', '.join(_PLOT_SUFFIXES)}")
    return destination(store, to, _PLOT_SUFFIXES, overwrite=overwrite), suffix[1:]


def write_whole(path: Path, chunks: Iterable[bytes]) -> None:
    try:
        with replacing(path) as partial, partial.open("xb") as file:
            file.writelines(chunks)
    except OSError as error:
        raise StorageError(f"cannot write {path}: {error.strerror}") from error


def _is_original(store: Store, path: Path) -> bool:
    """Whether it lies among them, or is indexed through a link."""
    with store.catalogue.read() as db:
        if scalar(db, "SELECT 1 FROM entries WHERE identity = ?", [identity_at(path)]):
            return True
    return is_among_originals(store, path)


def is_among_originals(store: Store, path: Path) -> bool:
    """Whether it lies, or would lie, in the library or in an indexed folder."""
    with store.catalogue.read() as db:
        guarded = [root for root in (*Scope(db).roots, str(store.folder)) if os.path.exists(root)]
    places = filter(os.path.exists, {*lineage(str(path)), *lineage(os.path.realpath(path))})
    return any(os.path.samefile(place, root) for place in places for root in guarded)
