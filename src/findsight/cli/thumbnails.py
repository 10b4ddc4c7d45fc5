"""Pictures among the lines of a terminal, where it can show them."""

import os
import sys
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO

_ITERM_ROWS = 6
_KITTY_PIXELS = 480, 160
_KITTY_CHUNK = 4096  # the most Base64 that one escape sequence may carry


def terminal_drawer() -> Callable[[bytes], str] | None:
    """What turns a JPEG into the escape sequence that shows it. None where nothing can."""
    term, program = os.environ.get("TERM", ""), os.environ.get("TERM_PROGRAM")
    # A multiplexer inherits the variables of its terminal, but drops the pictures.
    if not sys.stdout.isatty() or term.startswith(("tmux", "screen")) or "TMUX" in os.environ:
        return None
    if term in ("xterm-kitty", "xterm-ghostty"):
        return _for_kitty
    if program in ("iTerm.app", "WezTerm", "mintty") or os.environ.get("LC_TERMINAL") == "iTerm2":
        return _for_iterm
    return None


def _for_iterm(jpeg: bytes) -> str:
    keys = f"inline=1;size={len(jpeg)};height={_ITERM_ROWS}"
    return f"\x1b]1337;File={keys}:{b64encode(jpeg).decode()}\a"


def _for_kitty(jpeg: bytes) -> str:
    from PIL import Image

    # Asked for a number of rows, older versions of kitty keep the width and squash the picture.
    picture = Image.open(BytesIO(jpeg))
    picture.thumbnail(_KITTY_PIXELS)
    picture.save(png := BytesIO(), "PNG", compress_level=1)
    encoded = b64encode(png.getvalue()).decode()
    sequences = []
    for start in range(0, len(encoded), _KITTY_CHUNK):
        keys = "" if start else "a=T,f=100,q=2,"
        end = start + _KITTY_CHUNK
        sequences.append(f"\x1b_G{keys}m={int(end < len(encoded))};{encoded[start:end]}\x1b\\")
    return "".join(sequences)
