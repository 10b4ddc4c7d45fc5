"""SigLIP 2 (Tschannen et al. 2025), which maps pictures and text into one space.

Importing this module and making a `Siglip` load nothing. Each part loads on its first use.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sized
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from findsight.encoders.checkpoint import locate, may_download
from findsight.encoders.lazy import Lazy
from findsight.encoders.precision import Precision, checked
from findsight.encoders.siglip_files import CHECKPOINT, VOCABULARY, WEIGHTS

if TYPE_CHECKING:
    import numpy as np
    from PIL import Image

    from findsight.core.encoding import Encoding
    from findsight.encoders.siglip_towers import PictureTower, TextTower
    from findsight.encoders.tokenizer import Tokenizer

MODEL_ID = CHECKPOINT.id
DIMENSIONS = 768
# The keys of `Encoding.layers`. Any layer up to `siglip_graphs.MERGE_LAYER` will do.
EXPOSED_LAYERS = (6, 7, 8, 9)


def holds_model(folder: Path) -> bool:
    return not any(file.problem(folder) for file in CHECKPOINT.files)


class Siglip:
    """The picture and text encoder. Every method may be called from several threads.

    `folder` holds the checkpoint's files; without it they come from the Hugging Face Hub, once.
    `notify` gets a line before each slow first-time step. `precision` overrides the first-run
    check, and "float32" is the published model exactly. A missing model raises `ModelError`.
    """

    def __init__(
        self,
        folder: Path | None = None,
        *,
        notify: Callable[[str], None] = lambda message: None,
        precision: Precision | None = None,
    ) -> None:
        self._notify = notify
        self._forced_precision = checked(precision)
        self._folder = Lazy(lambda: locate(CHECKPOINT, folder, notify))
        self._may_download = partial(may_download, CHECKPOINT, folder)
        self._tokenizer = Lazy(self._load_tokenizer)
        self._text = Lazy(self._load_text_tower)
        self._pictures = Lazy(self._load_picture_tower)

    @property
    def precision(self) -> Precision:
        """The arithmetic that pictures are encoded in. Asking may run the first-run check."""
        return self._pictures.get().precision

    def encode_text(self, text: str) -> np.ndarray:
        """A unit vector of shape (768,). Case is ignored, and so is text past 63 tokens."""
        return self._text.get().encode(self._tokenizer.get().encode(text))

    def is_word(self, word: str) -> bool:
        """Whether the model's vocabulary holds `word` whole."""
        return self._tokenizer.get().is_word(word)

    def prepare_text(self) -> None:
        """Compile the text tower into the cache, if it is not there, without keeping it loaded."""
        self._text.get().prepare()

    def load_text_ahead(self) -> None:
        """Have another thread load the text tower. A download waits for the first use."""
        if not self._may_download():
            self._text.get().load_ahead()
            self._tokenizer.get()

    def load_ahead(self) -> None:
        """The same for encoding a picture on its own."""
        if not self._may_download():
            self._pictures.get().load_ahead()

    def encode_pictures(self, pictures: Iterable[Image.Image]) -> Generator[Encoding, None, None]:
        """Encode RGB pictures of any size, in order, reading about two ahead for each core.

        A collection of one picture, such as a query, is spread over all cores instead.
        """
        alone = isinstance(pictures, Sized) and len(pictures) == 1
        remaining = iter(pictures)
        if (first := next(remaining, None)) is not None:
            yield from self._pictures.get().encode(chain([first], remaining), alone=alone)

    def close(self) -> None:
        """Free the models' memory. Work under way finishes, and later use loads them again."""
        for part in (self._tokenizer, self._text, self._pictures):
            part.forget()

    def _load_tokenizer(self) -> Tokenizer:
        from findsight.encoders.tokenizer import Tokenizer

        return Tokenizer(self._folder.get() / VOCABULARY.name)

    def _load_text_tower(self) -> TextTower:
        path = self._folder.get() / WEIGHTS.name
        from findsight.encoders.siglip_towers import TextTower

        return TextTower(path, self._forced_precision, self._notify)

    def _load_picture_tower(self) -> PictureTower:
        path = self._folder.get() / WEIGHTS.name
        from findsight.encoders.siglip_towers import PictureTower

        return PictureTower(path, EXPOSED_LAYERS, self._forced_precision, self._notify)
