"""DICOM, as a viewer shows it. A series of frames is shown by its middle one."""

from typing import Any

import imagecodecs
import numpy as np
import pydicom
from numpy.typing import NDArray
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.multival import MultiValue
from pydicom.pixels import processing
from pydicom.pixels.utils import pixel_array

from findsight.core.errors import UnreadableError
from findsight.core.fields import Fields
from findsight.media.decoders.base import Decoder, Source
from findsight.media.depth import image_from, real_range, rescale
from findsight.media.limits import reserve
from findsight.media.metadata.values import camera_name, number, tidy
from findsight.media.pictures import Fit, Picture, finish

_PIXEL_KEYWORDS = ("PixelData", "FloatPixelData", "DoubleFloatPixelData")
_DEFER_ABOVE_BYTES = 2**20
_PATIENT_FIELDS = {
    "patient_id": "PatientID",
    "patient_birth_date": "PatientBirthDate",
    "patient_sex": "PatientSex",
    "patient_age": "PatientAge",
    "accession_number": "AccessionNumber",
    "institution": "InstitutionName",
}


class Dicom(Decoder):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._data = pydicom.dcmread(source.file, defer_size=_DEFER_ABOVE_BYTES, force=True)
        if not any(keyword in self._data for keyword in _PIXEL_KEYWORDS):
            kind = getattr(self._data.get("SOPClassUID"), "name", "")
            detail = f" ({kind})" if kind.isprintable() and " " in kind else ""
            raise UnreadableError(f"the DICOM file holds no picture{detail}")
        if "TransferSyntaxUID" not in self._data.file_meta:
            is_implicit, _ = self._data.original_encoding
            syntax = uid.ImplicitVRLittleEndian if is_implicit else uid.ExplicitVRLittleEndian
            self._data.file_meta.TransferSyntaxUID = syntax
        self._frame_count = max(1, int(number(self._data.get("NumberOfFrames")) or 1))
        self._frame = self._frame_count // 2

    def picture(self, page: int, fit: Fit) -> Picture:
        data = self._data
        with reserve((data.Columns, data.Rows), bytes_per_pixel=24):
            samples = self._samples()
            if data.PhotometricInterpretation == "PALETTE COLOR":
                samples = processing.apply_color_lut(samples, data)
            elif samples.ndim == 2:
                samples = self._grey(samples)
            return finish(image_from(samples), fit, profile=data.get("ICCProfile"))

    def fields(self) -> Fields:
        get = self._text
        fields = tidy(
            title=get("SeriesDescription"),
            caption=get("StudyDescription"),
            modality=get("Modality"),
            body_part=get("BodyPartExamined"),
            camera=camera_name(get("Manufacturer"), get("ManufacturerModelName")),
            date=[self._moment(event) for event in ("Acquisition", "Content", "Series", "Study")],
        )
        if self.source.patient_fields:
            fields |= tidy(
                patient_name=" ".join(get("PatientName").split()),
                **{name: get(keyword) for name, keyword in _PATIENT_FIELDS.items()},
            )
        return fields

    def _text(self, keyword: str) -> str:
        return str(self._data.get(keyword) or "").replace("^", " ")  # parts of names

    def _moment(self, event: str) -> str:
        day = self._text(f"{event}Date").replace(".", "")
        time = self._text(f"{event}Time").replace(":", "")
        clock = f"T{time[:2]}:{time[2:4]}:{time[4:6]:0<2}" if len(time) >= 4 else ""
        return f"{day[:4]}-{day[4:6]}-{day[6:]}{clock}"

    def _samples(self) -> NDArray[Any]:
        """The frame's stored values, with colour as RGB."""
        data = self._data
        syntax = data.file_meta.TransferSyntaxUID
        if not syntax.is_compressed or syntax == uid.RLELossless:
            # Given the file, pydicom reads one frame and not all. That needs a regular header.
            is_regular = data.preamble and not syntax.is_deflated
            self.source.file.seek(0)
            return pixel_array(self.source.file if is_regular else data, index=self._frame)
        frame = get_frame(data.PixelData, self._frame, number_of_frames=self._frame_count)
        samples = _decompress(frame, syntax, data.PhotometricInterpretation)
        if samples.ndim == 2 and data.PixelRepresentation:  # the codecs may not know of the sign
            unused_bits = 32 - data.BitsStored
            return np.asarray(samples.astype(np.int32) << unused_bits >> unused_bits)
        return samples

    def _grey(self, stored: NDArray[Any]) -> NDArray[np.uint8]:
        data = self._data
        if data.get("ModalityLUTSequence"):
            values = processing.apply_modality_lut(stored, data)
        else:
            slope = self._setting("RescaleSlope", "PixelValueTransformationSequence") or 1
            offset = self._setting("RescaleIntercept", "PixelValueTransformationSequence") or 0
            values = stored.astype(np.float32) * slope + offset
        centre = self._setting("WindowCenter", "FrameVOILUTSequence")
        width = self._setting("WindowWidth", "FrameVOILUTSequence")
        if centre is not None and width and width > 0:
            black, white = centre - width / 2, centre + width / 2
        elif data.get("VOILUTSequence"):
            values = processing.apply_voi(values.astype(np.int32), data)
            black, white = real_range(values)
        else:
            black, white = real_range(values)
        grey = rescale(values, black, white if white > black else black + 1)
        return ~grey if data.PhotometricInterpretation == "MONOCHROME1" else grey

    def _setting(self, keyword: str, group: str) -> float | None:
        """A display setting, which enhanced files keep in groups, shared or for each frame."""
        per_frame = self._data.get("PerFrameFunctionalGroupsSequence") or []
        shared = self._data.get("SharedFunctionalGroupsSequence") or []
        groups = [*per_frame[self._frame : self._frame + 1], *shared]
        for holder in (*(item for each in groups for item in each.get(group) or []), self._data):
            if (value := holder.get(keyword)) is not None:
                return number(value[0] if isinstance(value, MultiValue) else value)
        return None


def _decompress(frame: bytes, syntax: uid.UID, colours: str) -> NDArray[Any]:
    """pydicom's own choice for these is GDCM, which writes to stderr and aborts on bad data."""
    if syntax in uid.JPEGTransferSyntaxes:
        stored_as = {"RGB": "RGB", "YBR_FULL": "YCbCr", "YBR_FULL_422": "YCbCr"}.get(colours)
        wanted = "RGB" if stored_as else None
        return imagecodecs.jpeg8_decode(frame, colorspace=stored_as, outcolorspace=wanted)
    if syntax in uid.JPEGLSTransferSyntaxes:
        samples = imagecodecs.jpegls_decode(frame)
    elif syntax in uid.JPEG2000TransferSyntaxes:
        samples = imagecodecs.jpeg2k_decode(frame)
    else:
        raise ValueError(f"compressed as {syntax.name}")
    is_ybr = colours == "YBR_FULL"
    return processing.convert_color_space(samples, colours, "RGB") if is_ybr else samples
