"""Cross-validation: hide pictures' labels, and see whether the others give them back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from findsight.catalogue.node_table import Ids
from findsight.catalogue.subtrees import as_files
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.tasks.labels.hierarchies import Hierarchy
from findsight.tasks.labels.irma import CodeTree
from findsight.tasks.labels.known import Known, same_label
from findsight.tasks.labels.options import Method
from findsight.tasks.labels.results import Confusion, Mistake, Validation
from findsight.tasks.labels.verdicts import NO_VOTERS, verdict
from findsight.tasks.labels.voters import Electorate


class Trial(NamedTuple):
    node: int
    barred: Ids  # from voting on it


def trials(view: View, known: Known, nodes: Ids, folds: int | None) -> Callable[[int], Trial]:
    """Gives any of `nodes` with those hidden beside it: its fold, and its identical copies.

    The shots of a video count as copies, since they share its labels and its looks.
    """
    pictures = view.table.picture[as_files(view, np.arange(len(view.table)))]
    by_picture = known.nodes[np.argsort(pictures[known.nodes], kind="stable")]
    their_pictures = pictures[by_picture]
    # Dealing out each label's pictures in turn gives every fold its share of them.
    shuffled = np.random.default_rng(0).permutation(nodes)
    first_labels = known.numbers[np.searchsorted(known.nodes, shuffled)]
    dealt = shuffled[np.argsort(first_labels, kind="stable")]
    turn_of = np.zeros(len(pictures), np.int64)
    turn_of[dealt] = np.arange(len(dealt))

    def trial(node: int) -> Trial:
        first, last = np.searchsorted(their_pictures, [pictures[node], pictures[node] + 1])
        fold = dealt[turn_of[node] % folds :: folds] if folds else dealt[:0]
        return Trial(node, np.append(by_picture[first:last], fold))

    return trial


def testable(known: Known, nodes: Ids, hierarchy: Hierarchy | None) -> Ids:
    """A label with wildcards is no truth to test against."""
    if hierarchy is None:
        return nodes
    is_partial = np.array([hierarchy.is_partial(label) for label in known.labels], np.bool_)
    return np.setdiff1d(nodes, known.nodes[is_partial[known.numbers]])


class _Outcome(NamedTuple):
    node: int
    truth: str
    winner: str
    confidence: float
    answer: str  # after backing off


def validate(
    known: Known, voters: Electorate, method: Method, trials: Iterable[Trial], tree: CodeTree | None
) -> Validation:
    outcomes, errors = [], []
    for outcome in _outcomes(known, voters, method, trials):
        outcomes.append(outcome)
        errors += [tree.error(outcome.truth, outcome.answer)] if tree else []
    if not outcomes:
        raise InputError(NO_VOTERS)
    wrong = [one for one in outcomes if one.winner != one.truth]
    sure = [one.winner == one.truth for one in outcomes if one.confidence >= method.sure]
    pairs = Counter((one.truth, one.winner) for one in outcomes)
    hierarchy = voters.hierarchy
    return Validation(
        tested=len(outcomes),
        accuracy=1 - len(wrong) / len(outcomes),
        sure=len(sure),
        sure_accuracy=sum(sure) / len(sure) if sure else None,
        backed_off=sum(hierarchy.is_partial(one.answer) for one in outcomes) if hierarchy else 0,
        irma_error=sum(errors) / len(errors) if errors else None,
        confusions=[Confusion(*pair, count) for pair, count in sorted(pairs.items())],
        mistakes=[Mistake(*one[:4]) for one in sorted(wrong, key=lambda one: -one.confidence)],
    )


def _outcomes(
    known: Known, voters: Electorate, method: Method, trials: Iterable[Trial]
) -> Iterator[_Outcome]:
    for node, barred in trials:
        poll = voters.poll(node, barred)
        if not poll.labels:
            continue
        [truths], winner = known.of(np.array([node])), poll.labels[0]
        if method.words:  # which may be spelt otherwise
            winner = next((one for one in truths if same_label(one) == same_label(winner)), winner)
        yield _Outcome(
            node,
            winner if winner in truths else truths[0],
            winner,
            poll.confidence_in(poll.labels[:1]),
            verdict(poll, voters.hierarchy, method).label,
        )
