"""A figure as the bytes of a file."""

import warnings
from io import BytesIO
from typing import Any

from matplotlib.figure import Figure


def rendered(figure: Figure, format: str, **options: Any) -> bytes:
    """People's labels may be in scripts that the font lacks, which is no reason to warn."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(file := BytesIO(), format=format, **options)
    return file.getvalue()
