"""The interface of an annotator, and what it is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from findsight.core.annotations import Annotation
from findsight.core.boxes import Size
from findsight.core.errors import ModelError

if TYPE_CHECKING:
    from PIL import Image

Stretch = tuple[float, list[Annotation]]
"""The second up to which a recording is done, and what was found since the last stretch."""


@dataclass(frozen=True)
class Still:
    """A picture, a page, or the keyframe of a shot."""

    path: Path
    format: str
    size: Size
    page: int  # counted from 0
    moment: float | None

    def image(self, longest: int) -> "Image.Image":
        """From the original, since previews are too small for print and for faces in a crowd."""
        from findsight.media.pictures import Fit
        from findsight.media.reading import decode_page

        if self.moment is None:
            return decode_page(self.path, self.path.name, self.page, Fit.within(longest)).pixels
        from findsight.media.video.sampling import picture_at

        return picture_at(self.path, self.moment, Fit.within(longest)).pixels


@dataclass(frozen=True)
class Reel:
    """A video or a sound file."""

    path: Path
    seconds: float
    keyframes: list[float]  # their moments, rising
    start: float  # where an earlier run stopped


class Annotator:
    """A subclass names the kinds of node that it takes, and has the methods for those.

    Storage, sharing, resuming, fields, search and the switches then follow. Models load on first
    use, and the module imports nothing heavy, since each run asks every annotator what it takes.
    """

    name: ClassVar[str]
    label: ClassVar[str]
    activity: ClassVar[str]  # for progress, before a file's name
    field: ClassVar[str]  # gets the text of the annotations, or their count if it is a number
    version: ClassVar[int] = 1  # raise it to have every library annotated again
    stills: ClassVar[tuple[str, ...]] = ()  # of "picture", "page" and "shot"
    reels: ClassVar[tuple[str, ...]] = ()  # of "video" and "audio"
    format: ClassVar[str | None] = None  # if it takes only one
    is_optional: ClassVar[bool] = True
    package: ClassVar[str | None] = None  # from the extra that has the annotator's name

    def __init__(self, models: Path | None, notify: Callable[[str], None]) -> None:
        self._models = models
        self._notify = notify

    @classmethod
    def lack(cls) -> str | None:
        """What must be installed first."""
        if cls.package is None or find_spec(cls.package):
            return None
        return f"{cls.name} needs an extra; in Findsight's folder: pip install '.[{cls.name}]'"

    def of_still(self, still: Still) -> list[Annotation]:
        raise NotImplementedError

    def of_reel(self, reel: Reel) -> Iterator[Stretch]:
        raise NotImplementedError

    def of_sidecars(self, paths: list[Path]) -> list[Annotation] | None:
        """What belongs to one file alone, not to its copies. None if it reads no sidecars."""
        return None

    def _package_folder(self) -> Path:
        spec = find_spec(self.package or "")
        if not (spec and spec.origin):
            raise ModelError(self.lack())
        return Path(spec.origin).parent
