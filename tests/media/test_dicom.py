from io import BytesIO

import imagecodecs
import numpy as np
import pytest
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate

from findsight.core.errors import UnreadableError
from findsight.media.reading import read
from tests.media.samples import assert_colours, assert_greys, card, fields_of, quarters, shown

STEPS = quarters([0, 1000, 2000, 3000], np.uint16)


def dataset(samples=STEPS, colours="MONOCHROME2", **elements):
    data = Dataset()
    data.file_meta = FileMetaDataset()
    data.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    data.SOPClassUID = uid.SecondaryCaptureImageStorage
    data.SOPInstanceUID = "1.2.3"
    if samples is not None:
        data.set_pixel_data(samples, colours, 8 * samples.itemsize)
    data.update(elements)
    return data


def written(data):
    output = BytesIO()
    data.save_as(output, enforce_file_format=True)
    return output.getvalue()


def compressed(data, syntax, frame):
    data.file_meta.TransferSyntaxUID = syntax
    data.PixelData = encapsulate([frame])
    data["PixelData"].VR = "OB"
    return written(data)


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        ({}, [0, 85, 170, 255]),
        ({"colours": "MONOCHROME1"}, [255, 170, 85, 0]),
        ({"WindowCenter": [1000, 5], "WindowWidth": [1000, 5]}, [0, 128, 255, 255]),
        (
            {"RescaleSlope": 2, "RescaleIntercept": -4000, "WindowCenter": 0, "WindowWidth": 400},
            [0, 0, 128, 255],
        ),
    ],
)
def test_grey_is_shown_as_a_viewer_shows_it(elements, expected):
    assert_greys(shown(written(dataset(**elements))), expected)


@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (uid.JPEGLSLossless, imagecodecs.jpegls_encode),
        (uid.JPEG2000Lossless, imagecodecs.jpeg2k_encode),
        (
            uid.JPEGLosslessSV1,
            lambda bits: imagecodecs.jpeg8_encode(bits, lossless=True, bitspersample=16),
        ),
    ],
)
def test_compressed_frames_keep_their_sign(syntax, encode):
    signed = STEPS.astype(np.int16) - 1500
    data = compressed(dataset(signed), syntax, encode(signed.view(np.uint16)))
    assert_greys(shown(data), [0, 85, 170, 255])


def test_colour_is_converted_once():
    pixels = np.asarray(card())
    frame = imagecodecs.jpeg8_encode(pixels)
    assert_colours(shown(compressed(dataset(pixels, "YBR_FULL"), uid.JPEGBaseline8Bit, frame)))
    assert_colours(shown(written(dataset(np.asarray(card().convert("YCbCr")), "YBR_FULL"))))


def test_a_series_is_one_page_that_shows_its_middle():
    data = written(dataset(np.stack([STEPS * 0, STEPS, STEPS * 0])))
    assert len(read(data, "").pages) == 1
    assert_greys(shown(data), [0, 85, 170, 255])


@pytest.mark.parametrize("syntax", [uid.ImplicitVRLittleEndian, uid.DeflatedExplicitVRLittleEndian])
def test_large_pixel_data_is_read_from_a_path(syntax, tmp_path):
    data = dataset(quarters([0, 1000, 2000, 3000], np.uint16, side=400))
    data.file_meta.TransferSyntaxUID = syntax
    (tmp_path / "scan").write_bytes(written(data))
    assert_greys(shown(tmp_path / "scan"), [0, 85, 170, 255])


def test_an_old_file_needs_no_preamble():
    data, output = dataset(), BytesIO()
    del data.file_meta
    data.save_as(output, implicit_vr=True)
    assert_greys(shown(output.getvalue(), "old.dcm"), [0, 85, 170, 255])


def test_patient_fields_are_read_only_when_asked_for():
    patient = {"PatientName": "Doe^Jane", "PatientID": "P-77", "PatientBirthDate": "19610203"}
    data = written(dataset(Modality="CT", StudyDate="20190521", StudyTime="1045", **patient))
    assert fields_of(data) == {
        "modality": ["CT"],
        "date": ["2019-05-21T10:45:00"],
        "format": ["dicom"],
        "width": [64],
        "height": [64],
    }
    asked = fields_of(data, patient_fields=True)
    assert (asked["patient_name"], asked["patient_id"]) == (["Doe Jane"], ["P-77"])


def test_a_file_without_pixels_says_what_it_is():
    with pytest.raises(UnreadableError, match=r"holds no picture \(RT Plan"):
        read(written(dataset(None, SOPClassUID=uid.RTPlanStorage)), "")
