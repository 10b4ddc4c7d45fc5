"""Whether an import needs the network. One that does not never loads the code for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from findsight.core.errors import InputError
from findsight.core.fetching import FetchOptions, is_address
from findsight.core.imports import ImportOptions, ImportReport
from findsight.core.paths import PathLike
from findsight.core.reports import AddReport
from findsight.interchange.importing.sources import import_files
from findsight.tasks.workspace import Workspace


def import_sources(
    workspace: Workspace,
    add: Callable[..., AddReport],
    sources: Sequence[PathLike],
    choices: Mapping[str, Any],
) -> ImportReport:
    names = {field.name for field in fields(FetchOptions)}
    how = FetchOptions(**{name: value for name, value in choices.items() if name in names})
    options = ImportOptions(**{name: value for name, value in choices.items() if name not in names})
    if not (how.fetch or any(map(is_address, sources))):
        return import_files(workspace, sources, options)
    if len(sources) != 1:
        raise InputError("fetch one address or IIIF file at a time")
    from findsight.interchange.fetching.importing import Fetching

    return Fetching(workspace, add).import_(sources[0], how, options)
