"""The steps of indexing, as a worker runs them."""

import os
import socket
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from findsight.core.errors import ClusterError, ModelError
from findsight.core.models import OtherModel
from findsight.core.threads import map_ahead
from findsight.descriptors.base import Descriptor
from findsight.encoders.models import Encoders
from findsight.ingest.describing import Described, Preview, describe_previews
from findsight.ingest.entries import Entry
from findsight.ingest.listing import is_vacant
from findsight.ingest.reading import Opened, Refused, try_open


class File(NamedTuple):
    entry: Entry
    identity: str | None  # as the walk saw it
    known: dict[bytes, str]  # by hash, the fields of what it has probably been read as before


class Setup(NamedTuple):
    """Where the models are found, and where they run."""

    folder: Path | None
    device: str | None


def visible(paths: Sequence[str]) -> list[str]:
    """An empty folder is not, since that is what a share looks like before it is mounted."""
    return [path for path in paths if os.path.isfile(path) or not is_vacant(path)]


def open_files(patient_fields: bool, files: list[File]) -> list[Opened | Refused]:
    return list(map_ahead(lambda file: try_open(file.known.get, patient_fields, file.entry), files))


def load(setup: Setup, models: list[str | OtherModel | None]) -> list[str]:
    try:
        return [_encoders(setup).named(model).precision for model in models]
    except ModelError as error:
        raise ModelError(f"on the worker {socket.gethostname()}: {error}") from error


def describe(
    setup: Setup, descriptors: Sequence[Descriptor], versions: list[int], previews: list[Preview]
) -> list[Described]:
    for descriptor, version in zip(descriptors, versions, strict=True):
        if descriptor.version != version:  # it may come from another package
            raise ClusterError(
                f"the worker {socket.gethostname()} has version {descriptor.version} of "
                f"{descriptor.name}, and this is version {version}"
            )
    load(setup, [descriptor.model for descriptor in descriptors if descriptor.needs_encoder])
    return list(describe_previews(previews, descriptors, _encoders(setup)))


@lru_cache(maxsize=1)
def _encoders(setup: Setup) -> Encoders:
    """A worker keeps them loaded from one task to the next."""
    return Encoders(setup.folder, device=setup.device)
