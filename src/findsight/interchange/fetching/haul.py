"""What one run has brought home. The catalogue sees none of it until the run is over."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from findsight.core.progress import OnProgress, Progress
from findsight.interchange.fetching.addresses import FetchError
from findsight.interchange.fetching.downloads import Downloads, Wanted
from findsight.interchange.fetching.fetcher import Fetcher, RunError, UnavailableError
from findsight.interchange.records import Record, every

_OUTAGES_IN_A_ROW = 5


@dataclass
class Haul:
    fetcher: Fetcher
    downloads: Downloads
    progress: OnProgress | None = None
    records: list[Record] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    documents: int = 0  # pages, manifests or replies
    failures: list[str] = field(default_factory=list)
    notice: str | None = None
    _outages: int = 0

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        """One missing picture does not spoil a run, but a server that has gone ends it."""
        try:
            yield
            self._outages = 0
        except FetchError as error:
            self._outages = self._outages + 1 if isinstance(error, UnavailableError) else 0
            if self._outages == _OUTAGES_IN_A_ROW:
                raise RunError(f"{error}; another run keeps what is already fetched") from error
            self.failures.append(str(error))

    def download(self, wanted: Mapping[str, Wanted], most: int) -> None:
        """Fetch at most `most` new pictures, and put their paths in place of their keys."""
        paths, left = {}, 0
        for key, picture in wanted.items():
            if self.downloads.fetched >= most and not self.downloads.find(picture):
                left += 1
                continue
            with self.noting_failure():
                if path := self.downloads.get(picture):
                    paths[key] = str(path)
                    self.files.append(path)
            self.report_progress(len(self.files), len(wanted), "pictures")
        if left and most:
            self.notice = f"Stopped at the limit of {most:,} pictures; run again for {left:,} more."
        absent = wanted.keys() - paths.keys()
        for record in every(self.records):
            record.files = [paths.get(key, key) for key in record.files if key not in absent]

    def report_progress(self, done: int, total: int, unit: str) -> None:
        if self.progress:
            self.progress(Progress(done, max(done, total), message="fetching", unit=unit))
