"""Whether a disk is fit to hold a library."""

import os
from pathlib import Path

import psutil

from findsight.core.errors import StorageError
from findsight.core.paths import is_within

_NETWORK_FILE_SYSTEMS = frozenset(
    {"afpfs", "afs", "ceph", "cifs", "davfs", "glusterfs", "lustre", "nfs", "nfs4", "rclone"}
    | {"s3fs", "smb3", "smbfs", "sshfs", "webdav"}
)
_RESERVE_BYTES = 256 << 20
_RESERVE_SHARE = 0.1  # of a disk too small for that


def default_library() -> Path:
    """The library of someone who names none: FINDSIGHT_LIBRARY, else the user's data folder."""
    return Path(os.environ.get("FINDSIGHT_LIBRARY") or _user_library())


def refuse_network_share(folder: Path) -> None:
    """SQLite's log relies on shared memory, and is corrupted over a network."""
    mounts = [m for m in psutil.disk_partitions(all=True) if is_within(str(folder), m.mountpoint)]
    # Of two mounts at one place, the later covers the earlier.
    mount = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    remote = mount is not None and (
        mount.fstype.removeprefix("fuse.") in _NETWORK_FILE_SYSTEMS
        or "remote" in mount.opts.split(",")
    )
    is_unc = folder.drive.startswith("\\\\") and not folder.drive.endswith(":")
    if remote or is_unc:
        raise StorageError(
            f"{folder} is on a network share, where a library would be corrupted. The pictures "
            f"can stay there; keep the library on a local disk, such as in {_user_library()}"
        )


def has_space(folder: Path, needed: int) -> bool:
    """Whether `needed` more bytes would leave other programs with room."""
    usage = psutil.disk_usage(str(folder))
    return bool(usage.free - needed >= min(_RESERVE_BYTES, usage.total * _RESERVE_SHARE))


def require_space(folder: Path, needed: int = 0) -> None:
    if not has_space(folder, needed):
        free = psutil.disk_usage(str(folder)).free
        raise StorageError(
            f"the disk that holds {folder} is nearly full ({free >> 20} MB free), so "
            "indexing has stopped. Nothing is lost: free some space and it continues"
        )


def is_full(folder: Path) -> bool:
    return folder.is_dir() and psutil.disk_usage(str(folder)).free < 1 << 20


def _user_library() -> Path:
    import platformdirs

    return platformdirs.user_data_path("findsight", appauthor=False) / "library"
