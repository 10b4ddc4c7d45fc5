"""Why an item matches a query."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PIL import Image

from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.items import Reason
from findsight.media.pictures import png_of
from findsight.media.previews import open_preview
from findsight.search.comparison import Comparison
from findsight.search.feedback import Taught
from findsight.search.fusion import Strengths, to_scores
from findsight.search.leaves import RegionLeaf
from findsight.search.probes import stored_preview
from findsight.search.sequences import SequenceLeaf
from findsight.search.tree import Tree
from findsight.store.folder import Store

_NEGLIGIBLE = 1e-3


def explain(store: Store, view: View, taught: Taught, node: int) -> list[Reason]:
    view.require(node)
    moment = view.moment_of(taught.tree.best_picture(node)) if taught.tree else None
    nodes, image = np.array([node]), open_preview(stored_preview(store, view, node, moment))
    reasons = list(_of_query(taught.tree, nodes, image)) if taught.tree else []
    reasons = [replace(reason, share=taught.trust * reason.share) for reason in reasons]
    if taught.correction:
        added = float(np.nan_to_num(taught.correction.score(nodes))[0])
        score = _score(np.array([added], np.float32))
        reasons.append(Reason("marks", None, "subject", "Your marks", 1, added, score, {}))
    whole = sum(abs(reason.share) for reason in reasons) or 1
    return [replace(reason, share=reason.share / whole) for reason in reasons]


def _of_query(tree: Tree, nodes: Ids, image: Image.Image) -> Iterator[Reason]:
    """Each `share` is still the strength that the reason adds to the query's."""
    picture, influences = np.array([tree.best_picture(int(nodes[0]))]), tree.influences(nodes)
    for number, (query, leaf) in enumerate(tree.leaves.items()):
        part = "unwanted " * (query in tree.unwanted) + query.kind
        if isinstance(leaf, SequenceLeaf):
            yield from _of_sequence(leaf, number, int(nodes[0]), influences[query])
            continue
        whole, seen = sum(comparison.weight for comparison in leaf.comparisons), 0.0
        for comparison in (c for c in leaf.comparisons if c.column.holds(picture)):
            descriptor, weight = comparison.descriptor, comparison.weight / whole
            strengths, layers = _compare(comparison, picture, image)
            seen += (added := weight * float(strengths.max()))
            share, score = influences[query] * added, _score(strengths)
            yield Reason(
                part, number, descriptor.name, descriptor.label, weight, share, score, layers
            )
        if query.kind == "text" and (own := leaf.score(nodes))[0] - seen > _NEGLIGIBLE:
            share = influences[query] * (float(own[0]) - seen)
            yield Reason(part, number, "keywords", "Names and text", 1, share, _score(own), {})
        if isinstance(leaf, RegionLeaf) and leaf.outlines.get(picture[0]):
            own = leaf.score(nodes)
            share = influences[query] * max(float(own[0]) - seen, 0)
            yield Reason(part, number, "keypoints", "Matching points", 1, share, _score(own), {})


def _of_sequence(leaf: SequenceLeaf, number: int, node: int, influence: float) -> Iterator[Reason]:
    """The weaker of the two shots decides."""
    if (follower := leaf.follower(node)) is None:
        return
    halves = {
        ("first", "This shot"): np.nan_to_num(leaf.first.score(np.array([node]))),
        ("second", "The shot that follows"): leaf.second.score(np.array([follower])),
    }
    weaker = min(halves, key=lambda half: float(halves[half][0]))
    for half, strengths in halves.items():
        share = influence * float(strengths[0]) * (half == weaker)
        yield Reason("sequence", number, *half, 1, share, _score(strengths), {})


def _compare(
    comparison: Comparison, picture: Ids, image: Image.Image
) -> tuple[Strengths, dict[str, bytes]]:
    """The strength of each pose of the query, and the layers of the best."""
    descriptor, rows = comparison.descriptor, comparison.column.rows(picture)
    strengths = np.concatenate([descriptor.score(probe, rows) for probe in comparison.probes])
    layers = descriptor.illustrate(comparison.probes[int(strengths.argmax())], rows[0], image)
    return strengths, {caption: png_of(layer) for caption, layer in layers.items()}


def _score(strengths: Strengths) -> float:
    return float(to_scores(strengths).max())
