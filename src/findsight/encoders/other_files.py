"""Pinning another checkpoint by its revision or its content, and finding its files again."""

import hashlib
import json
from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from pathlib import Path

from findsight.core.errors import InputError, ModelError, first_line
from findsight.core.models import OtherModel
from findsight.encoders.checkpoint import CONNECT_SECONDS, hub_cache, hub_client, snapshot_of

_FAMILIES = {"clip": "CLIP", "siglip": "Siglip", "siglip2": "Siglip2"}  # in transformers' names

# All that is fetched and fingerprinted, which leaves out code and pickles.
_WEIGHTS = ("model.safetensors", "model-*-of-*.safetensors")
_PREPROCESSING = ("preprocessor_config.json", "processor_config.json")
_VOCABULARIES = ("tokenizer.json", "tokenizer.model", "spiece.model", "vocab.json")
_FILES = (
    *(*_WEIGHTS, *_PREPROCESSING, *_VOCABULARIES, "config.json", "model.safetensors.index.json"),
    *("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json", "merges.txt"),
)
_MOST_HEADER_BYTES = 1 << 24
_SAMPLE_BYTES = 1024  # of each tensor


def pin_folder(folder: Path) -> OtherModel:
    family_of(folder)
    try:
        files = _needed(str(folder), (path.name for path in folder.iterdir()))
        digest = hashlib.sha256()
        for name in files:
            path = folder / name
            digest.update(_samples(path) if path.suffix == ".safetensors" else path.read_bytes())
    except OSError as error:
        raise ModelError(f"cannot read {error.filename} ({error.strerror})") from error
    return OtherModel(folder.name, digest.hexdigest()[:16], files, str(folder))


def pin_on_hub(repository: str, revision: str | None) -> OtherModel:
    """It fetches only config.json, so that a wrong name is refused before any work."""
    hub = hub_client()
    options = {"cache_dir": hub_cache(), "token": False}
    try:
        url = hub.hf_hub_url(repository, "config.json", revision=revision)
        commit = hub.get_hf_file_metadata(url, token=False, timeout=CONNECT_SECONDS).commit_hash
        config = hub.hf_hub_download(repository, "config.json", revision=commit, **options)
        names = hub.list_repo_files(repository, revision=commit, token=False)
    except Exception as error:  # The Hub client's transports share no base class.
        raise ModelError(
            f"{repository} is no folder, and the Hub does not give it ({first_line(error)}): "
            "check the name, or download it and pass --model DIR"
        ) from error
    family_of(Path(config).parent, repository)
    return OtherModel(repository, commit, _needed(repository, names))


def locate_other(model: OtherModel, notify: Callable[[str], None]) -> Path:
    """The folder that holds its files. Downloads them if need be."""
    if model.folder:
        folder = Path(model.folder)
        if not folder.is_dir():
            raise ModelError(
                f"the model's folder {folder} is gone: pass --model with its new place"
            )
        if pin_folder(folder).revision != model.revision:
            raise ModelError(f"the model in {folder} has changed: pass it as --model to take it up")
        return folder
    folder = snapshot_of(model.name, model.revision)
    if missing := [name for name in model.files if not (folder / name).is_file()]:
        hub, pin = hub_client(), {"revision": model.revision}
        try:
            url = hub.hf_hub_url(model.name, missing[0], **pin)
            hub.get_hf_file_metadata(url, token=False, timeout=CONNECT_SECONDS)
            notify(f"Downloading {model.name}, once")
            for name in missing:
                hub.hf_hub_download(model.name, name, cache_dir=hub_cache(), token=False, **pin)
        except Exception as error:
            raise ModelError(f"cannot download {model.name} ({first_line(error)})") from error
    return folder


def family_of(folder: Path, name: str | None = None) -> str:
    """What the names of its classes in transformers start with."""
    try:
        kind = str(json.loads((folder / "config.json").read_bytes())["model_type"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{name or folder} has no config.json that names a model_type") from error
    if kind not in _FAMILIES:
        raise InputError(f"{name or folder} is a {kind[:40]!r} model, and not SigLIP or CLIP")
    return _FAMILIES[kind]


def _needed(source: str, names: Iterable[str]) -> tuple[str, ...]:
    files = _matching(names, _FILES)
    if not _matching(files, _WEIGHTS):
        raise InputError(f"{source} has no model.safetensors; other formats can hold code")
    for patterns in (_PREPROCESSING, _VOCABULARIES):
        if not _matching(files, patterns):
            raise InputError(f"{source} has no {' or '.join(patterns)}")
    return files


def _matching(names: Iterable[str], patterns: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(n for n in names if any(fnmatchcase(n, p) for p in patterns)))


def _samples(path: Path) -> bytes:
    """The header and the start of every tensor, so that tuning a single layer shows."""
    with path.open("rb") as file:
        try:
            header = file.read(min(int.from_bytes(file.read(8), "little"), _MOST_HEADER_BYTES))
            tensors = json.loads(header)
            spans = sorted(tensors[n]["data_offsets"] for n in tensors if n != "__metadata__")
            if (origin := file.tell()) + spans[-1][1] != path.stat().st_size:
                raise ValueError
            parts = [header]
            for start, _ in spans:
                file.seek(origin + start)
                parts.append(file.read(_SAMPLE_BYTES))
        except (ValueError, LookupError, TypeError) as error:
            raise ModelError(f"{path} is damaged or cut short") from error
    return b"".join(parts)
