"""Which descriptors a library uses, and how much of it they have described."""

import numpy as np

from findsight.catalogue.filters import filter_mask
from findsight.catalogue.view import View
from findsight.descriptors.base import Descriptor
from findsight.descriptors.registry import switched_on
from findsight.encoders.siglip import MODEL_ID
from findsight.store.column import Column
from findsight.store.database import get_setting
from findsight.store.folder import Store


def open_columns(store: Store, view: View) -> dict[Descriptor, Column]:
    return {
        descriptor: store.columns.open(descriptor.layout(MODEL_ID))
        for descriptor in switched_on(get_setting(view.db, "descriptors", {}))
    }


def undescribed(store: Store, view: View) -> int:
    """How many of the visible pictures still lack a row in some column.

    Those of DINOv2, sound and motion do not count, since all other searches work without them.
    """
    opened = open_columns(store, view).items()
    columns = [column for d, column in opened if d.model is None and d.reads == "preview"]
    counted, count = view.table.memo.get("undescribed", (None, 0))
    if counted != columns:
        pictures = view.table.picture[filter_mask(view, None)]
        count = int(np.any([~column.holds(pictures) for column in columns], axis=0).sum())
        view.table.memo["undescribed"] = columns, count
    return int(count)
