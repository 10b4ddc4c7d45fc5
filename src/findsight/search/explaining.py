"""Why an item matches a query."""

from io import BytesIO

import numpy as np
from PIL import Image

from findsight.catalogue.view import View
from findsight.core.items import Reason
from findsight.media.previews import open_preview
from findsight.search.fusion import to_scores
from findsight.search.probes import stored_preview
from findsight.search.tree import Tree
from findsight.store.folder import Store


def explain(store: Store, view: View, tree: Tree, node: int) -> list[Reason]:
    picture = np.array([view.picture_of(node)])
    image = open_preview(stored_preview(store, view, node))
    reasons = []
    for query, leaf in tree.leaves.items():
        whole = sum(comparison.weight for comparison in leaf.comparisons)
        for comparison in (c for c in leaf.comparisons if c.column.holds(picture)):
            descriptor, rows = comparison.descriptor, comparison.column.rows(picture)
            strengths = np.concatenate([descriptor.score(p, rows) for p in comparison.probes])
            layers = descriptor.illustrate(
                comparison.probes[int(strengths.argmax())], rows[0], image
            )
            reasons.append(
                Reason(
                    part="unwanted " * (query in tree.unwanted) + type(query).__name__.lower(),
                    descriptor=descriptor.name,
                    label=descriptor.label,
                    share=comparison.weight / whole,
                    score=float(to_scores(strengths).max()),
                    layers={caption: _png(layer) for caption, layer in layers.items()},
                )
            )
    return reasons


def _png(layer: Image.Image) -> bytes:
    layer.save(file := BytesIO(), "PNG")
    return file.getvalue()
