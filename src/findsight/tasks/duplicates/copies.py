"""`library.copies`."""

import logging
import threading
from collections.abc import Iterable

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.errors import LimitError
from findsight.core.items import Item
from findsight.core.progress import OnProgress, Progress
from findsight.search.coverage import open_columns
from findsight.search.options import ids_of
from findsight.store.column import Column
from findsight.tasks.duplicates import groups, records, review
from findsight.tasks.duplicates.results import CopyGroup, CopyReview, CopySearch, Duplicates
from findsight.tasks.workspace import Workspace

MAX_GROUPS = 200  # of one review
MAX_MARKS = 100_000  # pairs that one call marks as distinct


class _Stopped(Exception):  # noqa: N818
    pass


class Copies:
    """Finding copies, and noting what people say of them. No file is touched."""

    def __init__(self, workspace: Workspace) -> None:
        self._changing = workspace.changing
        self._store, self._catalogue = workspace.store, workspace.catalogue
        self._searching = threading.Lock()
        self._switching = threading.Lock()
        self._stopping = threading.Event()
        self._thread: threading.Thread | None = None
        self._progress: Progress | None = None
        self._error: str | None = None

    def groups(self, where: str | None = None, progress: OnProgress | None = None) -> Duplicates:
        """The groups of copies that pass `where`, after a search if one is due."""
        with self._catalogue.view() as view:
            filter_mask(view, where)  # a fault in it should not wait for the search
        self.search(progress)
        with self._catalogue.view() as view:
            found = groups.as_marked(view, where)
            keys = np.unique(found.keys)
            result = Duplicates(review.best_first(view, found.members(key)) for key in keys)
            result.notice = self._notice(view)
            return result

    def search(self, progress: OnProgress | None = None) -> None:
        """Bring the groups up to date. `progress` can cancel that by raising."""
        while not self._searching.acquire(timeout=0.25):
            if progress:
                progress(Progress(message="Waiting for another search"))
        try:
            with self._catalogue.view() as view:
                column, pictures, _ = self._fingerprinted(view)
                if column is None or records.is_current(view.db, pictures):
                    return
            from findsight.tasks.duplicates.search import search  # Numba is slow to import

            search(self._store, pictures, column.rows(pictures), progress)
        finally:
            self._searching.release()

    def start(self) -> None:
        """Search in the background, until that is done or `stop` is called."""
        with self._switching:
            if self._progress is None:
                self._progress, self._error = Progress(), None
                self._stopping.clear()
                self._thread = threading.Thread(target=self._search_quietly, daemon=True)
                self._thread.start()

    def stop(self) -> None:
        """Stop the search in the background. The comparisons made so far are kept."""
        with self._switching:
            self._stopping.set()
            if self._thread:
                self._thread.join()

    def state(self) -> CopySearch:
        """Whether the groups are up to date, and how far a search in the background has come."""
        progress, error = self._progress, self._error  # first, so "done" never comes too early
        with self._catalogue.view() as view:
            current = records.is_current(view.db, self._fingerprinted(view)[1])
        return CopySearch(current, progress, error)

    def review(
        self, *, where: str | None = None, dismissed: bool = False, after: int = 0, k: int = 20
    ) -> CopyReview:
        """`k` groups with keys above `after`, as last found, and how their copies differ.

        With `dismissed`, the groups in which something is marked as no duplicate, as they were.
        """
        require_count("k", k, least=1, most=MAX_GROUPS)
        with self._catalogue.view() as view:
            found = (groups.as_found if dismissed else groups.as_marked)(view, where)
            marked = groups.dismissed_ids(view) if dismissed else np.zeros(0, np.int64)
            keys = np.unique(found.keys[np.isin(found.nodes, marked)] if dismissed else found.keys)
            later, apart = [key for key in keys.tolist() if key > after], set(marked.tolist())
            return CopyReview(
                [review.group_of(view, found.members(key), apart) for key in later[:k]],
                total=len(keys),
                extra=int(np.isin(found.keys, keys).sum()) - len(keys),
                next=later[k - 1] if len(later) > k else None,
                notice=self._notice(view),
            )

    def dismiss(self, *items: Item | int) -> None:
        """Note that each of `items` is no duplicate of the others in its group."""
        with self._catalogue.view() as view:
            found = groups.as_marked(view)
            pairs: list[tuple[int, int]] = []
            for node in _ids(view, items):
                pairs += [(node, other) for other in found.company_of(node) if other != node]
                if len(pairs) > MAX_MARKS:
                    raise LimitError(f"at most {MAX_MARKS:,} pairs can be marked at once")
        with self._changing("Marked pictures as no copies") as change:
            change.db.executemany("REPLACE INTO links VALUES (?, 'distinct', ?, NULL)", pairs)

    def restore(self, *items: Item | int) -> None:
        """Take back what `dismiss` noted about `items`."""
        with self._catalogue.view() as view:
            nodes = [[node] for node in _ids(view, items)]
        with self._changing("Marked pictures as copies again") as change:
            change.db.executemany("DELETE FROM links WHERE source = ? AND type = 'distinct'", nodes)

    def choose(self, item: Item | int, *, best: bool = True) -> CopyGroup:
        """Make `item` the best of its group, or with `best=False` return to the suggestion."""
        with self._catalogue.view() as view:
            [node] = _ids(view, [item])
            company = groups.as_marked(view).company_of(node)
        with self._changing(f"{'Chose' if best else 'Withdrew'} the best copy") as change:
            forget = "DELETE FROM links WHERE source = ? AND type = 'best'"
            change.db.executemany(forget, [[other] for other in company])
            if best:
                change.db.execute("INSERT INTO links VALUES (?1, 'best', ?1, NULL)", [node])
        with self._catalogue.view() as view:
            return review.group_of(view, [other for other in company if view.sees(other)], set())

    def _search_quietly(self) -> None:
        def note(progress: Progress) -> None:
            if self._stopping.is_set():
                raise _Stopped
            self._progress = progress

        try:
            self.search(note)
        except _Stopped:
            pass
        except Exception as error:
            logging.getLogger("findsight").exception("The search for duplicates has failed")
            self._error = str(error)
        finally:
            self._progress = None

    def _fingerprinted(self, view: View) -> tuple[Column | None, Ids, int]:
        """The column, the visible pictures that it holds, and how many it lacks."""
        stills = filter_mask(view, None) & ~view.table.shots
        pictures = np.flatnonzero(np.bincount(view.table.picture[stills]))
        for descriptor, column in open_columns(self._store, view).items():
            if descriptor.name == "fingerprint":
                held = pictures[column.holds(pictures)]
                return column, held, len(pictures) - len(held)
        return None, pictures[:0], len(pictures)

    def _notice(self, view: View) -> str | None:
        column, _, lacking = self._fingerprinted(view)
        if column is None:
            return "The descriptor 'fingerprint' is off, so most copies are missed"
        return f"{lacking:,} pictures are not yet indexed for duplicates" if lacking else None


def _ids(view: View, items: Iterable[Item | int]) -> list[int]:
    nodes = list(dict.fromkeys(ids_of(items)))
    for node in nodes:
        view.require(node)
    return nodes
