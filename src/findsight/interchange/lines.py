"""The lines of a drawing or a tracing, as a PNG of black ink on transparency."""

from pathlib import Path
from typing import Any

from PIL import Image

from findsight.core.errors import InputError
from findsight.core.items import Tracing
from findsight.core.paths import PathLike
from findsight.interchange.writing import destination, write_whole
from findsight.media.drawings import lines_of, lines_of_strokes
from findsight.media.pictures import png_of
from findsight.store.folder import Store


def lines_png(drawing: Any) -> bytes:
    if isinstance(drawing, Tracing):
        return png_of(Image.fromarray(lines_of_strokes(drawing.strokes, drawing.canvas)))
    return png_of(Image.fromarray(lines_of(drawing)))


def save_lines(store: Store, to: PathLike, drawing: Any, *, overwrite: bool) -> Path:
    path = destination(store, to, [".png"], overwrite=overwrite)
    if path.suffix.lower() != ".png":
        raise InputError("lines are written as a PNG file; end its name in .png")
    write_whole(path, [lines_png(drawing)])
    return path
