"""Where to start browsing: the pictures that the most links lead to.

The whole network would cost a search for every picture. Links are counted within a sample instead,
so the work is the same for any size of library.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids, Mask
from findsight.catalogue.view import View
from findsight.search.probes import Probes
from findsight.search.using import Use
from findsight.tasks.exploring.likeness import Likeness, described, distinct, stable_sample
from findsight.tasks.exploring.results import Hub
from findsight.tasks.exploring.weightings import wins

_SAMPLE = 400
_SOURCES = 100  # of the sample, whose links are followed
_LINKS = 16  # from each


def hubs(view: View, probes: Probes, chosen: Sequence[Use], mask: Mask, count: int) -> list[Hub]:
    sample = distinct(view, stable_sample(described(view, chosen, np.flatnonzero(mask)), _SAMPLE))
    basis = sample.tolist(), [use.column for use in chosen]
    known, linked = view.table.memo.get("hub links", (None, None))
    if known != basis:
        _, linked = view.table.memo["hub links"] = basis, _links(view, probes, chosen, sample)
    shares = linked.sum(axis=0) / max(len(linked), 1)
    order = np.argsort(-shares, kind="stable")[:count]
    items = load_items(view, sample[order].tolist())
    return [Hub(**vars(i), share=float(s)) for i, s in zip(items, shares[order], strict=True)]


def _links(view: View, probes: Probes, chosen: Sequence[Use], sample: Ids) -> NDArray[np.bool_]:
    """(sources, sample): whether the one has the other among its neighbours."""
    linked = np.zeros((min(_SOURCES, len(sample)), len(sample)), np.bool_)
    count = min(_LINKS, 1 + len(sample) // 5)  # or in a small sample all would lead to all
    for source, targets in enumerate(linked):
        others = np.delete(np.arange(len(sample)), source)
        strengths = Likeness(view, probes, int(sample[source]), chosen).score(sample[others])
        targets[others[[win.candidate for win in islice(wins(strengths), count)]]] = True
    return linked
