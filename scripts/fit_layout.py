"""Fit the statistics behind the search by line drawing.

Usage: uv run python scripts/fit_layout.py DATA

DATA holds calibration/ with JPEG photos, and freehand/ and scenes/, each with a pairs.csv
(sketch,photo,split). Only rows marked `fit` are read. Raise `Layout.version` after running this.
"""

import csv
import random
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from sentencepiece import SentencePieceProcessor

from findsight.core.drawing import Drawing
from findsight.descriptors import layout_grid as grid
from findsight.descriptors.layout_grid import CELLS, SIDE, TOKEN_SIDE, WORDS, Floats
from findsight.descriptors.methods.subject import SKETCH_FILE
from findsight.descriptors.sketching import ink_weights, redrawn, shrunk, silhouette
from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip import Siglip
from findsight.encoders.siglip_files import CHECKPOINT, VOCABULARY
from findsight.media.drawings import lines_of

_COMPONENTS = 128, 320  # the leading ones get a second set of bits, which the estimate reads
_WHITENING = 0.5  # full whitening lifts the noise of weak components
_FIGURE_RIDGE = 0.4
_SKETCH_AXES = 64
_WORDS, _WORD_AXES, _WORD_RIDGE = 1200, 384, 0.3
_COMMON_PIECES = 40_000


class Photos(NamedTuple):
    cells: Floats  # (count, SIDE, SIDE, channels)
    embeddings: Floats


class Sketches(NamedTuple):
    tokens: Floats  # (count, TOKEN_SIDE, TOKEN_SIDE, channels)
    embeddings: Floats
    weights: Floats  # (count, TOKEN_SIDE, TOKEN_SIDE, 1)
    silhouettes: Floats  # (count, SIDE, SIDE)


def main(data: Path) -> None:
    encoder = Siglip()
    freehand, scenes = (fit_pairs(data / name) for name in ("freehand", "scenes"))
    photos = encode_photos(encoder, sorted((data / "calibration").rglob("*.jpg")))
    sketches = encode_sketches(encoder, [*freehand, *scenes])
    drawn_photos = sorted(set(freehand.values()))
    drawn = encode_photos(encoder, drawn_photos).cells
    # Only freehand sketches leave out the background, and are as varied as real queries.
    sources = np.array([drawn_photos.index(photo) for photo in freehand.values()])
    figures = [
        sketches.silhouettes[: len(freehand)][sources == n].mean(0) for n in range(len(drawn))
    ]

    photo_mean = photos.cells.mean(axis=0)
    projection = fit_projection(photos.cells - photo_mean)
    values = np.array([grid.projected(tokens, projection) for tokens in sketches.tokens])
    sketch_mean = inked_mean(values, sketches.weights[:, None])
    axes, covariance = fit_variation(
        (values - sketch_mean)[: len(freehand)], sketches.weights[: len(freehand)]
    )
    spreads = [
        grid.spread_of(grid.contrasts(grid.projected(cells, projection)), axes, covariance)
        for cells in photos.cells - photo_mean
    ]
    fitted = grid.Statistics(
        projection,
        grid.projected(photo_mean, projection),
        sketch_mean,
        *fit_figure(drawn, np.array(figures), photo_mean),
        axes,
        covariance,
        np.mean(spreads, dtype=np.float32),
    )
    save(grid.STATISTICS_FILE, **fitted._asdict())
    save(
        SKETCH_FILE,
        sketch_mean=sketches.embeddings.mean(axis=0),
        photo_mean=photos.embeddings.mean(axis=0),
        word_axes=fit_word_axes(encoder),
    )


def fit_pairs(folder: Path) -> dict[Path, Path]:
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "fit"]
    return {folder / row["sketch"]: folder / row["photo"] for row in rows}


def encode_photos(encoder: Siglip, paths: list[Path]) -> Photos:
    encodings = encoder.encode_pictures(Image.open(path).convert("RGB") for path in paths)
    parts = [(grid.pooled(grid.tokens_of(e), SIDE), e.embedding) for e in encodings]
    return Photos(*map(np.array, zip(*parts, strict=True)))


