"""Finding a pinned checkpoint's files: in a given folder, in the Hub's cache, or on the Hub."""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from findsight.core.errors import ModelError, first_line

_SAMPLES = 64
_SAMPLE_BYTES = 16384
CONNECT_SECONDS = 4


@dataclass(frozen=True)
class PinnedFile:
    name: str
    size: int
    fingerprint: str

    def problem(self, folder: Path) -> str | None:
        """Why the file of this name in `folder` is not the pinned one, if it is not."""
        path = folder / self.name
        try:
            size = path.stat().st_size
            if size != self.size:
                return f"{path} has {size:,} bytes instead of {self.size:,}"
            if fingerprint(path) != self.fingerprint:
                return f"{path} is damaged or belongs to another model"
        except OSError as error:
            return f"cannot read {path} ({error.strerror})"
        return None


@dataclass(frozen=True)
class Checkpoint:
    repository: str
    revision: str
    files: tuple[PinnedFile, ...]
    subfolder: str = ""  # of a folder of models, since checkpoints name their files alike

    @property
    def id(self) -> str:
        return f"{self.repository}@{self.revision}"

    @property
    def manual_steps(self) -> str:
        names = " and ".join(file.name for file in self.files)
        page = f"https://huggingface.co/{self.repository}/tree/{self.revision}"
        place = f"DIR/{self.subfolder}" if self.subfolder else "a folder"
        return f"put {names} from {page} in {place} and pass --model DIR"


def locate(checkpoint: Checkpoint, folder: Path | None, notify: Callable[[str], None]) -> Path:
    """The folder that holds the checkpoint's files, verified. Downloads them if need be."""
    snapshot = snapshot_of(checkpoint.repository, checkpoint.revision)
    if folder is None:
        folder = snapshot
        needed = [file for file in checkpoint.files if file.problem(folder)]
        if not needed:
            return folder
        _download(checkpoint, needed, hub_cache(), notify)
    elif checkpoint.subfolder:
        folder = folder / checkpoint.subfolder
        # Whoever names a folder wants no download, but a copy that is already here will do.
        if not folder.exists() and not any(file.problem(snapshot) for file in checkpoint.files):
            return snapshot
    for file in checkpoint.files:
        if problem := file.problem(folder):
            raise ModelError(f"{problem}: {checkpoint.manual_steps}")
    return folder


def may_download(checkpoint: Checkpoint, folder: Path | None) -> bool:
    """Whether `locate` will find a file missing, and fetch it."""
    snapshot = snapshot_of(checkpoint.repository, checkpoint.revision)
    return folder is None and not all(os.path.isfile(snapshot / f.name) for f in checkpoint.files)


def fingerprint(path: Path) -> str:
    """A hash of evenly spaced samples, the first and last bytes among them."""
    last_start = max(path.stat().st_size - _SAMPLE_BYTES, 0)
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for index in range(_SAMPLES + 1):
            file.seek(last_start * index // _SAMPLES)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]


def hub_cache() -> Path:
    """Where `huggingface_hub` keeps its files. Importing it to ask would slow every search."""
    caches = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    home = os.environ.get("HF_HOME", f"{caches}/huggingface")
    hub = os.environ.get("HF_HUB_CACHE", os.environ.get("HUGGINGFACE_HUB_CACHE", f"{home}/hub"))
    return Path(os.path.expandvars(hub)).expanduser()


def snapshot_of(repository: str, revision: str) -> Path:
    return hub_cache() / f"models--{repository.replace('/', '--')}" / "snapshots" / revision


def hub_client() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub

    return huggingface_hub


def _download(
    checkpoint: Checkpoint, files: Sequence[PinnedFile], cache: Path, notify: Callable[[str], None]
) -> None:
    hub = hub_client()
    repository, revision = checkpoint.repository, checkpoint.revision
    size = sum(file.size for file in files)
    try:
        cache.mkdir(parents=True, exist_ok=True)
        free = shutil.disk_usage(cache).free
        if free < size:
            raise OSError(f"it needs {_amount(size)}, and {cache} has {_amount(free)} free")
        # The download itself retries for minutes before it admits that there is no network.
        url = hub.hf_hub_url(repository, files[0].name, revision=revision)
        hub.get_hf_file_metadata(url, token=False, timeout=CONNECT_SECONDS)
        notify(f"Downloading the model ({_amount(size)}), once")
        for file in files:
            hub.hf_hub_download(
                repository,
                file.name,
                revision=revision,
                cache_dir=cache,
                token=False,
                force_download=True,  # A damaged copy may be in the way.
            )
    except Exception as error:  # The Hub client's transports share no base class.
        raise ModelError(
            f"cannot download the model ({first_line(error)}): connect once, "
            f"with {_amount(size)} free, or {checkpoint.manual_steps}"
        ) from error


def _amount(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
