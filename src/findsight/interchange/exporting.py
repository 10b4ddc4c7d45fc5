"""`library.export`: a selection, an album, a search or a filter, in one of several formats."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids
from findsight.catalogue.timeline import timeline
from findsight.core.errors import InputError
from findsight.core.items import FormatName, Hit, Naming
from findsight.core.paths import PathLike, checked
from findsight.core.progress import OnProgress
from findsight.core.text import counted
from findsight.interchange import originals, sidecars, trec
from findsight.interchange.formats import Format, format_named, format_of
from findsight.interchange.job import ExportReport, Job
from findsight.interchange.outlining import count_comments, with_parts, with_undepicted
from findsight.interchange.writing import destination, folder_destination, write_whole
from findsight.search.feedback import present
from findsight.search.query import Query
from findsight.tasks.collecting.albums import Album, Albums, Members, nodes_of
from findsight.tasks.collecting.requests import Request
from findsight.tasks.collecting.searches import SavedSearch, Searches
from findsight.tasks.workspace import Workspace

Exported: TypeAlias = Members | Album | SavedSearch | Query | None


@dataclass
class Export:
    """Iterate over it for the bytes of the file. `report` follows the latest iteration."""

    format: Format
    job: Job

    def __len__(self) -> int:
        return len(self.job.nodes)

    def __iter__(self) -> Iterator[bytes]:
        job = self.job = replace(self.job, report=_new_report(self.format, self.job))
        yield from self.format.write(job)
        job.report.finished = True

    @property
    def report(self) -> ExportReport:
        return self.job.report

    @property
    def filename(self) -> str:
        return originals.portable(self.job.title[:60]) + self.format.suffixes[0]


def export(
    workspace: Workspace,
    to: PathLike,
    what: Exported,
    *,
    format: FormatName | None,
    overwrite: bool,
    **settings: Any,
) -> ExportReport:
    name = format or format_of(Path(checked(to)))
    if name == "xmp" and (os.path.isdir(to) or Path(to).suffix.lower() != ".zip"):
        folder = folder_destination(workspace.store, to)
        job = prepare(workspace, what, name, **settings).job
        sidecars.write_folder(job, folder, overwrite=overwrite)
        return replace(job.report, finished=True, path=folder)
    path = destination(workspace.store, to, format_named(name).suffixes, overwrite=overwrite)
    write_whole(path, prepared := prepare(workspace, what, name, **settings))
    return replace(prepared.report, path=path)


def write_sidecars(workspace: Workspace, what: Exported, **settings: Any) -> ExportReport:
    job = prepare(workspace, what, "xmp", **settings).job
    sidecars.write_beside_originals(job)
    return replace(job.report, finished=True)


def prepare(
    workspace: Workspace,
    what: Exported,
    format: str,
    *,
    title: str | None = None,
    topic: str = "1",
    documents: Naming = "name",
    progress: OnProgress | None = None,
    **options: Any,
) -> Export:
    chosen = format_named(format)
    if documents not in get_args(Naming):
        raise InputError(f"documents must be one of {', '.join(get_args(Naming))}")
    options = {name: value for name, value in options.items() if value is not None}
    request, name = _request(workspace, what, options)
    if request is None:
        items: list[Any] = list(what) if isinstance(what, Iterable) else [what]
        nodes, scores = _listed(workspace, items, chosen)
        ends = {item.id: item.end for item in items if isinstance(item, Hit)}
    else:
        if format == "trec" and "k" not in options and request.query:
            request = request.changed(k=trec.DEPTH)
        with workspace.catalogue.view() as view:
            found = request.find(workspace.engine, view)
            shots = found.nodes[timeline(view).places[found.nodes] >= 0]
            ends = {node: found.end_of(view, node) for node in shots.tolist()}
            nodes, scores = found.nodes, found.scores if found.taught else None
            if chosen.has_units and scores is None and not request.options.get("k"):
                nodes = with_undepicted(view, request.options.get("where"), nodes)
    job = Job(workspace, nodes, scores, title or name, topic, documents, progress, ends=ends)
    chosen.check(job)
    return Export(chosen, replace(job, report=_new_report(chosen, job)))


def _new_report(format: Format, job: Job) -> ExportReport:
    if not (format.lacks_comments and (count := count_comments(job))):
        return ExportReport()
    notice = f"This format has no place for {counted(count, 'comment')}; JSON Lines has."
    return ExportReport(notices=[notice])


def _request(
    workspace: Workspace, what: Exported, options: dict[str, Any]
) -> tuple[Request | None, str]:
    """The search that finds `what`, unless its items are listed, and a name for it."""
    match what:
        case Album():
            album = Albums(workspace).get(what)
            return Request(None, {"where": album.where}).changed(**options), album.name
        case SavedSearch():
            saved = Searches(workspace).get(what)
            return Request.from_json(saved.request).changed(**options), saved.name
        case str() | Query() | None:
            return Request(what, options), what if what and isinstance(what, str) else "Pictures"
    if options:
        raise InputError(f"{', '.join(options)} can be given with a search, but not with items")
    return None, "Selection"


def _listed(
    workspace: Workspace, items: list[Any], format: Format
) -> tuple[Ids, NDArray[Any] | None]:
    with workspace.catalogue.view() as view:
        nodes = nodes_of(view, items)
        present(view, nodes)  # those that have left are counted, but one that never was is refused
        listed = np.array(nodes, np.int64)
        if view.table.units[listed[listed < len(view.table)]].any():
            whole = with_parts(view, listed[listed < len(view.table)])
            return whole if format.has_units else whole[~view.table.units[whole]], None
    scores = {hit.id: hit.score for hit in items if isinstance(hit, Hit)}
    are_hits = nodes and len(scores) == len(nodes)
    return listed, np.array([scores[n] for n in nodes]) if are_hits else None
