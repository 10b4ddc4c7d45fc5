"""`library.labels`: suggesting labels, checking how good they are, and saving them."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, Unpack

import numpy as np

from findsight.catalogue.filters import field_names, filter_mask
from findsight.catalogue.node_table import Mask
from findsight.catalogue.view import View
from findsight.core.checks import require_count, require_share
from findsight.core.errors import InputError, NotFoundError
from findsight.core.fields import canonical, field_named
from findsight.core.paths import PathLike
from findsight.core.progress import OnProgress, Progress
from findsight.tasks.labels import accepting, sources, validation
from findsight.tasks.labels.hierarchies import hierarchy_of, says_nothing
from findsight.tasks.labels.irma import CodeTree
from findsight.tasks.labels.known import PLACES, count_labels, existing_field, known_labels
from findsight.tasks.labels.options import Choices, HierarchyName, Method
from findsight.tasks.labels.results import (
    Acceptance,
    Classification,
    FieldInUse,
    Suggestions,
    Validation,
)
from findsight.tasks.labels.verdicts import Classifier
from findsight.tasks.labels.voters import Electorate, Neighbours, Words
from findsight.tasks.workspace import Workspace

Task = TypeVar("Task")
TreeFiles = PathLike | bytes | Sequence[PathLike | bytes]
Chosen = Classification | Iterable[Classification] | Mapping[int, str]

_SECONDS_BETWEEN_REPORTS = 0.5
_NOT_LABELS = {"name", "title", "identifier", "caption", "damage", "format", "rights"}


class Files(Protocol):
    """File formats are the business of `interchange`."""

    def read_tree(self, files: TreeFiles) -> CodeTree: ...

    def plotter(self, to: PathLike, *, overwrite: bool) -> Callable[[Validation], None]: ...


class Labels:
    """Labels from neighbours or words. `choices` are those of `Library.classify`."""

    def __init__(self, workspace: Workspace, files: Files) -> None:
        self._workspace = workspace
        self._files = files

    def classify(self, source: Any, **choices: Unpack[Choices]) -> Classification:
        """Suggest a label for one picture, as `Library.classify` does."""
        method = _method(choices)
        with self._workspace.catalogue.view() as view:
            field = _field(view, method)
            picture = sources.one_picture(view, source)
            voters = self._voters(view, method, field)
            return Classifier(view, voters, method, field).classify(picture)

    def suggest(
        self,
        *paths: PathLike,
        where: str | None = None,
        relabel: bool = False,
        after: int = 0,
        limit: int | None = None,
        progress: OnProgress | None = None,
        **choices: Unpack[Choices],
    ) -> Suggestions:
        """Label the pictures in `paths` that pass `where`, or without either the whole library.

        Items that have a value are passed over, unless `relabel`. They come in the order of their
        ids, from the one `after` on. `progress` can cancel by raising.
        """
        method = _method(choices)
        require_count("after", after)
        require_count("limit", limit or 0)
        with self._workspace.catalogue.view() as view:
            field = _field(view, method)
            chosen, files = sources.chosen(view, paths, where)
            # Pictures that wait to be sorted would all vote for the folder in which they wait.
            is_inbox = field in PLACES and (paths or where) and not relabel
            voters = self._voters(view, method, field, barred=chosen if is_inbox else None)
            suggestions = Suggestions()
            if field and field not in PLACES and not relabel:
                labelled = chosen & known_labels(view, field).mask
                chosen, suggestions.labelled = chosen & ~labelled, int(labelled.sum())
            nodes = np.flatnonzero(chosen)
            suggestions.total = len(nodes) + len(files)
            pictures = [*nodes[nodes > min(after, len(chosen))][:limit].tolist(), *files][:limit]
            classifier = Classifier(view, voters, method, field)
            for picture in _reporting(pictures, progress):
                try:
                    suggestions.append(classifier.classify(picture))
                except (InputError, NotFoundError) as error:
                    if not isinstance(picture, Path):
                        raise
                    suggestions.append(Classification(path=picture, problem=str(error)))
            return suggestions

    def accept(
        self,
        chosen: Chosen,
        *,
        field: str | None = None,
        min_confidence: float = 0,
        replace: bool = False,
    ) -> Acceptance:
        """Save suggestions, or labels by id, as a person's values. They vote from then on.

        `field` is by default that of the suggestions. A field of many values, such as tag, gains
        the label. Any other keeps a value that it has, unless `replace`.
        """
        require_share("min_confidence", min_confidence)
        labels, field = _by_id(chosen, field, min_confidence)
        if field is None:
            return Acceptance([], [])
        return accepting.accept(self._workspace, labels, field, replace=replace)

    def withdraw(self, chosen: Chosen, *, field: str | None = None) -> Acceptance:
        """Take back labels that were accepted. Other values stay."""
        labels, field = _by_id(chosen, field, 0)
        return accepting.withdraw(self._workspace, labels, field) if field else Acceptance([], [])

    def cross_validate(
        self,
        *,
        where: str | None = None,
        folds: int | None = None,
        sample: int | None = None,
        tree: CodeTree | TreeFiles | None = None,
        plot: PathLike | None = None,
        overwrite: bool = False,
        progress: OnProgress | None = None,
        **choices: Unpack[Choices],
    ) -> Validation:
        """Label the labelled pictures that pass `where`, or a random `sample` of them.

        Each is hidden alone, or with its fold of `folds`. A code `tree` adds the IRMA error.
        `plot` names a PNG, SVG or PDF file for the confusion matrix.
        """
        method = _method(choices)
        require_count("folds", 2 if folds is None else folds, least=2)
        require_count("sample", 1 if sample is None else sample, least=1)
        code_tree = tree if isinstance(tree, CodeTree | None) else self.code_tree(tree)
        draw = self._files.plotter(plot, overwrite=overwrite) if plot else None
        with self._workspace.catalogue.view() as view:
            field = existing_field(view, method.field or "folder")
            known, voters = known_labels(view, field), self._voters(view, method, field)
            nodes = np.flatnonzero(known.mask & filter_mask(view, where) & (view.table.picture > 0))
            nodes = validation.testable(known, nodes, voters.hierarchy)
            if not len(nodes):
                raise InputError(f"none of these pictures has a value for {field} to test against")
            tested = np.sort(np.random.default_rng(0).permutation(nodes)[:sample]).tolist()
            trial = validation.trials(view, known, nodes, folds and min(folds, len(nodes)))
            trials = map(trial, _reporting(tested, progress))
            result = validation.validate(known, voters, method, trials, code_tree)
        if draw:
            draw(result)
        return result

    def fields(self) -> list[FieldInUse]:
        """The text fields that have values and could serve as labels."""
        with self._workspace.catalogue.view() as view:
            counts = {
                name: count_labels(view, name)
                for name in field_names(view)
                if field_named(name).type == "text" and name not in _NOT_LABELS
            }
        return [FieldInUse(name, n, name not in PLACES) for name, n in counts.items() if n]

    @staticmethod
    def supercode(labels: Sequence[str], hierarchy: HierarchyName | None = None) -> str:
        """What paths or codes have in common, with wildcards for the rest."""
        if not (levels := hierarchy_of(labels, hierarchy) or hierarchy_of(labels, "path")):
            raise InputError("a supercode needs at least one label")
        return levels.supercode(labels)

    def code_tree(self, files: TreeFiles) -> CodeTree:
        """The tree in a file, or in one file for each axis. It gives `.error(truth, label)`."""
        return self._files.read_tree(files)

    def _voters(
        self, view: View, method: Method, field: str | None, barred: Mask | None = None
    ) -> Electorate:
        if method.words or field is None:
            return Words(view, self._workspace.engine, method)
        return Neighbours(view, self._workspace.engine, method, field, barred)


def _method(choices: Choices) -> Method:
    method = Method(**choices)
    method.check()
    return method


def _field(view: View, method: Method) -> str | None:
    """Words need no field, or may start a new one."""
    if method.words:
        return canonical(method.field) if method.field else None
    return existing_field(view, method.field or "folder")


def _by_id(chosen: Chosen, field: str | None, least: float) -> tuple[Mapping[int, str], str | None]:
    """The field is None only if there is nothing to save."""
    if isinstance(chosen, Mapping):
        labels, fields = dict(chosen), set()
    else:
        suggestions = [chosen] if isinstance(chosen, Classification) else list(chosen)
        labels, fields = {}, {one.field for one in suggestions}
        for one in suggestions:
            if one.label is None or one.confidence < least or says_nothing(one.label):
                continue
            if one.item is None:
                raise InputError(
                    f"{one.path or 'that picture'} is not in the library; add it first"
                )
            labels[one.item.id] = one.label
    field = field or (fields.pop() if len(fields) == 1 else None)
    if labels and field is None:
        raise InputError("name the field in which the labels are saved, such as tag")
    return labels, field


def _reporting(tasks: Sequence[Task], progress: OnProgress | None) -> Iterator[Task]:
    start = reported = time.monotonic()
    for done, task in enumerate(tasks):
        if progress and (now := time.monotonic()) - reported >= _SECONDS_BETWEEN_REPORTS and done:
            pace, reported = done / (now - start), now
            left = (len(tasks) - done) / pace
            progress(Progress(done, len(tasks), per_second=pace, seconds_left=left))
        yield task
