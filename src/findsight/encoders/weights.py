"""The tensors of a float32 safetensors file, mapped one at a time."""

import json
from pathlib import Path

import numpy as np

_LENGTH_BYTES = 8


class Weights:
    """Read-only tensors by name.

    Each tensor has a mapping of its own, so its pages leave memory when the array is dropped.
    The `safetensors` package would copy each one and keep the whole file mapped.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header_length = int.from_bytes(file.read(_LENGTH_BYTES), "little")
            self._header = json.loads(file.read(header_length))
        self._data_start = _LENGTH_BYTES + header_length

    def __contains__(self, name: str) -> bool:
        return name in self._header

    def __getitem__(self, name: str) -> np.ndarray:
        entry = self._header[name]
        offset = self._data_start + entry["data_offsets"][0]
        return np.asarray(np.memmap(self._path, "<f4", "r", offset, tuple(entry["shape"])))

    def norm(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The gain and the bias of a layer normalisation."""
        return self[f"{name}.weight"], self[f"{name}.bias"]
