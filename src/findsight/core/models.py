"""A checkpoint that describes a library's subjects in place of the default one."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Calibration:
    """What puts one model's cosines on the scale of strengths."""

    text_cosines: tuple[float, float]  # that have the strengths 0 and 1
    picture_cosines: tuple[float, float]
    mean_text: tuple[float, ...] = field(repr=False)  # of embeddings
    mean_picture: tuple[float, ...] = field(repr=False)


@dataclass(frozen=True)
class OtherModel:
    name: str  # on the Hub, or the folder's
    revision: str  # the Hub's commit, or a fingerprint of the folder's files
    files: tuple[str, ...]
    folder: str | None = None
    calibration: Calibration | None = None  # indexing measures it, before it stores any row

    def __str__(self) -> str:
        return f"{self.name}@{self.revision}"
