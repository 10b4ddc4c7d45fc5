"""Previews of query pictures, made the same way as those of indexed files."""

import os
import re
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from findsight.core.errors import InputError, NotFoundError, UnreadableError
from findsight.media.depth import image_from
from findsight.media.faults import decoding
from findsight.media.formats import HEAD_BYTES, sniff
from findsight.media.isolation.calling import isolated
from findsight.media.limits import check_size
from findsight.media.pictures import PREVIEW, Fit, Picture, finish
from findsight.media.reading import decode_page


def preview_of(source: str | Path | bytes | NDArray[Any] | Image.Image) -> bytes:
    """The preview of a picture or first page. For a file, the very bytes that `read` gives."""
    return picture_of(source, PREVIEW).jpeg()


def sized_preview_of(source: str | Path | bytes | NDArray[Any] | Image.Image) -> bytes:
    """The same pixels, with the original's size in a comment, since boxes refer to that."""
    if recording_kind(source):
        from findsight.media.video.excerpts import example_of

        return example_of(source if isinstance(source, bytes) else Path(str(source)).expanduser())
    return with_its_size(picture_of(source, PREVIEW))


def with_its_size(picture: Picture) -> bytes:
    return picture.jpeg(comment="{} x {}".format(*picture.size))


def without_its_size(preview: bytes) -> bytes:
    """The reverse of `with_its_size`, which leaves the bytes that indexing stores."""
    return re.sub(rb"(?s)\xff\xfe\0.\d+ x \d+", b"", preview, count=1)


def recording_kind(source: object) -> str | None:
    """For a path or bytes that hold a recording, whether it is a "video" or "audio" file."""
    kind = None
    if isinstance(source, bytes):
        kind = sniff(source[:HEAD_BYTES], "bare.mp3")
    elif isinstance(source, str | os.PathLike) and os.path.isfile(
        path := os.path.expanduser(source)
    ):
        with suppress(OSError), open(path, "rb") as file:
            kind = sniff(file.read(HEAD_BYTES), path)
    return kind if kind in ("video", "audio") else None


def open_sized_preview(preview: bytes) -> Picture:
    pixels = open_preview(preview)
    noted = re.fullmatch(rb"([1-9]\d*) x ([1-9]\d*)", pixels.info.get("comment", b""))
    return Picture(pixels, (int(noted[1]), int(noted[2])) if noted else pixels.size)


def picture_of(source: str | Path | bytes | NDArray[Any] | Image.Image, fit: Fit) -> Picture:
    """The pixels of a picture or first page."""
    if isinstance(source, str | os.PathLike):
        return _from_path(Path(os.path.expanduser(source)), fit)
    if isinstance(source, bytes | bytearray | memoryview):
        return decode_page(bytes(source), "", 0, fit)
    if isinstance(source, np.ndarray):
        return _from_array(source, fit)
    if isinstance(source, Image.Image):
        return _from_image(source, fit)
    raise InputError(
        f"a picture is a path, bytes, an array or a PIL image, not {type(source).__name__}"
    )


def open_preview(preview: bytes) -> Image.Image:
    """A preview's pixels, in mode RGB."""
    with decoding("preview"):
        image = Image.open(BytesIO(preview), formats=["JPEG"])
        image.load()
    return image if image.mode == "RGB" else image.convert("RGB")


@isolated
def require_preview(jpeg: bytes) -> None:
    """For bytes from outside, which `open_preview` would decode at any size, in this process."""
    with decoding("preview"), Image.open(BytesIO(jpeg), formats=["JPEG"]) as image:
        longest = max(image.size)
    if longest > PREVIEW.longest:
        raise InputError("this picture is too large for a preview; upload it instead")
    open_preview(jpeg)


def _from_path(path: Path, fit: Fit) -> Picture:
    shown = repr(str(path))
    try:
        if not path.exists():
            raise NotFoundError(f"no such file: {shown}")
        if not path.is_file():
            raise UnreadableError("not a file")
        return decode_page(path, path.name, 0, fit)
    except InputError as error:
        raise type(error)(f"{shown}: {error}") from error
    except OSError as error:
        raise UnreadableError(f"{shown}: {error.strerror}") from error


def _from_array(samples: NDArray[Any], fit: Fit) -> Picture:
    if not (samples.ndim == 2 or (samples.ndim == 3 and 1 <= samples.shape[2] <= 4)):
        raise InputError(f"a picture's array is H × W, H × W × 3 or H × W × 4, not {samples.shape}")
    if samples.dtype.kind not in "buif":
        raise InputError(f"a picture's array holds real numbers, not {samples.dtype}")
    check_size((samples.shape[1], samples.shape[0]))
    with decoding("array"):
        return finish(image_from(samples), fit)


def _from_image(image: Image.Image, fit: Fit) -> Picture:
    check_size(image.size)
    with decoding("PIL image"):
        image.load()  # Pillow turns a TIFF upright as it loads, and drops the tag
        orientation = image.getexif().get(ExifTags.Base.Orientation)
        return finish(
            image,
            fit,
            orientation=orientation if isinstance(orientation, int) else 1,
            profile=image.info.get("icc_profile"),
        )
