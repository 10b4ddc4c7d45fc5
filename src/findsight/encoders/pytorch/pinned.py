"""SigLIP 2 and DINOv2 with the inputs and outputs of our own graphs, so that rows can be mixed."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from findsight.core.encoding import grid_for
from findsight.encoders.dinov2 import OUTPUT_LAYER
from findsight.encoders.pytorch.batches import Batches, Inputs, running, unit_vectors
from findsight.encoders.pytorch.loading import load_tower
from findsight.encoders.siglip import EXPOSED_LAYERS
from findsight.encoders.siglip_files import VOCABULARY
from findsight.encoders.tokenizer import Tokenizer

# Where they depart from the defaults of transformers. A copy of a model needs no config.json.
_SIGLIP_TEXT = {"vocab_size": 256_000}
_DINOV2 = {"hidden_size": 384, "num_attention_heads": 6, "image_size": 518, "patch_size": 14}

_IMAGENET_MEAN, _IMAGENET_DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def siglip_pictures(folder: Path, device: str) -> Batches:
    tower = load_tower("SiglipVisionModel", {}, folder, device)
    size, side = tower.config.image_size, tower.config.image_size // tower.config.patch_size

    def prepare(picture: Image.Image) -> Inputs:
        return _normalised(picture.resize((size, size), Image.Resampling.BILINEAR), 0.5, 0.5)

    def forward(pixels: Any) -> tuple[Any, dict[int, Any]]:
        output = tower(pixels, output_hidden_states=True)
        entering = {layer: output.hidden_states[layer].float() for layer in EXPOSED_LAYERS}
        return output.pooler_output, {
            layer: torch.layer_norm(tokens, tokens.shape[-1:], eps=1e-6).unflatten(1, (side, side))
            for layer, tokens in entering.items()
        }

    return Batches(prepare, forward, device)


def dinov2_pictures(folder: Path, device: str) -> Batches:
    tower = load_tower("Dinov2Model", _DINOV2, folder, device)
    side = tower.config.patch_size

    def prepare(picture: Image.Image) -> Inputs:
        rows, columns = grid_for(picture.size)
        resized = picture.resize((columns * side, rows * side), Image.Resampling.BICUBIC)
        return _normalised(resized, _IMAGENET_MEAN, _IMAGENET_DEVIATION)

    def forward(pixels: Any) -> tuple[Any, dict[int, Any]]:
        tokens = tower(pixels).last_hidden_state
        grid = tokens[:, 1:].unflatten(1, [length // side for length in pixels.shape[2:]])
        return tokens[:, 0], {OUTPUT_LAYER: grid}

    return Batches(prepare, forward, device)


class SiglipText:
    def __init__(self, folder: Path, device: str) -> None:
        self._tokenizer = Tokenizer(folder / VOCABULARY.name)
        self._tower = load_tower("SiglipTextModel", _SIGLIP_TEXT, folder, device)
        self._device = device

    def is_word(self, word: str) -> bool:
        return self._tokenizer.is_word(word)

    def encode(self, text: str) -> np.ndarray:
        with running(self._device):
            ids = torch.tensor([self._tokenizer.encode(text)], device=self._device)
            return unit_vectors(self._tower(ids).pooler_output).ravel()


def _normalised(picture: Image.Image, mean: Any, deviation: Any) -> Inputs:
    pixels = (np.asarray(picture, np.float32) / 255 - np.float32(mean)) / np.float32(deviation)
    return {"pixels": pixels.transpose(2, 0, 1)}
