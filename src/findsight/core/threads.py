"""Spreading work that releases the interpreter lock over the processor's cores."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

# Scans are bound by memory bandwidth and decoders by memory, so more threads gain nothing.
WORKERS = min(8, os.cpu_count() or 1)


def in_parallel(work: Callable[[Task], None], tasks: Sequence[Task]) -> None:
    """Do short `tasks` in any order. The calling thread takes part, so it never just waits."""
    remaining = iter(tasks)

    def drain() -> None:
        for task in remaining:
            work(task)

    helpers = [_pool(os.getpid()).submit(drain) for _ in range(min(WORKERS, len(tasks)) - 1)]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()


def beside(work: Callable[[], Result]) -> Callable[[], Result]:
    """Start `work` on another thread. What is returned waits for it, or does it if none is free."""
    helper = _pool(os.getpid()).submit(work)
    return lambda: work() if helper.cancel() else helper.result()


def map_ahead(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Generator[Result]:
    """Like `map`, with a bounded number of results worked out ahead on other threads."""
    pool = ThreadPoolExecutor(WORKERS)
    ahead: deque[Future[Result]] = deque()
    try:
        for task in tasks:
            ahead.append(pool.submit(work, task))
            if len(ahead) > 4 * WORKERS:
                yield ahead.popleft().result()
        while ahead:
            yield ahead.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(WORKERS, thread_name_prefix=f"findsight-{process}")
