"""`subject`, in a library that has chosen another model."""

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from findsight.core.models import OtherModel
from findsight.descriptors.methods.subject import Subject


class OtherSubject(Subject):
    # What lets `subject` answer sketches was fitted for the default model, so `layout` does alone.
    answers: ClassVar = {"text": 1, "example": 1}

    def __init__(self, model: OtherModel) -> None:
        assert model.calibration is not None
        self.model, self._calibration = model, model.calibration
        self.shape = (len(model.calibration.mean_picture),)
        self.text_cosines = model.calibration.text_cosines
        self.picture_cosines = model.calibration.picture_cosines
        mean_text = np.array(model.calibration.mean_text, np.float32)
        self._axis: NDArray[np.float32] = mean_text / np.linalg.norm(mean_text)

    def axis(self) -> NDArray[np.float32]:
        return self._axis

    def mean_photo(self) -> NDArray[np.float32]:
        return np.array(self._calibration.mean_picture, np.float32)