def encode_sketches(encoder: Siglip, paths: list[Path]) -> Sketches:
    canvases = map(lines_of, paths)
    sketches = [redrawn(Drawing(pixels, np.ones(pixels.shape[:2], bool))) for pixels in canvases]
    encodings = encoder.encode_pictures(image for image, _ in sketches)
    parts = [
        (
            grid.tokens_of(encoding),
            encoding.embedding,
            ink_weights(ink, TOKEN_SIDE)[..., None],
            shrunk(silhouette(ink), SIDE),
        )
        for encoding, (_, ink) in zip(encodings, sketches, strict=True)
    ]
    return Sketches(*map(np.array, zip(*parts, strict=True)))


def principal_axes(samples: Floats) -> tuple[Floats, Floats]:
    """Of centred samples (…, depth): the variances, largest first, and the axes as columns."""
    flat = samples.reshape(-1, samples.shape[-1])
    variances, axes = np.linalg.eigh(flat.T @ flat / len(flat))
    return variances[::-1].clip(0), axes[:, ::-1]


def fit_projection(cells: Floats) -> Floats:
    variances, axes = principal_axes(grid.contrasts(cells))
    chance = np.random.default_rng(0)
    parts = [
        axes[:, :n] / variances[:n] ** (_WHITENING / 2) @ np.linalg.qr(chance.normal(size=(n, n))).Q
        for n in _COMPONENTS
    ]
    return grid.in_blocks(np.concatenate(parts, axis=1).astype(np.float32))


def inked_mean(values: Floats, weights: Floats) -> Floats:
    """The mean of each place, moved so that the patches with ink are centred."""
    mean = values.mean(axis=0)
    return mean + ((values - mean) * weights).sum((0, 2, 3))[:, None, None] / weights.sum()


def fit_variation(values: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """How the weighted bits of sketches vary: the main axes, and the covariance of the cells."""
    shares = np.sqrt(grid.pooled(weights, SIDE))
    shares /= shares.sum(axis=(1, 2), keepdims=True)
    bits = np.sign(grid.pooled(values * weights[:, None], SIDE)) * shares[:, None]
    bits = np.moveaxis(bits - bits.mean(axis=0), 1, 3).reshape(len(bits), CELLS, -1)
    variances, axes = principal_axes(bits)
    along = bits @ axes[:, :_SKETCH_AXES]
    scaled = (axes * np.sqrt(variances / variances.sum()))[:, :_SKETCH_AXES]
    return scaled.reshape(WORDS, 64, -1), (along @ along.swapaxes(1, 2)).mean(axis=0)


def fit_figure(cells: Floats, figures: Floats, photo_mean: Floats) -> tuple[Floats, Floats]:
    """Ridge regression from a photo's cells to how much of each its sketches enclose."""
    centre = photo_mean + (cells - photo_mean).mean(axis=(0, 1, 2))
    samples = (cells - centre).reshape(-1, cells.shape[-1])
    gram = samples.T @ samples
    gram += _FIGURE_RIDGE * gram.diagonal().mean() * np.eye(len(gram))
    weights = np.linalg.solve(gram, samples.T @ (figures - figures.mean(axis=0)).ravel())
    return weights, figures.mean(axis=0) - centre @ weights


def fit_word_axes(encoder: Siglip) -> Floats:
    """The directions in which the embeddings of words differ, shortened where they barely do."""
    pieces = SentencePieceProcessor(str(locate(CHECKPOINT, None, print) / VOCABULARY.name))
    starts = [p[1:] for p in map(pieces.id_to_piece, range(_COMMON_PIECES)) if p[0] == "▁"]
    words = [w for w in starts if w.isalpha() and w.isascii() and w.islower() and len(w) > 2]
    chosen = random.Random(0).sample(words, _WORDS)
    texts = np.array([encoder.encode_text(f"a photo of a {word}") for word in chosen])
    variances, axes = principal_axes(texts - texts.mean(axis=0))
    kept = variances / (variances + _WORD_RIDGE * variances.mean())
    return (axes * np.sqrt(kept)).T[:_WORD_AXES]


def save(path: Path, **arrays: Floats) -> None:
    np.savez(path, **{name: np.asarray(array, np.float16) for name, array in arrays.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
