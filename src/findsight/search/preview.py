"""An example from outside the library, in the small form that uploads and saved searches keep."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from findsight.core.excerpt import Excerpt


@dataclass(frozen=True)
class Preview:
    """A picture reduced exactly as an indexed file is, so that a picture matches itself."""

    jpeg: bytes
    date: str | None = None  # these two are known only after `of_file`
    camera: str | None = None

    @classmethod
    def of(cls, source: Any) -> Preview:
        from findsight.media.previews import sized_preview_of

        return source if isinstance(source, Preview) else cls(sized_preview_of(source))

    @classmethod
    def of_file(cls, file: bytes | Path) -> Preview:
        """With the time and the camera of a still picture, which geotagging goes by."""
        from findsight.media.previews import recording_kind, with_its_size
        from findsight.media.reading import read_first

        if recording_kind(file):
            return cls.of(file)
        picture, fields = read_first(file, "" if isinstance(file, bytes) else file.name)
        date, camera = (next(map(str, fields.get(name, [])), None) for name in ("date", "camera"))
        return cls(with_its_size(picture), date, camera)

    @property
    def excerpt(self) -> Excerpt | None:
        """The sound and frames that come with the preview of a recording."""
        if self.jpeg.endswith(b"\xff\xd9"):  # nothing follows the picture
            return None
        from findsight.media.video.excerpts import attached_to

        return attached_to(self.jpeg)

    @property
    def recording_kind(self) -> str | None:
        excerpt = self.excerpt
        return None if excerpt is None else "video" if len(excerpt.frames) else "audio"
