"""A model on PyTorch, behind the methods of `Siglip`. Each tower loads on its first use."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from findsight.core.encoding import DINOV2
from findsight.core.errors import ModelError, first_line
from findsight.encoders.checkpoint import hub_client
from findsight.encoders.lazy import Lazy
from findsight.encoders.pytorch.devices import require_extra

if TYPE_CHECKING:
    import numpy as np
    from PIL import Image

    from findsight.core.encoding import Encoding
    from findsight.core.models import OtherModel
    from findsight.encoders.pytorch.batches import Batches
    from findsight.encoders.pytorch.other import OtherText
    from findsight.encoders.pytorch.pinned import SiglipText


class TorchEncoder:
    """`model` is as a descriptor names it, and `locate` gives the folder of its files."""

    def __init__(
        self, model: str | OtherModel | None, locate: Callable[[], Path], device: str
    ) -> None:
        self._model, self._locate, self._device = model, locate, device
        self._pictures, self._text = Lazy(self._load_pictures), Lazy(self._load_text)

    @property
    def precision(self) -> str:
        return "float16" if self._pictures.get().is_half else "float32"

    def encode_pictures(self, pictures: Iterable[Image.Image]) -> Generator[Encoding, None, None]:
        remaining = iter(pictures)
        if (first := next(remaining, None)) is not None:
            yield from self._pictures.get().encode(chain([first], remaining))

    def encode_text(self, text: str) -> np.ndarray:
        return self._text.get().encode(text)

    def is_word(self, word: str) -> bool:
        return self._text.get().is_word(word)

    def prepare_text(self) -> None:
        """There is nothing to compile."""

    def load_ahead(self) -> None:
        """PyTorch holds the interpreter while it loads, so another thread would gain nothing."""

    load_text_ahead = load_ahead

    def close(self) -> None:
        self._pictures.forget()
        self._text.forget()

    def _load_pictures(self) -> Batches:
        folder = self._prepare()
        from findsight.encoders.pytorch import other, pinned

        if self._model == DINOV2:
            return pinned.dinov2_pictures(folder, self._device)
        load = other.other_pictures if self._model else pinned.siglip_pictures
        return load(folder, self._device)

    def _load_text(self) -> SiglipText | OtherText:
        folder = self._prepare()
        from findsight.encoders.pytorch import other, pinned

        return (other.OtherText if self._model else pinned.SiglipText)(folder, self._device)

    def _prepare(self) -> Path:
        require_extra(f"the model {self._model}")
        hub_client()  # before transformers imports it, so that its telemetry is off
        try:
            import findsight.encoders.pytorch.loading  # noqa: F401
        except (ImportError, OSError) as error:
            raise ModelError(f"PyTorch is installed, but fails: {first_line(error)}") from error
        return self._locate()
