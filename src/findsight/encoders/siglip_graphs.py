"""SigLIP's two towers as OpenVINO graphs."""

import numpy as np

from findsight.encoders.runtime import Model, Node, ops, ov
from findsight.encoders.weights import Weights


def _linear(x: Node, weight: np.ndarray, bias: np.ndarray) -> Node:
    return ops.add(ops.matmul(x, ops.constant(np.array(weight)), False, True), np.array(bias))


def _dense(w: Weights, x: Node, name: str) -> Node:
    return _linear(x, w[f"{name}.weight"], w[f"{name}.bias"])


def _standardise(x: Node) -> Node:
    return ops.mvn(x, np.array([-1]), True, 1e-6, "inside_sqrt")


def _norm(w: Weights, x: Node, name: str) -> Node:
    scaled = ops.multiply(_standardise(x), np.array(w[f"{name}.weight"]))
    return ops.add(scaled, np.array(w[f"{name}.bias"]))


def _attend(*parts: Node) -> Node:
    order = np.array([0, 2, 1, 3])
    heads = [ops.transpose(ops.reshape(p, [1, -1, 12, 64], False), order) for p in parts]
    mixed = ops.scaled_dot_product_attention(*heads)
    return ops.reshape(ops.transpose(mixed, order), [1, -1, 768], False)


def _mlp(w: Weights, x: Node, name: str) -> Node:
    return _dense(w, ops.gelu(_dense(w, x, f"{name}.fc1"), "tanh"), f"{name}.fc2")


def _layer(w: Weights, x: Node, name: str) -> Node:
    y = _norm(w, x, f"{name}.layer_norm1")
    y = _attend(*(_dense(w, y, f"{name}.self_attn.{part}_proj") for part in "qkv"))
    x = ops.add(x, _dense(w, y, f"{name}.self_attn.out_proj"))
    return ops.add(x, _mlp(w, _norm(w, x, f"{name}.layer_norm2"), f"{name}.mlp"))


def _unit(x: Node) -> Node:
    return ops.normalize_l2(x, np.array([-1]), 1e-12, "add")


def text_graph(w: Weights) -> Model:
    tokens = ops.parameter([1, 64, 768], np.float32)
    x = ops.add(tokens, np.array(w["text_model.embeddings.position_embedding.weight"]))
    for layer in range(12):
        x = _layer(w, x, f"text_model.encoder.layers.{layer}")
    x = _norm(w, ops.gather(x, 63, 1), "text_model.final_layer_norm")
    return ov.Model([_unit(_dense(w, x, "text_model.head"))], [tokens])


def picture_graph(w: Weights, exposed: tuple[int, ...]) -> Model:
    pixels = ops.parameter([224, 224, 3], np.uint8)
    x = ops.reshape(ops.convert(pixels, "f32"), [14, 16, 14, 16, 3], False)
    x = ops.reshape(ops.transpose(x, np.array([0, 2, 4, 1, 3])), [1, 196, 768], False)
    x = ops.subtract(ops.divide(x, np.float32(127.5)), np.float32(1))
    name = "vision_model.embeddings"
    weight = w[f"{name}.patch_embedding.weight"].reshape(768, 768)
    x = _linear(x, weight, w[f"{name}.patch_embedding.bias"])
    x = ops.add(x, np.array(w[f"{name}.position_embedding.weight"]))
    grids = []
    for layer in range(12):
        if layer in exposed:
            grids.append(ops.reshape(_standardise(x), [14, 14, 768], False))
        x = _layer(w, x, f"vision_model.encoder.layers.{layer}")
    x = _norm(w, x, "vision_model.post_layernorm")
    name = "vision_model.head"
    inputs = [ops.constant(np.array(w[f"{name}.probe"])), x, x]
    weights = np.split(w[f"{name}.attention.in_proj_weight"], 3)
    biases = np.split(w[f"{name}.attention.in_proj_bias"], 3)
    x = _attend(*map(_linear, inputs, weights, biases))
    x = _dense(w, x, f"{name}.attention.out_proj")
    x = ops.add(x, _mlp(w, _norm(w, x, f"{name}.layernorm"), f"{name}.mlp"))
    return ov.Model([_unit(x), *grids], [pixels])
