"""Token merging, so that a transformer's last layers work on fewer tokens.

After Bolya et al., "Token Merging: Your ViT But Faster" (2023), but in a single step, and
sparing the tokens that matter most to the result.
"""

import numpy as np

from findsight.encoders.runtime import Node, ops
from findsight.encoders.transformer import constant, reshape, standardise


def merge_tokens(tokens: Node, importance: Node, keep: int) -> tuple[Node, Node]:
    """Average `tokens` (count, channels) into `keep` groups of similar ones.

    `importance` has shape (1, count) and is positive. Returns the groups (keep, channels) and
    the logarithms of their sizes (1, 1, 1, keep). Added to attention logits, those let a group
    draw as much attention as its members would have.
    """
    count, channels = tokens.output(0).shape
    first_axis, second_axis = constant(0, np.int64), constant(1, np.int64)
    standardised = standardise(tokens)
    products = ops.matmul(standardised, standardised, False, True)
    similarity = ops.multiply(products, constant(1 / channels))

    # A token is cheap to lose when it matters little, or a more important one resembles it.
    outranked = ops.greater(importance, reshape(importance, count, 1))
    substitute = ops.reduce_max(ops.select(outranked, similarity, constant(-1)), second_axis)
    loss = ops.multiply(ops.subtract(constant(1), substitute), ops.sqrt(reshape(importance, count)))
    leaders = _largest(loss, keep)

    # The raised diagonal keeps each leader in its own group, so that no group is empty.
    affinity = ops.gather(ops.add(similarity, constant(4 * np.eye(count))), leaders, first_axis)
    groups = constant(np.arange(keep)[:, None], np.int32)
    members = ops.convert(ops.equal(groups, _largest(affinity, 1)), np.float32)
    sizes = ops.reduce_sum(members, second_axis, True)
    means = ops.divide(ops.matmul(members, tokens, False, False), sizes)
    return means, reshape(ops.log(sizes), 1, 1, 1, keep)


def _largest(values: Node, count: int) -> Node:
    """The indices of the `count` largest values along the first axis."""
    return ops.topk(values, constant(count, np.int64), 0, "max", "index").output(1)
