"""As much of PDF (ISO 32000) as a page of pictures and labels needs, written as it is made.

The PDF libraries hold a whole document in memory, and know only the fonts that they are given.
Here JPEGs go in unchanged, and Pango sets each label with the system's fonts, in any script.
"""

import html
import zlib
from collections.abc import Iterator
from io import BytesIO

import numpy as np
import pyvips
from PIL import Image

Box = tuple[float, float, float, float]  # left, top, width and height, in points

_CATALOGUE, _PAGES, _FONT = 1, 2, 3
_DOTS = 600 / 72  # of a label, to a point
_LONGEST_LABEL = 200


class Pdf:
    def __init__(self, width: float, height: float) -> None:
        self._width, self._height = width, height
        self._unsent = [b"%PDF-1.5\n%\xe2\xe3\xcf\xd3\n"]
        self._length = len(self._unsent[0])
        self._offsets = [0, 0, 0]  # of each object
        self._pages: list[int] = []
        self._images: list[int] = []  # these two are of the page in hand
        self._commands: list[str] = []

    def picture(self, jpeg: bytes, box: Box) -> None:
        """As large as fits, at the bottom left of `box`."""
        with Image.open(BytesIO(jpeg)) as image:
            (across, down), colours = image.size, "Gray" if image.mode == "L" else "RGB"
        left, top, width, height = box
        scale = min(width / across, height / down)
        place = left, top + height - down * scale, across * scale, down * scale
        kind = f"/ColorSpace/Device{colours}/BitsPerComponent 8/Filter/DCTDecode"
        self._draw(jpeg, (across, down), kind, place)
        self._commands.append(f"q 0.8 G 0.25 w {self._frame(place)} re S Q")

    def label(self, text: str, box: Box, *, grey: float = 0, right: bool = False) -> None:
        """One line, whose size is the height of `box`, shortened in the middle to its width."""
        left, top, width, size = box
        text = " ".join("".join(c if c.isprintable() or c >= "\xa0" else " " for c in text).split())
        if (ink := _set(text, size * _DOTS, width * _DOTS)) is None:
            return
        across, down = ink.width / _DOTS, ink.height / _DOTS
        place = left + right * (width - across), top + ink.yoffset / _DOTS, across, down
        stencil = zlib.compress(np.packbits(np.atleast_2d(ink.numpy()) < 128, axis=1).tobytes(), 1)
        self._commands.append(f"{grey} g")
        self._draw(stencil, (ink.width, ink.height), "/ImageMask true/Filter/FlateDecode", place)
        # An invisible letter, stretched over the label, lets readers find and copy its whole text.
        x, y = place[0], self._height - top - size
        self._commands.append(
            f"/Span<</ActualText{_string(text)}>>BDC"
            f" BT 3 Tr/F 1 Tf {across / 0.6:.2f} 0 0 {size} {x:.2f} {y:.2f} Tm(x)Tj ET EMC"
        )

    def end_page(self) -> bytes:
        """All of the file that has not been given out before."""
        content = self._add(
            "<</Filter/FlateDecode", zlib.compress("\n".join(self._commands).encode())
        )
        images = "".join(f"/I{number} {number} 0 R" for number in self._images)
        resources = f"<</Font<</F {_FONT} 0 R>>/XObject<<{images}>>>>"
        page = f"<</Type/Page/Parent {_PAGES} 0 R/Contents {content} 0 R/Resources{resources}"
        self._pages.append(self._add(page))
        self._images, self._commands = [], []
        return self._take()

    def end(self, title: str) -> Iterator[bytes]:
        kids = " ".join(f"{page} 0 R" for page in self._pages)
        size = f"/MediaBox[0 0 {self._width} {self._height}]"
        self._add(f"<</Type/Catalog/Pages {_PAGES} 0 R", number=_CATALOGUE)
        self._add(f"<</Type/Pages/Count {len(self._pages)}/Kids[{kids}]{size}", number=_PAGES)
        self._add("<</Type/Font/Subtype/Type1/BaseFont/Courier", number=_FONT)
        info = self._add(f"<</Title{_string(title)}/Producer(Findsight)")
        count = len(self._offsets) + 1
        yield self._take() + f"xref\n0 {count}\n0000000000 65535 f \n".encode()
        yield b"".join(b"%010d 00000 n \n" % offset for offset in self._offsets)
        trailer = f"<</Size {count}/Root {_CATALOGUE} 0 R/Info {info} 0 R>>"
        yield f"trailer\n{trailer}\nstartxref\n{self._length}\n%%EOF\n".encode()

    def _draw(self, data: bytes, size: tuple[int, int], kind: str, box: Box) -> None:
        image = self._add(f"<</Subtype/Image/Width {size[0]}/Height {size[1]}{kind}", data)
        x, y, width, height = self._frame(box).split()
        self._images.append(image)
        self._commands.append(f"q {width} 0 0 {height} {x} {y} cm/I{image} Do Q")

    def _frame(self, box: Box) -> str:
        """PDF measures from the bottom of the page."""
        left, top, width, height = box
        return f"{left:.2f} {self._height - top - height:.2f} {width:.2f} {height:.2f}"

    def _add(self, opening: str, stream: bytes | None = None, *, number: int | None = None) -> int:
        """Write an object, whose dictionary `opening` leaves unclosed, and return its number."""
        if number is None:
            self._offsets.append(0)
            number = len(self._offsets)
        rest = (
            b">>"
            if stream is None
            else b"/Length %d>>stream\n%b\nendstream" % (len(stream), stream)
        )
        self._unsent.append(b"%d 0 obj\n%b%b\nendobj\n" % (number, opening.encode(), rest))
        self._offsets[number - 1] = self._length
        self._length += len(self._unsent[-1])
        return number

    def _take(self) -> bytes:
        unsent, self._unsent = self._unsent, []
        return b"".join(unsent)


def _set(text: str, size: float, width: float) -> pyvips.Image | None:
    """The ink of as much of `text` as fits. None if it has none, as with a zero-width space."""
    shown, kept = text, min(len(text), _LONGEST_LABEL)
    while kept:
        if kept < len(text):
            shown = f"{text[: kept * 2 // 3]}…{text[len(text) - kept // 3 :]}"
        try:
            ink = pyvips.Image.text(html.escape(shown), font=f"sans {size:.0f}px", dpi=72)
        except pyvips.Error:
            break
        if ink.width <= width:
            return ink
        kept = min(kept - 1, int(kept * width / ink.width))
    return None


def _string(text: str) -> str:
    return f"<feff{text.encode('utf-16-be').hex()}>"
