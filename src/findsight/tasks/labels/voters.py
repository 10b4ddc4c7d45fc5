"""Who votes on a picture's label: its nearest labelled neighbours, or a list of words."""

from functools import cache
from typing import Any, Protocol

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.descriptors.base import Context, Descriptor, LinearDescriptor
from findsight.descriptors.methods.subject import Subject
from findsight.search import ranking
from findsight.search.engine import Engine
from findsight.search.fusion import to_scores
from findsight.search.query import Example, Text
from findsight.search.using import uses
from findsight.tasks.labels import voting
from findsight.tasks.labels.hierarchies import Hierarchy, Paths, hierarchy_of
from findsight.tasks.labels.known import known_labels
from findsight.tasks.labels.options import Method
from findsight.tasks.labels.voting import Floats, Poll

_PROMPT = "a photo of a {}."
_TEMPERATURE = 0.08  # in strengths; that of the model's own training


class Electorate(Protocol):
    hierarchy: Hierarchy | None

    def poll(self, source: Any, barred: Ids) -> Poll:
        """The vote on an item or a picture, in which the `barred` nodes take no part."""


class Neighbours:
    def __init__(
        self, view: View, engine: Engine, method: Method, field: str, barred: Mask | None = None
    ) -> None:
        self._view, self._engine, self._method = view, engine, method
        self._using = method.using or Subject.name
        self._uses = uses(engine.probes.columns(view), "example", self._using)
        self.known = known_labels(view, field)
        self.mask = self.known.mask & filter_mask(view, method.among)
        if barred is not None:
            self.mask &= ~barred
        if not self.mask.any():
            which = "other " * (barred is not None) + "picture"
            which += " that passes `among`" * bool(method.among)
            raise InputError(
                f"no {which} has a value for {field}; label a few first, or give words"
            )
        name = method.hierarchy or ("path" if field == "path" else None)
        self.hierarchy = hierarchy_of(self.known.among(self.mask), name)
        if method.supercode and not self.hierarchy:
            raise InputError(
                f"a supercode needs paths or codes, and the values of {field} are flat"
            )
        are_embeddings = all(isinstance(use.descriptor, LinearDescriptor) for use in self._uses)
        self._vote = method.vote or ("fitted" if are_embeddings else "steep")
        if self._vote == "fitted" and not are_embeddings:
            raise InputError("the fitted vote needs embeddings, such as subject; try steep")
        self._k = method.k or voting.USUAL_K[self._vote]

    def poll(self, source: Any, barred: Ids) -> Poll:
        example = Example(source, using=self._using)
        scorer = self._engine.scorer(self._view, example)
        assert scorer is not None
        mask = self.mask.copy()
        mask[barred] = False
        count = max(self._k, self._method.supercode)
        nodes, strengths, _ = ranking.best(scorer, mask, count, exact=self._method.exact)
        ballots, weights = self.known.of(nodes), np.zeros(len(nodes))
        if len(nodes) and self._vote == "fitted":
            mutual = self._mutual(example, nodes[: self._k])
            fitted = voting.fitted_weights(strengths[: self._k], mutual, ballots[: self._k])
            weights[: self._k] = fitted
        elif len(nodes):
            weights[: self._k] = voting.weights_by_distance(strengths[: self._k], self._vote)
        return Poll(ballots, to_scores(strengths).tolist(), weights.tolist(), nodes.tolist())

    def _mutual(self, example: Example, nodes: Ids) -> Floats:
        """The strength of each of `nodes` for each other one as the example."""
        total = np.zeros((len(nodes), len(nodes)))
        for descriptor, column, weight, options in self._uses:
            rows = column.rows(self._view.table.picture[nodes])
            context = Context(example, options, encode=lambda _: [])
            probes = [descriptor.probe_example(row, context) for row in rows]
            directions, offsets = map(np.array, zip(*probes, strict=True))
            total += weight * (directions @ rows.T.astype(np.float32) + offsets[:, None])
        return total / sum(use.weight for use in self._uses)


class Words:
    """Zero-shot labels: the model compares the picture with a caption made of each."""

    def __init__(self, view: View, engine: Engine, method: Method) -> None:
        self._view, self._probes = view, engine.probes
        self._words = list(dict.fromkeys(word.strip() for word in method.words if word.strip()))
        if not self._words:
            raise InputError("words needs at least one label that is not empty")
        self.hierarchy = hierarchy_of(self._words, method.hierarchy)
        captions = [Text(_PROMPT.format(self._name_in(word))) for word in self._words]

        @cache  # by descriptor, since the library's model can change during a long job
        def projections(subject: Descriptor) -> list[Any]:
            probes = [engine.probes.text_probe(subject, one.text) for one in captions]
            return list(map(np.array, zip(*probes, strict=True)))

        self._projections = projections

    def poll(self, source: Any, barred: Ids) -> Poll:
        [comparison] = self._probes.for_example(self._view, Example(source, using=Subject.name))
        embedding = comparison.probes[0].direction
        row = Subject().quantise(embedding / np.linalg.norm(embedding))
        directions, offsets = self._projections(comparison.descriptor)
        strengths = directions @ row + offsets
        order = np.argsort(-strengths, kind="stable")
        odds = np.exp((strengths[order] - strengths.max()) / _TEMPERATURE)
        ballots = [[self._words[index]] for index in order]
        return Poll(ballots, to_scores(strengths[order]).tolist(), (odds / odds.sum()).tolist())

    def _name_in(self, word: str) -> str:
        if isinstance(self.hierarchy, Paths):
            word = word.split(self.hierarchy.separator)[-1]
        return word.replace("_", " ")
