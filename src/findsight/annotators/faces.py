"""How many faces a picture shows, and where. Nobody is identified."""

from functools import cached_property
from typing import Any

from findsight.annotators.base import Annotator, Still
from findsight.core.annotations import Annotation
from findsight.core.boxes import Box

_LONGEST = 640  # pixels; the cascade's window has 24
_ZOOM_STEP = 1.15
_AGREEING_WINDOWS = 10  # with the usual 4, one photo of things in six has a face


class Faces(Annotator):
    name = field = "faces"
    label = "Count faces"
    activity = "Counting faces in"
    stills = ("picture", "page", "shot")
    package = "skimage"

    def of_still(self, still: Still) -> list[Annotation]:
        import numpy as np

        image = still.image(_LONGEST).convert("L")
        windows = self._cascade.detect_multi_scale(
            np.asarray(image),
            scale_factor=_ZOOM_STEP,
            step_ratio=1,
            min_size=(self._cascade.window_height, self._cascade.window_width),
            max_size=(min(image.size),) * 2,
            min_neighbor_number=_AGREEING_WINDOWS,
        )
        zoom = np.divide(still.size, image.size)
        corners = ([(w["c"], w["r"]), (w["c"] + w["width"], w["r"] + w["height"])] for w in windows)
        boxes = sorted(Box.around(zoom * pair).clipped(still.size) for pair in corners)
        return [Annotation(boxes=(box,)) for box in boxes]

    @cached_property
    def _cascade(self) -> Any:
        file = self._package_folder() / "data" / "lbpcascade_frontalface_opencv.xml"
        from skimage.feature import Cascade

        return Cascade(str(file))
