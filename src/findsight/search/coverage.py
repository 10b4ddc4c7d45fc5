"""Which descriptors a library uses, and how much of it they have described."""

from collections.abc import Iterable, Mapping

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.view import View
from findsight.core.encoding import DINOV2
from findsight.descriptors.base import Descriptor
from findsight.descriptors.registry import switched_on
from findsight.encoders.siglip import MODEL_ID
from findsight.store.column import Column
from findsight.store.database import get_setting
from findsight.store.folder import Store
from findsight.store.models import Models


def open_columns(store: Store, view: View) -> dict[Descriptor, Column]:
    choices = get_setting(view.db, "descriptors", {})
    model = Models.read(view.db).answering
    while True:
        columns = {d: store.columns.open(d.layout(MODEL_ID)) for d in switched_on(choices, model)}
        if all(len(column) for d, column in columns.items() if d.name == "subject"):
            return columns
        # A change of model may have ended since the view began, and taken the old rows with it.
        with store.catalogue.read() as db:
            if (latest := Models.read(db).answering) == model:
                return columns
        model = latest


def undescribed(store: Store, view: View) -> int:
    """How many of the visible pictures still lack a row in some column.

    Those of DINOv2, sound and motion do not count, since all other searches work without them.
    """
    opened = open_columns(store, view).items()
    return lacking(view, {d.name: column for d, column in opened if is_for_every_picture(d)})


def is_for_every_picture(descriptor: Descriptor) -> bool:
    return descriptor.model != DINOV2 and descriptor.reads == "preview"


def lacking(view: View, columns: Mapping[str, Column]) -> int:
    """How many of the visible pictures lack a row in one of `columns`, which go by name."""
    counted, count = view.table.memo.get(("lacking", *columns), (None, 0))
    if counted != columns:
        pictures = view.table.picture[filter_mask(view, None)]
        count = np.any([~column.holds(pictures) for column in columns.values()], axis=0).sum()
        view.table.memo["lacking", *columns] = columns, count
    return int(count)


def backlog(store: Store, view: View, used: Iterable[Descriptor]) -> str | None:
    """What a search with the descriptors `used` misses, because indexing has not come that far."""
    if not undescribed(store, view):
        return _stalled_change(store, view)
    columns = {d.name: column for d, column in open_columns(store, view).items()}
    reason = get_setting(view.db, "notice") or "indexing has not finished"
    if "subject" in columns and (count := lacking(view, {"subject": columns["subject"]})):
        return f"{count:,} of the pictures can so far be found only by words and filters: {reason}"
    for name in (descriptor.name for descriptor in used if is_for_every_picture(descriptor)):
        if count := lacking(view, {name: columns[name]}):
            return f"{count:,} of the pictures are not yet described by {name}: {reason}"
    return None


def _stalled_change(store: Store, view: View) -> str | None:
    if Models.read(view.db).is_changing and not store.job_lock.is_held():
        reason = get_setting(view.db, "notice") or "`findsight add` describes the pictures anew"
        return f"The earlier model still answers: {reason}"
    return None
