"""A contact sheet: twenty captioned previews to an A4 page, which needs none of the originals."""

import math
from collections.abc import Iterator

from findsight.core.errors import LimitError, NotFoundError, StorageError
from findsight.core.items import Item
from findsight.core.text import readable
from findsight.interchange.job import Job
from findsight.search.probes import stored_preview

MAX_PICTURES = 20_000

# In points.
_WIDTH, _HEIGHT = 595, 842
_MARGIN, _TOP, _GAP, _CAPTION = 36, 66, 12, 24
_COLUMNS, _ROWS = 4, 5
_ACROSS = (_WIDTH - 2 * _MARGIN + _GAP) / _COLUMNS
_DOWN = (_HEIGHT - _TOP - _MARGIN + _GAP) / _ROWS


def check_sheet(job: Job) -> None:
    if len(job.nodes) > MAX_PICTURES:
        raise LimitError(f"a contact sheet can have at most {MAX_PICTURES:,} pictures")


def write_sheet(job: Job) -> Iterator[bytes]:
    from findsight.interchange.pdf import Pdf

    pdf, title = Pdf(_WIDTH, _HEIGHT), readable(job.title)
    pages = max(1, math.ceil(len(job.nodes) / (_COLUMNS * _ROWS)))
    for page, items in enumerate(job.batches(_COLUMNS * _ROWS) if len(job.nodes) else [[]], 1):
        line = _WIDTH - 2 * _MARGIN
        pdf.label(title, (_MARGIN, _MARGIN - 4, line - 60, 13))
        pdf.label(f"{page} / {pages}", (_MARGIN, _MARGIN, line, 8), grey=0.35, right=True)
        for place, item in enumerate(items):
            row, column = divmod(place, _COLUMNS)
            left, top = _MARGIN + column * _ACROSS, _TOP + row * _DOWN
            width, height = _ACROSS - _GAP, _DOWN - _GAP - _CAPTION
            if preview := _preview(job, item):
                pdf.picture(preview, (left, top, width, height))
            name, remark = _captions(item)
            pdf.label(name, (left, top + height + 3, width, 7))
            pdf.label(remark, (left, top + height + 12.5, width, 6.5), grey=0.35)
            job.report.exported += 1
        yield pdf.end_page()
    yield from pdf.end(title)


def _preview(job: Job, item: Item) -> bytes | None:
    with job.workspace.catalogue.view() as view:
        try:
            return stored_preview(job.workspace.store, view, item.id)
        except (NotFoundError, StorageError) as error:
            job.skip(item, str(error))
            return None


def _captions(item: Item) -> tuple[str, str]:
    name = readable(item.name) + (item.part and f", {item.part}")
    day = str(item.fields.get("date", "")).partition("T")[0]
    notes = item.title or item.fields.get("identifier") or "", day
    texts = ("; ".join(map(str, note)) if isinstance(note, list) else str(note) for note in notes)
    return name, " · ".join(filter(None, texts))
