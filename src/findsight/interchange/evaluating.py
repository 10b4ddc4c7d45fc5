"""`library.evaluate`: from files of topics and judgements to measures, a plot and a run."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, get_args

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import load_items
from findsight.catalogue.view import View
from findsight.core import notebook
from findsight.core.errors import InputError
from findsight.core.items import Item, Naming, Weights
from findsight.core.paths import PathLike, checked
from findsight.core.progress import OnProgress
from findsight.core.version import VERSION
from findsight.ingest.status import model_in_use
from findsight.interchange import trec
from findsight.interchange.tables import TextFile
from findsight.interchange.topics import read_judgements, read_topics
from findsight.interchange.writing import destination, plot_destination, write_whole
from findsight.search.coverage import undescribed
from findsight.search.probes import stored_preview
from findsight.search.query import Example, Query
from findsight.tasks.collecting.albums import Member, nodes_of
from findsight.tasks.collecting.evaluation import EvaluatedRun, Ranked, Settings, evaluate_runs
from findsight.tasks.collecting.judgements import GRADES, JudgedTopic, Unmatched, join
from findsight.tasks.collecting.measures import USUAL_MEASURES, Measures
from findsight.tasks.collecting.requests import Request
from findsight.tasks.workspace import Workspace

Topics: TypeAlias = PathLike | bytes | Mapping[Any, str | Query]
Judgements: TypeAlias = PathLike | bytes | Mapping[Any, Mapping[Any, int] | Iterable[Member]]
_Read: TypeAlias = Callable[[PathLike | bytes, str], TextFile]


@dataclass(frozen=True)
class Evaluation:
    """`runs[0]` has the settings that were given, and the others are those compared with it."""

    runs: list[EvaluatedRun]
    unmatched: list[Unmatched]
    notice: str | None  # why the figures may mislead
    depth: int
    items: int  # that were searched
    descriptors: Weights  # the defaults, which `using` replaces
    model: str
    version: str

    @property
    def means(self) -> dict[str, float]:
        return self.runs[0].means

    def _repr_html_(self) -> str:
        rows = ([run.name, *(f"{mean:.3f}" for mean in run.means.values())] for run in self.runs)
        note = f"Topics: {len(self.runs[0].topics):,}. Items: {self.items:,}. {self.notice or ''}"
        return notebook.table([["Run", *self.means], *rows], note.strip())


def evaluate(
    workspace: Workspace,
    topics: Topics,
    judgements: Judgements,
    compare: Mapping[str, Settings] | None,
    measures: Sequence[str] | None,
    depth: int,
    *,
    documents: Naming | None = None,
    encoding: str | None = None,
    pictures: Mapping[str, Any] | None = None,
    plot: PathLike | None = None,
    run: PathLike | None = None,
    overwrite: bool = False,
    progress: OnProgress | None = None,
    **settings: Any,
) -> Evaluation:
    store = workspace.store
    if documents not in (None, *get_args(Naming)):
        raise InputError(f"documents must be one of {', '.join(get_args(Naming))}")
    plotted = plot_destination(store, plot, overwrite=overwrite) if plot else None
    run_path = destination(store, run, trec.RUN_SUFFIXES, overwrite=overwrite) if run else None
    runs = {"baseline" if settings else "default": settings}
    for name, changes in (compare or {}).items():
        runs[f"{name} (compared)" if name in runs else name] = {**settings, **changes}
    chosen = Measures([measures] if isinstance(measures, str) else measures or USUAL_MEASURES)

    doubts: list[str | None] = []

    def read(source: PathLike | bytes, name: str) -> TextFile:
        file = TextFile.read(source, name, encoding)
        doubts.append(file.doubt)
        return file

    with workspace.catalogue.view() as view:
        requests = _topics(workspace, view, topics, read, pictures or {})
        judged, unmatched = join(view, requests, _judgements(judgements, read), documents)
        items = int(filter_mask(view, settings.get("where")).sum())
        notice = _notice(judged, undescribed(store, view), doubts)
        model = model_in_use(view)
        descriptors: Weights = {}
        for descriptor in workspace.engine.probes.columns(view):
            for kind, weight in descriptor.answers.items():
                descriptors.setdefault(kind, {})[descriptor.name] = weight
    evaluated, rankings = evaluate_runs(workspace, judged, runs, chosen, depth, progress)

    if plotted:
        from findsight.tasks.collecting.plot import plot as draw

        path, format = plotted
        write_whole(path, [draw(evaluated, format)])
    if run_path:
        with workspace.catalogue.view() as view:
            write_whole(run_path, _run(view, judged, rankings, documents or "name"))
    return Evaluation(evaluated, unmatched, notice, depth, items, descriptors, model, VERSION)


def _topics(
    workspace: Workspace,
    view: View,
    topics: Topics,
    read: _Read,
    pictures: Mapping[str, Any],
) -> dict[str, Request]:
    if isinstance(topics, Mapping):
        return {str(id): Request(query, {}) for id, query in topics.items()}

    def find_picture(name: str, kind: type[Query]) -> Any:
        """One of `pictures`, a file beside the topics, or an item. Bytes have nothing beside."""
        steps = name.replace("\\", "/")
        for key in (name, steps.rpartition("/")[2]):
            if key in pictures:
                return pictures[key]
        if not isinstance(topics, bytes):
            path = Path(checked(topics)).parent / checked(steps)
            if os.path.isfile(path):
                return path
        [node] = nodes_of(view, name)
        return node if kind is Example else stored_preview(workspace.store, view, node)

    return read_topics(read(topics, "the topics"), find_picture)


def _judgements(judgements: Judgements, read: _Read) -> dict[str, dict[str, int]]:
    if not isinstance(judgements, Mapping):
        return read_judgements(read(judgements, "the judgements"))
    return {str(topic): _grades(given) for topic, given in judgements.items()}


def _grades(given: Any) -> dict[str, int]:
    """Documents that are merely listed are relevant."""
    listed = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    grades = {}
    for document in listed:
        name = document.id if isinstance(document, Item) else document
        name = os.fspath(name) if isinstance(name, str | os.PathLike) else f"id:{name}"
        grade = given[document] if isinstance(given, Mapping) else 1
        if grade not in GRADES:
            raise InputError(f"relevance is a whole number from -999 to 999, not {grade!r:.80}")
        grades[name] = int(grade)
    return grades


def _notice(
    topics: Sequence[JudgedTopic], undescribed: int, doubts: list[str | None]
) -> str | None:
    lost = sum(node < 0 < grade for topic in topics for node, grade in topic.grades.items())
    notes = [
        *doubts,
        lost and f"Relevant documents counted as missed, being unknown or ambiguous: {lost:,}.",
        undescribed and f"Pictures that some descriptor has yet to reach: {undescribed:,}.",
    ]
    return " ".join(note for note in notes if note) or None


def _run(
    view: View, topics: Sequence[JudgedTopic], rankings: Sequence[Ranked], by: Naming
) -> Iterator[bytes]:
    """Judged documents keep their spelling, so that trec_eval joins it with the same judgements."""
    found = np.unique(np.concatenate([ranked.nodes for ranked in rankings]))
    found = found[view.visible[found]]
    names: dict[int, str] = {}
    for batch in np.array_split(found, len(found) // trec.NAMED_AT_ONCE + 1):
        nodes = batch.tolist()
        names.update(
            zip(nodes, trec.document_names(view, load_items(view, nodes), by), strict=True)
        )
    for topic, ranked in zip(topics, rankings, strict=True):
        spelt = (topic.names.get(n) or names.get(n, f"id:{n}") for n in ranked.nodes.tolist())
        yield from trec.run_lines(topic.id, zip(spelt, ranked.scores.tolist(), strict=True))
