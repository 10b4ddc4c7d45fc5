"""What indexing can leave to other machines. They return values, and only this process writes."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from findsight.core.models import OtherModel
    from findsight.descriptors.base import Descriptor
    from findsight.ingest.describing import Described, Preview
    from findsight.ingest.entries import Entry
    from findsight.ingest.job import Job
    from findsight.ingest.reading import Opened, Refused


class Crew(Protocol):
    """Results come in the order of the work, and only a bounded amount is taken ahead."""

    def open(
        self, job: Job, entries: Iterable[Entry], patient_fields: bool
    ) -> Generator[Opened | Refused]:
        """As `reading.try_open` does with each."""

    def load(self, job: Job, model: str | OtherModel | None) -> None:
        """Raises ModelError if the model cannot be had there."""

    def describe(
        self, job: Job, previews: Iterable[Preview], descriptors: Sequence[Descriptor]
    ) -> Generator[Described]:
        """As `describing.describe_previews` does."""
