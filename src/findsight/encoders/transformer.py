"""The parts of a pre-norm transformer, as OpenVINO nodes.

Tokens are matrices of shape (tokens, channels). With a batch axis, OpenVINO takes the tokens for
channels and reorders the data around every normalisation.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from findsight.encoders.runtime import Node, ops
from findsight.encoders.weights import Weights

HEAD_CHANNELS = 64
_NORM_EPSILON = 1e-6


@dataclass(frozen=True)
class Linear:
    """`weight @ x + bias`, with a weight of shape (outputs, inputs)."""

    weight: np.ndarray
    bias: np.ndarray

    @classmethod
    def read(cls, weights: Weights, name: str) -> Self:
        return cls(weights[f"{name}.weight"], weights[f"{name}.bias"])

    def after(self, scale: np.ndarray, shift: np.ndarray) -> "Linear":
        """The one map that equals `x * scale + shift` followed by this one."""
        return Linear(self.weight * scale, self.bias + self.weight @ shift)


@dataclass(frozen=True)
class FeedForward:
    """A two-layer perceptron. `expand` includes the gain and bias of the norm before it."""

    name: str
    expand: Linear
    activation: Callable[[Node], Node]
    contract: Linear

    @property
    def hidden_site(self) -> str:
        return f"{self.name}.hidden"


@dataclass(frozen=True)
class Attention:
    """Self-attention. `query`, `key` and `value` include the gain and bias of the norm."""

    name: str
    query: Linear
    key: Linear
    value: Linear
    output: Linear


class Arithmetic:
    """Matrix products in floating point. Subclasses quantise them, or watch their inputs."""

    def __init__(self, weight_type: DTypeLike = np.float32) -> None:
        self._weight_type = weight_type

    def project(self, site: str, x: Node, linears: Sequence[Linear]) -> list[Node]:
        """Apply each map to `x`. `site` names that input, for its statistics."""
        return [self.multiply(x, linear) for linear in linears]

    def feed_forward(self, x: Node, block: FeedForward) -> Node:
        [hidden] = self.project(block.name, x, [block.expand])
        [result] = self.project(block.hidden_site, block.activation(hidden), [block.contract])
        return result

    def multiply(self, x: Node, linear: Linear) -> Node:
        """Apply one map, always in floating point."""
        weight = ops.convert(constant(linear.weight, self._weight_type), np.float32)
        # This mark stops the compiler from folding narrow weights into a float32 copy.
        weight.get_rt_info()["decompression_0"] = ""
        return affine(x, weight, linear.bias)


def encoder_layer(
    tokens: Node,
    attention: Attention,
    feed_forward: FeedForward,
    arithmetic: Arithmetic,
    key_bias: Node | None = None,
    only: int | None = None,
) -> Node:
    """One layer. `key_bias`, of shape (1, 1, 1, tokens), is added to the attention logits.

    With `only`, the result is that one token, and no work is spent on finishing the others.
    """
    mixed = _attend(standardise(tokens), attention, arithmetic, key_bias)
    if only is not None:
        row, axis = constant([only], np.int64), constant(0, np.int64)
        tokens, mixed = ops.gather(tokens, row, axis), ops.gather(mixed, row, axis)
    [heard] = arithmetic.project(f"{attention.name}.mixed", mixed, [attention.output])
    tokens = ops.add(tokens, heard)
    return ops.add(tokens, arithmetic.feed_forward(standardise(tokens), feed_forward))


def _attend(x: Node, block: Attention, arithmetic: Arithmetic, key_bias: Node | None) -> Node:
    count, channels = x.output(0).shape
    scale = HEAD_CHANNELS**-0.5
    scaled_query = Linear(block.query.weight * scale, block.query.bias * scale)
    swap_heads_and_tokens = constant([0, 2, 1, 3], np.int64)
    # Three products are faster than one product and the copies that split its result.
    query, key, value = (
        ops.transpose(reshape(part, 1, count, -1, HEAD_CHANNELS), swap_heads_and_tokens)
        for part in arithmetic.project(block.name, x, [scaled_query, block.key, block.value])
    )
    logits = ops.matmul(query, key, False, True)
    if key_bias is not None:
        logits = ops.add(logits, key_bias)
    mixed = ops.matmul(ops.softmax(logits, 3), value, False, False)
    return reshape(ops.transpose(mixed, swap_heads_and_tokens), count, channels)


def standardise(x: Node) -> Node:
    """Layer normalisation without its gain and bias, which `Linear.after` folds away."""
    return ops.mvn(x, constant([1], np.int64), True, _NORM_EPSILON, "inside_sqrt")


def affine(x: Node, weight: Node, bias: np.ndarray) -> Node:
    return ops.add(ops.matmul(x, weight, False, True), constant(bias[None]))


def reshape(x: Node, *shape: int) -> Node:
    return ops.reshape(x, constant(shape, np.int64), False)


def constant(values: ArrayLike, dtype: DTypeLike = np.float32) -> Node:
    # OpenVINO takes only writable arrays, which mapped weights are not.
    return ops.constant(np.require(values, dtype, ["C_CONTIGUOUS", "WRITEABLE"]))
