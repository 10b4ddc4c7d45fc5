"""SigLIP's two towers as OpenVINO graphs, built from the checkpoint's tensors."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from findsight.encoders.merging import merge_tokens
from findsight.encoders.runtime import Model, Node, ops, ov
from findsight.encoders.transformer import (
    HEAD_CHANNELS,
    Arithmetic,
    Attention,
    FeedForward,
    Linear,
    constant,
    encoder_layer,
    reshape,
    standardise,
)
from findsight.encoders.weights import Weights

LAYERS = 12
PATCH_SIDE = 16
GRID_SIDE = 14
# Tokens merge as they enter this layer, so no later layer has a grid to expose.
MERGE_LAYER = 9
MERGED_TOKENS = 112

_POOL = "vision_model.head"


def to_patches(picture: Image.Image) -> np.ndarray:
    """The picture graph's input: the picture squeezed to a square, a row of bytes a patch."""
    side = GRID_SIDE * PATCH_SIDE
    pixels = np.asarray(picture.resize((side, side), Image.Resampling.BILINEAR))
    patches = pixels.reshape(GRID_SIDE, PATCH_SIDE, GRID_SIDE, PATCH_SIDE * 3).swapaxes(1, 2)
    return patches.reshape(GRID_SIDE**2, -1)


def picture_graph(
    weights: Weights, arithmetic: Arithmetic, exposed_layers: Sequence[int], *, merge: bool
) -> Model:
    """Patches → the embedding, then the standardised grid entering each exposed layer."""
    patches = ops.parameter([GRID_SIDE**2, PATCH_SIDE**2 * 3], np.uint8)
    tokens = _embed_patches(weights, patches, arithmetic)
    probe_keys, values = _read_pooling(weights)
    grids = {}
    log_sizes = None
    for index in range(LAYERS):
        if index in exposed_layers:
            grids[index] = reshape(standardise(tokens), GRID_SIDE, GRID_SIDE, -1)
        if merge and index == MERGE_LAYER:
            # The pooling head, asked early, already tells which tokens it will look at.
            attention = _pooling_attention(standardise(tokens), probe_keys, None)
            importance = ops.reduce_mean(attention, constant(0, np.int64), True)
            tokens, log_sizes = merge_tokens(tokens, importance, MERGED_TOKENS)
        blocks = _read_layer(weights, "vision", index)
        tokens = encoder_layer(tokens, *blocks, arithmetic, log_sizes)
    tokens = standardise(tokens)
    attention = _pooling_attention(tokens, probe_keys, log_sizes)
    embedding = _pool(weights, ops.matmul(attention, tokens, False, False), values, arithmetic)
    return ov.Model([embedding, *(grids[index] for index in exposed_layers)], [patches])


def to_token_vectors(weights: Weights, ids: Sequence[int]) -> np.ndarray:
    """The text graph's input. Only the rows asked for are read from the 786 MB table."""
    vectors: np.ndarray = weights["text_model.embeddings.token_embedding.weight"][list(ids)]
    return vectors


def text_graph(weights: Weights, arithmetic: Arithmetic) -> Model:
    """Token vectors → the embedding, which is read from the last position."""
    positions = weights["text_model.embeddings.position_embedding.weight"]
    vectors = ops.parameter(list(positions.shape), np.float32)
    tokens = ops.add(vectors, constant(positions))
    for index in range(LAYERS):
        only = len(positions) - 1 if index == LAYERS - 1 else None
        tokens = encoder_layer(tokens, *_read_layer(weights, "text", index), arithmetic, only=only)
    head = _read_after_norm(weights, "text_model.head", "text_model.final_layer_norm")
    return ov.Model([arithmetic.multiply(standardise(tokens), head)], [vectors])


def _read_layer(weights: Weights, tower: str, index: int) -> tuple[Attention, FeedForward]:
    layer = f"{tower}_model.encoder.layers.{index}"
    name = f"{layer}.self_attn"
    query, key, value = (
        _read_after_norm(weights, f"{name}.{part}_proj", f"{layer}.layer_norm1") for part in "qkv"
    )
    attention = Attention(name, query, key, value, Linear.read(weights, f"{name}.out_proj"))
    return attention, _read_feed_forward(weights, f"{layer}.mlp", f"{layer}.layer_norm2")


def _embed_patches(weights: Weights, patches: Node, arithmetic: Arithmetic) -> Node:
    convolution = Linear.read(weights, "vision_model.embeddings.patch_embedding")
    kernels = convolution.weight.transpose(0, 2, 3, 1).reshape(len(convolution.bias), -1)
    # The model expects pixels from -1 to 1.
    middle = 255 / 2
    centred = ops.subtract(ops.convert(patches, np.float32), constant(middle))
    tokens = arithmetic.multiply(centred, Linear(kernels / middle, convolution.bias))
    return ops.add(tokens, constant(weights["vision_model.embeddings.position_embedding.weight"]))


def _read_pooling(weights: Weights) -> tuple[np.ndarray, Linear]:
    """One vector for each head that scores the tokens, and the value projection.

    The head's only query is a learnt constant, so it is multiplied into the key projection here.
    The keys' bias shifts all scores alike, and drops out in the softmax.
    """
    matrices = np.split(weights[f"{_POOL}.attention.in_proj_weight"], 3)
    biases = np.split(weights[f"{_POOL}.attention.in_proj_bias"], 3)
    query, key, value = map(Linear, matrices, biases)
    norm = weights.norm("vision_model.post_layernorm")
    probe = query.weight @ weights[f"{_POOL}.probe"].ravel() + query.bias
    scores = probe[:, None] * key.after(*norm).weight * HEAD_CHANNELS**-0.5
    return scores.reshape(-1, HEAD_CHANNELS, len(probe)).sum(axis=1), value.after(*norm)


def _pooling_attention(tokens: Node, probe_keys: np.ndarray, log_sizes: Node | None) -> Node:
    """Each head's weights over the tokens: (heads, tokens)."""
    logits = ops.matmul(constant(probe_keys), tokens, False, True)
    if log_sizes is not None:
        logits = ops.add(logits, reshape(log_sizes, 1, -1))
    return ops.softmax(logits, 1)


def _pool(weights: Weights, averages: Node, values: Linear, arithmetic: Arithmetic) -> Node:
    """Finish the pooling head. Projecting each head's average spares projecting every token."""
    heads, channels = averages.output(0).shape
    per_head = constant(values.weight.reshape(heads, HEAD_CHANNELS, channels))
    x = ops.matmul(reshape(averages, heads, 1, channels), per_head, False, True)
    x = ops.add(reshape(x, 1, channels), constant(values.bias[None]))
    x = arithmetic.multiply(x, Linear.read(weights, f"{_POOL}.attention.out_proj"))
    feed_forward = _read_feed_forward(weights, f"{_POOL}.mlp", f"{_POOL}.layernorm")
    return ops.add(x, arithmetic.feed_forward(standardise(x), feed_forward))


def _read_feed_forward(weights: Weights, name: str, norm: str) -> FeedForward:
    expand = _read_after_norm(weights, f"{name}.fc1", norm)
    contract = Linear.read(weights, f"{name}.fc2")
    return FeedForward(name, expand, lambda x: ops.gelu(x, "tanh"), contract)


def _read_after_norm(weights: Weights, name: str, norm: str) -> Linear:
    return Linear.read(weights, name).after(*weights.norm(norm))
