"""How many faces a picture shows, and where. Nobody is identified."""

from functools import cached_property
from typing import TYPE_CHECKING

from findsight.annotators.base import Annotator, Still
from findsight.core.annotations import Annotation

if TYPE_CHECKING:
    from findsight.encoders.faces import FaceFinder

_LONGEST = 1024  # pixels, so a face of a fiftieth of the picture counts


class Faces(Annotator):
    name = field = "faces"
    label = "Count faces"
    activity = "Counting faces in"
    stills = ("picture", "page", "shot")
    package = "mtcnn"

    def of_still(self, still: Still) -> list[Annotation]:
        boxes = self._finder.find(still.image(_LONGEST), still.size)
        return [Annotation(boxes=(box,)) for box in boxes]

    @cached_property
    def _finder(self) -> "FaceFinder":
        folder = self._package_folder() / "assets" / "weights"
        from findsight.encoders.faces import FaceFinder

        return FaceFinder(folder)
