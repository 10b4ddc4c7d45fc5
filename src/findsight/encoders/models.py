"""The models of a library. None loads before it is used."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from findsight.core.encoding import DINOV2
from findsight.core.models import OtherModel
from findsight.encoders import dinov2, siglip_files
from findsight.encoders.checkpoint import locate
from findsight.encoders.dinov2 import Dinov2
from findsight.encoders.other_files import locate_other
from findsight.encoders.pytorch.encoder import TorchEncoder
from findsight.encoders.siglip import Siglip


class Encoders:
    """With a `device`, PyTorch runs them all. Without, it runs only a model that is not ours."""

    def __init__(
        self,
        folder: Path | None,
        notify: Callable[[str], None] = lambda message: None,
        device: str | None = None,
    ) -> None:
        self.siglip: Siglip | TorchEncoder = Siglip(folder, notify=notify)
        self.dinov2: Dinov2 | TorchEncoder = Dinov2(folder, notify=notify)
        if device:
            find = partial(locate, folder=folder, notify=notify)
            self.siglip = TorchEncoder(None, partial(find, siglip_files.CHECKPOINT), device)
            self.dinov2 = TorchEncoder(DINOV2, partial(find, dinov2.CHECKPOINT), device)
        # Only the latest is kept, so that a change of model frees the one before.
        self._other = lru_cache(maxsize=1)(
            lambda model: TorchEncoder(model, partial(locate_other, model, notify), device or "cpu")
        )

    def named(self, model: str | OtherModel | None) -> Siglip | Dinov2 | TorchEncoder:
        """The one that a descriptor's `model` stands for."""
        return self.dinov2 if model == DINOV2 else self.for_text(model)

    def for_text(self, model: str | OtherModel | None) -> Siglip | TorchEncoder:
        if isinstance(model, OtherModel):
            return self._other(replace(model, calibration=None))
        return self.siglip

    def close(self) -> None:
        self.siglip.close()
        self.dinov2.close()
        self._other.cache_clear()
