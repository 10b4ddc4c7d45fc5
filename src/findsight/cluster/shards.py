"""Which worker holds which segment. What none holds, or none answers for, is scanned here."""

import logging
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from findsight.cluster.connection import Cluster, packed
from findsight.cluster.shard import Answer, Cut, Question, Shard, answer_all
from findsight.core.errors import FindsightError
from findsight.core.layout import Layout
from findsight.store.column import Column
from findsight.store.folder import Store
from findsight.store.segments import Arrays

SECONDS_TO_SCAN = 5  # after which a search does without a worker

_SECONDS_TO_WARM_UP = 120  # the first scan on a machine compiles it
_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_OF_REST = 30  # for a worker that has failed
_URGENT = 100  # Dask's priority, which puts scans ahead of indexing

_log = logging.getLogger("findsight.cluster")


class _Held(NamedTuple):
    segment: Arrays  # keeps its id from being used again
    worker: str
    future: Any


class Shards:
    """A column goes to the workers after its first scan, and then follows the library."""

    def __init__(self, cluster: Cluster, store: Store) -> None:
        self.scans: Counter[str] = Counter()  # of segments, by worker; "" is this process
        self._cluster = cluster
        self._store = store
        self._wanted: dict[str, tuple[Layout, Question]] = {}
        # By the id of a segment's arrays, which are the same objects until the segment changes.
        self._held: dict[int, _Held] = {}
        self._resting: dict[str, float] = {}
        self._settling = threading.Lock()
        self._closing = threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        if self._settling.acquire(timeout=SECONDS_TO_SCAN):  # it may be reading the library
            self._settling.release()
        self._held = {}

    def rows(self) -> dict[str, int]:
        """How many rows each worker holds, of all columns together."""
        rows: Counter[str] = Counter()
        for held in self._usable().values():
            rows[held.worker] += len(held.segment.keys)
        return dict(rows)

    def settle(self) -> None:
        """Bring the workers up to date with the library now. It happens by itself every second."""
        with self._settling:
            if self._closing.is_set():
                return
            self._cluster.reconnect()
            workers = [worker for worker in self._cluster.workers() if not self._rests(worker)]
            wanted = [(self._store.columns.open(c), q) for c, q in list(self._wanted.values())]
            current = {id(segment) for column, _ in wanted for segment in column.segments}
            self._held = {key: held for key, held in self._usable().items() if key in current}
            for column, question in wanted:
                self._spread(column, question, workers)

    def hold_some_of(self, column: Column, question: Question) -> bool:
        """If not, they soon will."""
        layout = column.layout
        if layout != self._wanted.get(layout.name, [None])[0]:
            with suppress(FindsightError):  # then the column stays here
                packed(question)
                self._wanted[layout.name] = layout, question
        return not self._usable().keys().isdisjoint(map(id, column.segments))

    def ask(self, column: Column, question: Question, cuts: Sequence[Cut | None]) -> list[Answer]:
        """An answer for each segment of the column. Every worker gets one task."""
        held, numbers = self._usable(), defaultdict(list)
        for number, segment in enumerate(column.segments):
            numbers[held[id(segment)].worker if id(segment) in held else ""].append(number)
        due, tasks = time.monotonic() + SECONDS_TO_SCAN, {}
        for worker in filter(None, numbers):
            call = partial(answer_all, question, [cuts[n] for n in numbers[worker]])
            shards = [held[id(column.segments[n])].future for n in numbers[worker]]
            with suppress(FindsightError):
                tasks[worker] = self._submit(call, shards, worker)
        answers: dict[int, Answer] = {}
        for worker, own in sorted(numbers.items()):  # this process first, while the others work
            found = self._result(worker, tasks[worker], due) if worker in tasks else None
            self.scans[worker if found else ""] += len(own)
            if found is None:
                shards = [Shard.of(column.layout, column.segments[n]) for n in own]
                found = answer_all(question, [cuts[n] for n in own], *shards)
            answers.update(zip(own, found, strict=True))
        return [answers[number] for number in range(len(cuts))]

    def _follow(self) -> None:
        was_well = True
        while not self._closing.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                self.settle()
                was_well = True
            except FindsightError as error:
                if was_well and not self._closing.is_set():
                    _log.warning("Searching without the cluster for now: %s", error)
                was_well = False

    def _spread(self, column: Column, question: Question, workers: list[str]) -> None:
        """Each column is spread evenly, and as few segments as possible move."""
        for segment in column.segments:
            own = (self._held.get(id(other)) for other in column.segments)
            loads = Counter(held.worker for held in own if held)
            able = (worker for worker in workers if not self._rests(worker))
            idlest = min(able, key=loads.__getitem__, default=None)
            if idlest is None or self._closing.is_set():
                return
            held = self._held.get(id(segment))
            if held is None or loads[held.worker] > loads[idlest] + 1:
                self._send(Shard.of(column.layout, segment), segment, question, idlest)

    def _send(self, shard: Shard, segment: Arrays, question: Question, worker: str) -> None:
        """Searches count on it only once the worker has scanned it."""
        try:
            future = self._cluster.hold(shard, worker)
            trial = self._submit(partial(answer_all, question, [None]), [future], worker)
        except FindsightError as error:
            self._rest(worker, error)
            return
        if self._result(worker, trial, time.monotonic() + _SECONDS_TO_WARM_UP):
            self._held = self._held | {id(segment): _Held(segment, worker, future)}

    def _submit(self, call: partial[list[Answer]], shards: list[Any], worker: str) -> Any:
        return self._cluster.submit(call, shards, workers=[worker], priority=_URGENT)

    def _result(self, worker: str, task: Any, due: float) -> list[Answer] | None:
        try:
            # Never no time at all, since an answer that is ready has still to be fetched.
            answers: list[Answer] = self._cluster.result(task, max(due - time.monotonic(), 1))
        except TimeoutError:
            self._rest(worker, "it is slow to answer")
        except FindsightError as error:
            self._rest(worker, error)
        else:
            return answers
        return None

    def _rest(self, worker: str, cause: object) -> None:
        _log.warning("Searching without the worker %s for now: %s", worker, cause)
        self._resting[worker] = time.monotonic() + _SECONDS_OF_REST

    def _rests(self, worker: str) -> bool:
        return time.monotonic() < self._resting.get(worker, 0)

    def _usable(self) -> dict[int, _Held]:
        """`_held` is replaced and never changed, so searches need no lock."""
        return {
            key: held
            for key, held in self._held.items()
            if held.future.status == "finished" and not self._rests(held.worker)
        }
