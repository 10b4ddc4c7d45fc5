"""Copies for a viewer who may see only a part of the library."""

from findsight.core.progress import OnProgress, Progress
from findsight.tasks.duplicates.copies import Copies
from findsight.tasks.duplicates.results import CopySearch
from findsight.tasks.workspace import Workspace


class SharedCopies(Copies):
    """There is one search, over the `whole`. Its groups are then cut down to what is visible."""

    def __init__(self, workspace: Workspace, whole: Copies) -> None:
        super().__init__(workspace)
        self._whole = whole

    def search(self, progress: OnProgress | None = None) -> None:
        self._whole.search(progress and (lambda done: progress(self._own_share(done))))

    def start(self) -> None:
        self._whole.start()

    def stop(self) -> None:
        self._whole.stop()

    def state(self) -> CopySearch:
        state = self._whole.state()
        progress = state.progress and self._own_share(state.progress)
        return CopySearch(state.current, progress, state.error)

    def _own_share(self, progress: Progress) -> Progress:
        """Its total would tell how many pictures are withheld."""
        if not progress.total:
            return progress
        with self._catalogue.view() as view:
            total = len(self._fingerprinted(view)[1])
        return Progress(progress.done * total // progress.total, total)
