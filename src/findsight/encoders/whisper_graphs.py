"""Whisper as two OpenVINO graphs: one listens to 30 seconds, and one writes the next token."""

from collections.abc import Sequence
from itertools import count, takewhile

import numpy as np

from findsight.encoders.runtime import Model, Node, ops, ov
from findsight.encoders.spectrogram import BANDS, FRAMES
from findsight.encoders.transformer import (
    HEAD_CHANNELS,
    Arithmetic,
    Attention,
    FeedForward,
    Linear,
    constant,
    encoder_layer,
    reshape,
)
from findsight.encoders.weights import Weights

SLOTS = 256  # of the key-value cache; half a minute of quick speech takes about 150
STEPS = FRAMES // 2  # of the encoder's output

# The published weights are float16 numbers, and reading them is most of what a token costs.
_ARITHMETIC = Arithmetic(np.float16)
_NORM_EPSILON = 1e-5


def encoder_graph(weights: Weights) -> Model:
    """A spectrogram → the keys and values that each layer of the decoder attends to."""
    x = spectrogram = ops.parameter([1, BANDS, FRAMES], np.float32)
    for stride in (1, 2):
        kernel = Linear.read(weights, f"model.encoder.conv{stride}")
        x = ops.convolution(x, constant(kernel.weight), [stride], [1], [1], [1])
        x = ops.gelu(ops.add(x, constant(kernel.bias[None, :, None])), "erf")
    tokens = ops.transpose(reshape(x, -1, STEPS), constant([1, 0], np.int64))
    tokens = ops.add(tokens, constant(weights["model.encoder.embed_positions.weight"]))
    for layer in _layers(weights, "encoder"):
        attention = _read_attention(weights, f"{layer}.self_attn")
        tokens = encoder_layer(tokens, attention, _read_feed_forward(weights, layer), _ARITHMETIC)
    heard, norm = _standardise(tokens), weights.norm("model.encoder.layer_norm")
    outputs = [
        _by_head(heard, _read(weights, f"{layer}.encoder_attn.{part}_proj").after(*norm))
        for layer in _layers(weights, "decoder")
        for part in "kv"
    ]
    return ov.Model(outputs, [spectrogram])


def decoder_graph(weights: Weights, timing_heads: Sequence[Sequence[int]]) -> Model:
    """One step. `timing_heads` are the (layer, head) pairs whose attention follows the speech.

    It takes a token's embedding, the mask of the cache, the cache, and the encoder's outputs.
    It gives the next token's logits, the timing heads' attention, and the cache's new entries.
    """
    vocabulary = weights["model.decoder.embed_tokens.weight"]
    channels = vocabulary.shape[1]
    x = embedding = ops.parameter([1, channels], np.float32)
    mask = ops.parameter([1, 1, 1, SLOTS + 1], np.float32)
    cached, heard, entries, timing = [], [], [], []

    def keys_and_values(length: int) -> list[Node]:
        shape = [1, channels // HEAD_CHANNELS, length, HEAD_CHANNELS]
        return [ops.parameter(shape, np.float32) for _ in "kv"]

    for index, layer in enumerate(_layers(weights, "decoder")):
        own = _read_attention(weights, f"{layer}.self_attn")
        cached += keys_and_values(SLOTS)
        entries += [_by_head(_standardise(x), linear) for linear in (own.key, own.value)]
        whole = [ops.concat([*pair], 2) for pair in zip(cached[-2:], entries[-2:], strict=True)]
        x, _ = _attend(x, own, whole, mask)
        heard += keys_and_values(STEPS)
        x, shares = _attend(x, _read_attention(weights, f"{layer}.encoder_attn"), heard[-2:])
        if heads := [head for place, head in timing_heads if place == index]:
            timing.append(ops.gather(shares, constant(heads, np.int64), constant(1, np.int64)))
        feed_forward = _read_feed_forward(weights, layer)
        x = ops.add(x, _ARITHMETIC.feed_forward(_standardise(x), feed_forward))
    gain, shift = (constant(part[None]) for part in weights.norm("model.decoder.layer_norm"))
    x = ops.add(ops.multiply(_standardise(x), gain), shift)
    logits = _ARITHMETIC.multiply(x, Linear(vocabulary, np.zeros(len(vocabulary))))
    outputs = [logits, reshape(ops.concat(timing, 1), -1, STEPS), *entries]
    return ov.Model(outputs, [embedding, mask, *cached, *heard])


def _attend(
    x: Node, block: Attention, keys_and_values: list[Node], mask: Node | None = None
) -> tuple[Node, Node]:
    """`x` after the block, and the share of attention that each head gave to each key."""
    keys, values = keys_and_values
    scale = HEAD_CHANNELS**-0.5
    query = _by_head(_standardise(x), Linear(block.query.weight * scale, block.query.bias * scale))
    logits = ops.matmul(query, keys, False, True)
    shares = ops.softmax(logits if mask is None else ops.add(logits, mask), 3)
    mixed = reshape(ops.matmul(shares, values, False, False), 1, -1)
    return ops.add(x, _ARITHMETIC.multiply(mixed, block.output)), shares


def _by_head(x: Node, linear: Linear) -> Node:
    """The product, as (1, heads, tokens, channels)."""
    product = reshape(_ARITHMETIC.multiply(x, linear), 1, x.output(0).shape[0], -1, HEAD_CHANNELS)
    return ops.transpose(product, constant([0, 2, 1, 3], np.int64))


def _standardise(x: Node) -> Node:
    """The decoder's embeddings are so small that Whisper's own epsilon matters."""
    return ops.mvn(x, constant([1], np.int64), True, _NORM_EPSILON, "inside_sqrt")


def _layers(weights: Weights, half: str) -> list[str]:
    names = (f"model.{half}.layers.{index}" for index in count())
    return list(takewhile(lambda name: f"{name}.fc1.weight" in weights, names))


def _read(weights: Weights, name: str) -> Linear:
    if f"{name}.bias" in weights:
        return Linear.read(weights, name)
    weight = weights[f"{name}.weight"]
    return Linear(weight, np.zeros(len(weight), np.float32))


def _read_attention(weights: Weights, name: str) -> Attention:
    norm = weights.norm(f"{name}_layer_norm")
    query, key, value = (_read(weights, f"{name}.{part}_proj").after(*norm) for part in "qkv")
    return Attention(name, query, key, value, _read(weights, f"{name}.out_proj"))


def _read_feed_forward(weights: Weights, layer: str) -> FeedForward:
    expand = _read(weights, f"{layer}.fc1").after(*weights.norm(f"{layer}.final_layer_norm"))
    return FeedForward(layer, expand, lambda x: ops.gelu(x, "erf"), _read(weights, f"{layer}.fc2"))
