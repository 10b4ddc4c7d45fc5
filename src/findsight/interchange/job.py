"""What the writer of each format is given."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from findsight.catalogue.items import load_items
from findsight.catalogue.node_table import Ids
from findsight.core.items import Hit, Item, Naming
from findsight.core.progress import OnProgress, Progress
from findsight.core.reports import Skipped
from findsight.tasks.workspace import Workspace

_BATCH = 1000


@dataclass
class ExportReport:
    exported: int = 0  # items; in a ZIP, files
    skipped: list[Skipped] = field(default_factory=list)  # what is missing from it, and why
    gone: int = 0  # items that were asked for, but have left the library
    notices: list[str] = field(default_factory=list)  # of what the format has no place for
    finished: bool = False
    path: Path | None = None


@dataclass(frozen=True)
class Job:
    workspace: Workspace
    nodes: Ids
    scores: NDArray[Any] | None
    title: str
    topic: str  # these two are for a TREC run
    documents: Naming
    progress: OnProgress | None = None
    report: ExportReport = field(default_factory=ExportReport)
    ends: Mapping[int, float | None] = field(default_factory=dict)  # of hits that span shots

    def skip(self, item: Item, reason: str) -> None:
        self.report.skipped.append(Skipped(item.path or Path(item.where), reason))

    def batches(self, size: int = _BATCH) -> Iterator[list[Item]]:
        """The items, as hits if they have scores. A slow reader holds no transaction open."""
        for start in range(0, len(self.nodes), size):
            with self.workspace.catalogue.view() as view:
                nodes = self.nodes[start : start + size].tolist()
                places = [place for place, node in enumerate(nodes) if view.sees(node)]
                items = load_items(view, [nodes[place] for place in places])
            items = [replace(i, end=end) if (end := self.ends.get(i.id)) else i for i in items]
            if self.scores is not None:
                scores = self.scores[start : start + size][places].tolist()
                items = [Hit(**vars(i), score=s) for i, s in zip(items, scores, strict=True)]
            self.report.gone += len(nodes) - len(items)
            yield items
            if self.progress:
                self.progress(Progress(start + len(nodes), len(self.nodes)))
