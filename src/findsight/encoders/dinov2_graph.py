"""DINOv2 as an OpenVINO graph, built from the checkpoint's tensors.

The graph has a fixed number of slots for patches. The positions and a mask are inputs too, so one
compiled model takes a grid of any shape that fits.
"""

from functools import lru_cache
from math import isqrt

import numpy as np
from PIL import Image

from findsight.core.encoding import MOST_PATCHES, grid_for
from findsight.encoders.runtime import Model, Node, ops, ov
from findsight.encoders.transformer import (
    Arithmetic,
    Attention,
    FeedForward,
    Linear,
    constant,
    encoder_layer,
    standardise,
)
from findsight.encoders.weights import Weights

LAYERS = 12
PATCH_SIDE = 14

_SLOTS = 1 + MOST_PATCHES  # the first is the class token's
_MEAN = 255 * np.array([0.485, 0.456, 0.406])
_DEVIATION = 255 * np.array([0.229, 0.224, 0.225])
_IGNORED = -1e4  # as an attention logit


def to_inputs(weights: Weights, picture: Image.Image) -> tuple[np.ndarray, ...]:
    """The graph's inputs: a row of bytes for each slot, then the positions and the mask."""
    rows, columns = grid_for(picture.size)
    size = columns * PATCH_SIDE, rows * PATCH_SIDE
    pixels = np.asarray(picture.resize(size, Image.Resampling.BICUBIC))
    cut = pixels.reshape(rows, PATCH_SIDE, columns, -1).swapaxes(1, 2).reshape(rows * columns, -1)
    slots = np.zeros((_SLOTS, cut.shape[1]), np.uint8)
    slots[1 : 1 + len(cut)] = cut
    return slots, *_places(weights, rows, columns)


def graph(weights: Weights, arithmetic: Arithmetic) -> Model:
    """Inputs → the normalised tokens of all slots."""
    patches = ops.parameter([_SLOTS, PATCH_SIDE**2 * 3], np.uint8)
    positions = ops.parameter([_SLOTS, len(weights["layernorm.bias"])], np.float32)
    spare = ops.parameter([1, 1, 1, _SLOTS], np.uint8)
    # In bfloat16, OpenVINO computes nonsense if an attention's bias is itself an input.
    key_bias = ops.multiply(ops.convert(spare, np.float32), constant(_IGNORED))
    centred = ops.subtract(
        ops.convert(patches, np.float32), constant(np.tile(_MEAN, PATCH_SIDE**2))
    )
    tokens = ops.add(arithmetic.multiply(centred, _read_embedding(weights)), positions)
    for index in range(LAYERS):
        tokens = encoder_layer(tokens, *_read_layer(weights, index), arithmetic, key_bias)
    scale, shift = (constant(part[None]) for part in weights.norm("layernorm"))
    normalised: Node = ops.add(ops.multiply(standardise(tokens), scale), shift)
    return ov.Model([normalised], [patches, positions, spare])


@lru_cache(maxsize=16)
def _places(weights: Weights, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    """What is added to each slot, and a mask of the spare ones."""
    first, learnt = np.split(weights["embeddings.position_embeddings"][0], [1])
    side = isqrt(len(learnt))
    down, across = _bicubic(side, rows), _bicubic(side, columns)
    grid = np.einsum("yi,ijc->yjc", down, learnt.reshape(side, side, -1))
    positions = np.zeros((_SLOTS, learnt.shape[1]), np.float32)
    positions[1 : 1 + rows * columns] = np.einsum("xj,yjc->yxc", across, grid).reshape(
        -1, len(first.T)
    )
    # The class token's slot holds a black patch, whose embedding is taken off again.
    embedding = _read_embedding(weights)
    black = embedding.bias - np.einsum("oi,i->o", embedding.weight, np.tile(_MEAN, PATCH_SIDE**2))
    positions[0] = weights["embeddings.cls_token"].ravel() + first - black
    spare = np.arange(_SLOTS) > rows * columns
    return positions, spare.astype(np.uint8).reshape(1, 1, 1, -1)


def _bicubic(old: int, new: int) -> np.ndarray:
    """The matrix (new, old) that resamples as PyTorch does, which the model was trained with."""
    centres = (np.arange(new)[:, None] + 0.5) * old / new - 0.5
    taps = np.floor(centres).astype(int) + np.arange(-1, 3)
    x, a = np.abs(taps - centres), -0.75
    shares = np.where(x <= 1, ((a + 2) * x - a - 3) * x**2 + 1, (((x - 5) * x + 8) * x - 4) * a)
    matrix = np.zeros((new, old), np.float32)
    np.add.at(matrix, (np.arange(new)[:, None], taps.clip(0, old - 1)), shares)
    return matrix


def _read_embedding(weights: Weights) -> Linear:
    convolution = Linear.read(weights, "embeddings.patch_embeddings.projection")
    kernels = convolution.weight.transpose(0, 2, 3, 1) / _DEVIATION.astype(np.float32)
    return Linear(kernels.reshape(len(kernels), -1), convolution.bias)


def _read_layer(weights: Weights, index: int) -> tuple[Attention, FeedForward]:
    layer = f"encoder.layer.{index}"

    def first(name: str, norm: int) -> Linear:
        return Linear.read(weights, f"{layer}.{name}").after(*weights.norm(f"{layer}.norm{norm}"))

    def last(name: str, scale: int) -> Linear:
        linear = Linear.read(weights, f"{layer}.{name}")
        gains = weights[f"{layer}.layer_scale{scale}.lambda1"]
        return Linear(linear.weight * gains[:, None], linear.bias * gains)

    query, key, value = (first(f"attention.attention.{n}", 1) for n in ("query", "key", "value"))
    return (
        Attention(f"{layer}.attention", query, key, value, last("attention.output.dense", 1)),
        FeedForward(
            f"{layer}.mlp", first("mlp.fc1", 2), lambda x: ops.gelu(x, "erf"), last("mlp.fc2", 2)
        ),
    )
