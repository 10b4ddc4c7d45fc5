"""The two models of a library. Neither loads before it is used."""

from collections.abc import Callable
from pathlib import Path

from findsight.core.encoding import DINOV2
from findsight.core.models import OtherModel
from findsight.encoders.dinov2 import Dinov2
from findsight.encoders.siglip import Siglip


class Encoders:
    def __init__(
        self, folder: Path | None, notify: Callable[[str], None] = lambda message: None
    ) -> None:
        self.siglip = Siglip(folder, notify=notify)
        self.dinov2 = Dinov2(folder, notify=notify)

    def named(self, model: str | OtherModel | None) -> Siglip | Dinov2:
        """The one that a descriptor's `model` stands for."""
        return self.dinov2 if model == DINOV2 else self.siglip

    def for_text(self, model: str | OtherModel | None) -> Siglip:
        return self.siglip

    def close(self) -> None:
        self.siglip.close()
        self.dinov2.close()
