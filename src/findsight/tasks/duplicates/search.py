"""The search for copies: join the fingerprints, compare the partners, and form families."""

import threading
import time
from collections import defaultdict
from contextlib import closing
from typing import Any

import numpy as np
from numpy.typing import NDArray

from findsight.catalogue.node_table import Ids
from findsight.core.progress import OnProgress, Progress
from findsight.core.threads import map_ahead
from findsight.store.folder import Store
from findsight.tasks.duplicates import records
from findsight.tasks.duplicates.comparison import Verdict
from findsight.tasks.duplicates.families import Links, families_in
from findsight.tasks.duplicates.join import PARTNERS, find_partners, pose_of
from findsight.tasks.duplicates.judge import Judge

_ROUNDS = 4
_JOINED, _LINKED = 0.3, 0.9  # the usual share of the work that is done by then
_REPORT_SECONDS = 0.25


class _Meter:
    """Reports the share that is done, as pictures. Once that has raised, every thread stops."""

    def __init__(self, total: int, report: OnProgress | None) -> None:
        self._total = total
        self._report = report
        self._share = self._due = 0.0
        self._stop: BaseException | None = None
        self._lock = threading.Lock()

    def tick(self, share: float = 0) -> None:
        with self._lock:
            if self._stop:
                raise self._stop
            self._share = max(self._share, share)
            if self._report and (time.monotonic() >= self._due or share == 1):
                self._due = time.monotonic() + _REPORT_SECONDS
                try:
                    self._report(Progress(int(self._share * self._total), self._total))
                except BaseException as error:
                    self._stop = error
                    raise


def search(store: Store, pictures: Ids, rows: NDArray[Any], report: OnProgress | None) -> None:
    """Record the families among `pictures`, whose fingerprints are `rows`."""
    meter = _Meter(len(pictures), report)
    judge = Judge(store, meter.tick)
    with store.catalogue.write() as db:
        records.prepare(db)
    members = []
    try:
        linker = _Linker(pictures, rows, judge, meter)
        chains = linker.chains()
        with closing(map_ahead(lambda c: families_in(c, linker.links, judge), chains)) as found:
            for number, family in enumerate(found):
                meter.tick(_LINKED + (1 - _LINKED) * number / len(chains))
                members += family
    finally:
        judge.save()  # so that a search that was stopped goes on from here
    with store.catalogue.write() as db:
        records.save_copies(db, pictures, members)
    meter.tick(1)


class _Linker:
    """Links copies into chains, with about one comparison for each (after Borůvka)."""

    def __init__(self, pictures: Ids, rows: NDArray[Any], judge: Judge, meter: _Meter) -> None:
        self.links: Links = defaultdict(dict)
        self._pictures, self._rows, self._judge, self._meter = pictures, rows, judge, meter
        self._labels = np.arange(len(pictures))  # of each row's chain
        self._chains: dict[int, list[int]] = {}
        self._tried: set[tuple[int, int]] = set()

    def chains(self) -> list[list[int]]:
        active, rows = np.arange(len(self._rows)), self._rows
        for _ in range(_ROUNDS):
            found = find_partners(
                rows, self._labels[active], lambda share: self._meter.tick(_JOINED * share)
            )
            before = self._labels.copy()
            for rank in range(PARTNERS):
                own = np.flatnonzero(found.rows[:, rank] >= 0)
                ends = np.sort([active[own], active[found.rows[own, rank]]], axis=0)
                self._link(np.vstack([ends, found.seeds[own, rank]]).T.tolist(), rank)
            # Among many close copies, the more distant ones find no room on the short lists.
            is_linked = np.bincount(self._labels)[self._labels[active]] > 1
            active = active[is_linked & (found.rows[:, -1] >= 0)]
            if len(active) < 2 or np.array_equal(before, self._labels):
                break
            rows = self._rows[active]
        return [self._pictures[chain].tolist() for chain in self._chains.values()]

    def _link(self, proposals: list[list[int]], rank: int) -> None:
        """Compare one of the proposed pairs for each two chains."""
        chosen = {}
        for a, b, seed in proposals:
            chains = frozenset(self._labels[[a, b]].tolist())
            if len(chains) == 2 and (a, b) not in self._tried:
                chosen[chains] = a, b, seed
        pairs = sorted(chosen.values())  # neighbours in time share previews that are decoded
        with closing(map_ahead(self._verdict, pairs)) as verdicts:
            for number, ((a, b, _), verdict) in enumerate(zip(pairs, verdicts, strict=True)):
                left = 0.5**rank * (1 - number / len(pairs) / 2)
                self._meter.tick(_LINKED - (_LINKED - _JOINED) * left)
                self._tried.add((a, b))
                if verdict.misfit <= 1:
                    own, other = self._pictures[[a, b]].tolist()
                    self.links[own][other], self.links[other][own] = verdict, verdict.reversed()
                    self._merge(*self._labels[[a, b]].tolist())

    def _verdict(self, pair: tuple[int, int, int]) -> Verdict:
        a, b, seed = pair
        own, other = self._pictures[[a, b]].tolist()
        return self._judge.verdict(own, other, lambda: pose_of(self._rows[[a, b]], seed))

    def _merge(self, *labels: int) -> None:
        if labels[0] != labels[1]:
            short, long = sorted((self._chains.pop(label, [label]) for label in labels), key=len)
            self._labels[short] = label = int(self._labels[long[0]])
            long += short
            self._chains[label] = long
