"""How well searches find what someone has judged relevant, under one setting or several."""

import dataclasses
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import FindsightError, InputError, LimitError
from findsight.core.progress import OnProgress, Progress
from findsight.search.options import MAX_HITS
from findsight.search.query import Combination, Query, Then, Visual
from findsight.search.using import answering
from findsight.tasks.collecting.judgements import JudgedTopic
from findsight.tasks.collecting.measures import (
    Difference,
    Measures,
    TopicScores,
    difference,
    mean_of,
)
from findsight.tasks.collecting.requests import Request
from findsight.tasks.workspace import Workspace

MAX_RUNS = 12

_OF_SEARCH = ("where", "exact", "diverse")
_OF_QUERY = tuple(field.name for field in dataclasses.fields(Visual))

Settings = Mapping[str, Any]


@dataclass(frozen=True)
class EvaluatedRun:
    """All topics, searched with one set of settings."""

    name: str
    settings: dict[str, Any]
    means: dict[str, float]  # by measure; that of AP is the mAP
    topics: list[TopicScores]
    curve: list[float]  # interpolated precision at a recall of 0, 0.1 … 1
    seconds: float  # the median of a search; later runs find the query already encoded
    difference: Difference | None  # in AP, from the first run


class Ranked(NamedTuple):
    nodes: Ids
    scores: NDArray[Any]


def evaluate_runs(
    workspace: Workspace,
    topics: Sequence[JudgedTopic],
    runs: Mapping[str, Settings],
    measures: Measures,
    depth: int,
    progress: OnProgress | None,
) -> tuple[list[EvaluatedRun], list[Ranked]]:
    """Also returns the first run's ranking for each topic."""
    _check(topics, runs, depth)
    scores: dict[str, list[TopicScores]] = {name: [] for name in runs}
    seconds: dict[str, list[float]] = {name: [] for name in runs}
    curves = {name: np.zeros(11) for name in runs}
    rankings = []
    for done, topic in enumerate(topics, 1):
        for number, (name, settings) in enumerate(runs.items()):
            start = time.perf_counter()
            with workspace.catalogue.view() as view:
                ranked = _search(workspace, view, topic, settings, depth)
            seconds[name].append(time.perf_counter() - start)
            topic_scores, curve = measures.of(topic, ranked.nodes.tolist())
            scores[name].append(topic_scores)
            curves[name] += curve
            if number == 0:
                rankings.append(ranked)
        if progress:
            progress(Progress(done, len(topics), unit="topics"))
    first = next(iter(runs))
    evaluated = [
        EvaluatedRun(
            name,
            dict(settings),
            mean_of(scores[name]),
            scores[name],
            (curves[name] / len(topics)).tolist(),
            float(np.median(seconds[name])),
            None if name == first else difference(scores[name], scores[first]),
        )
        for name, settings in runs.items()
    ]
    return evaluated, rankings


def _check(topics: Sequence[JudgedTopic], runs: Mapping[str, Settings], depth: int) -> None:
    if not 1 <= depth <= MAX_HITS:
        raise LimitError(f"depth must lie between 1 and {MAX_HITS:,}")
    if len(runs) > MAX_RUNS:
        raise LimitError(f"at most {MAX_RUNS} settings can be compared at once")
    queries = [topic.request.query for topic in topics]
    leaves = [leaf for query in queries if isinstance(query, Query) for leaf in query.leaves()]
    kinds = {leaf.kind for leaf in leaves if isinstance(leaf, Visual)}
    for settings in runs.values():
        for name, value in settings.items():
            if name not in (known := _OF_SEARCH + _OF_QUERY):
                raise InputError(f"{name[:80]!r} is not one of the settings {', '.join(known)}")
            # Two equal rows would suggest that the setting was tried and made no difference.
            if name in _OF_QUERY and not any(name != "using" or answering(k, value) for k in kinds):
                raise InputError(f"the setting {name}={value!r} applies to none of these topics")


def _search(
    workspace: Workspace, view: View, topic: JudgedTopic, settings: Settings, depth: int
) -> Ranked:
    options = {name: settings[name] for name in _OF_SEARCH if name in settings}
    matching = {name: settings[name] for name in _OF_QUERY if name in settings}
    query = topic.request.query
    try:
        tuned = _tuned(query, matching) if isinstance(query, Query) else query
        k = min(depth + len(topic.own), MAX_HITS)
        request = Request(tuned, topic.request.options).changed(**options, k=k)
        found = request.find(workspace.engine, view)
    except FindsightError as error:
        kind = InputError if isinstance(error, InputError) else type(error)
        raise kind(f"topic {topic.id}: {error}") from error
    # A judged document counts once, at its best page.
    nodes = np.array([topic.wholes.get(node, node) for node in found.nodes.tolist()], np.int64)
    kept = np.sort(np.unique(nodes, return_index=True)[1])
    kept = kept[~np.isin(nodes[kept], topic.own)][:depth]
    return Ranked(nodes[kept], found.scores[kept])


def _tuned(query: Query, matching: Settings) -> Query:
    if isinstance(query, Combination):
        parts = tuple((weight, _tuned(part, matching)) for weight, part in query.parts)
        return Combination(query.operator, parts)
    if isinstance(query, Then):
        return Then(_tuned(query.first, matching), _tuned(query.second, matching), query.within)
    if not isinstance(query, Visual):
        return query
    using = answering(query.kind, matching.get("using", ())) or query.using
    return dataclasses.replace(query, **{**matching, "using": using})
