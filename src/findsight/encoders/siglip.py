"""SigLIP 2, which maps pictures and text into one space."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from findsight.core.encoding import Encoding

if TYPE_CHECKING:
    import numpy as np
    from PIL import Image

_REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
MODEL_ID = f"google/siglip2-base-patch16-224@{_REVISION}"
DIMENSIONS = 768
EXPOSED_LAYERS = (6, 9)


class Siglip:
    def __init__(
        self,
        folder: Path | None = None,
        *,
        notify: Callable[[str], None] = lambda message: None,
        precision: str | None = None,
    ) -> None:
        hub = Path.home() / ".cache/huggingface/hub/models--google--siglip2-base-patch16-224"
        self._folder = folder or hub / "snapshots" / _REVISION
        self._lock = threading.Lock()
        self._models: dict[str, Any] = {}

    def _model(self, name: str) -> Any:
        from findsight.encoders import siglip_graphs
        from findsight.encoders.runtime import ov
        from findsight.encoders.tokenizer import Tokenizer
        from findsight.encoders.weights import Weights

        with self._lock:
            if name not in self._models:
                weights = Weights(self._folder / "model.safetensors")
                if name == "tokenizer":
                    self._models[name] = Tokenizer(self._folder / "tokenizer.model")
                elif name == "table":
                    self._models[name] = weights["text_model.embeddings.token_embedding.weight"]
                elif name == "text":
                    self._models[name] = ov.compile_model(siglip_graphs.text_graph(weights), "CPU")
                else:
                    graph = siglip_graphs.picture_graph(weights, EXPOSED_LAYERS)
                    self._models[name] = ov.compile_model(graph, "CPU")
            return self._models[name]

    def encode_text(self, text: str) -> np.ndarray:
        tokens = self._model("table")[self._model("tokenizer").encode(text)]
        vector: np.ndarray = self._model("text").create_infer_request().infer(tokens[None])[0]
        return vector.ravel()

    def is_word(self, word: str) -> bool:
        return bool(self._model("tokenizer").is_word(word))

    def prepare_text(self) -> None:
        pass

    def encode_pictures(self, pictures: Iterable[Image.Image]) -> Iterator[Encoding]:
        import numpy as np
        from PIL import Image

        for picture in pictures:
            pixels = np.array(picture.resize((224, 224), Image.Resampling.BILINEAR))
            request = self._model("pictures").create_infer_request()
            embedding, *grids = request.infer(pixels).to_tuple()
            yield Encoding(embedding.ravel(), dict(zip(EXPOSED_LAYERS, grids, strict=True)))

    def close(self) -> None:
        self._models.clear()
