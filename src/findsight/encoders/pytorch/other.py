"""Any SigLIP or CLIP checkpoint, with the preprocessing and the tokenizer that come with it."""

import threading
from pathlib import Path
from typing import Any

import numpy as np
import transformers
from PIL import Image

from findsight.encoders.other_files import family_of
from findsight.encoders.pytorch.batches import Batches, Inputs, running, unit_vectors
from findsight.encoders.pytorch.loading import LOCAL, load_tower, loading
from findsight.encoders.tokenizer import cleaned

_MOST_ASPECT = 8  # CLIP scales the short side before it crops, which would blow a sliver up


def other_pictures(folder: Path, device: str) -> Batches:
    family = family_of(folder)
    with loading(folder):
        kind = getattr(transformers, f"{family}ImageProcessorPil")  # which needs no torchvision
        processor = kind.from_pretrained(folder, **LOCAL)
    tower = _tower(folder, "Vision", device)

    def prepare(picture: Image.Image) -> Inputs:
        longest = _MOST_ASPECT * min(picture.size)
        picture = picture.resize((min(picture.width, longest), min(picture.height, longest)))
        with running(device):
            inputs = processor(picture, return_tensors="np", input_data_format="channels_first")
        return {name: batch[0] for name, batch in inputs.items()}

    def forward(**inputs: Any) -> tuple[Any, dict[int, Any]]:
        output = tower(**inputs)
        return output.image_embeds if family == "CLIP" else output.pooler_output, {}

    return Batches(prepare, forward, device)


class OtherText:
    def __init__(self, folder: Path, device: str) -> None:
        self._is_clip = family_of(folder) == "CLIP"
        with loading(folder):
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **LOCAL)
        self._tower, self._device = _tower(folder, "Text", device), device
        self._turn = threading.Lock()  # a tokenizer keeps the settings of its last call

    def encode(self, text: str) -> np.ndarray:
        with self._turn, running(self._device):
            # SigLIP reads its last token, so it needs the padding of its training, unmasked.
            ids = self._tokenizer(
                cleaned(text),
                padding=False if self._is_clip else "max_length",
                padding_side="right",
                truncation=True,
                max_length=self._tower.config.max_position_embeddings,
                return_tensors="pt",
            )["input_ids"]
            output = self._tower(ids.to(self._device))
            embeddings = output.text_embeds if self._is_clip else output.pooler_output
            return unit_vectors(embeddings).ravel()

    def is_word(self, word: str) -> bool:
        with self._turn:
            return word != "" and len(self._tokenizer.tokenize(cleaned(f" {word}"))) == 1


def _tower(folder: Path, side: str, device: str) -> Any:
    """`side` is "Vision" or "Text"."""
    family = family_of(folder)
    with loading(folder):
        config = getattr(transformers, f"{family}Config").from_json_file(folder / "config.json")
    settings = getattr(config, f"{side.lower()}_config").to_dict()
    if family == "CLIP":  # its towers' own values for this are often left at the default
        settings["projection_dim"] = config.projection_dim
        return load_tower(f"CLIP{side}ModelWithProjection", settings, folder, device)
    return load_tower(f"{family}{side}Model", settings, folder, device)
