import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import imagecodecs
import numpy as np
import pytest
from PIL import Image, ImageCms

from findsight.core.errors import NotFoundError, UnreadableError
from findsight.media.pictures import Fit
from findsight.media.previews import open_preview, preview_of
from findsight.media.reading import decode_page, read
from tests.media.samples import (
    WHITE,
    assert_colours,
    assert_greys,
    box,
    card,
    exif,
    fields_of,
    noise,
    quarters,
    saved,
    shown,
    tiff,
    tiff_page,
    xmp,
)

WRITERS = {
    "jpeg": saved,
    "png": lambda image: saved(image, "PNG"),
    "webp": lambda image: saved(image, "WEBP", lossless=True),
    "tiff": lambda image: saved(image, "TIFF", compression="tiff_lzw"),
    "gif": lambda image: saved(image, "GIF"),
    "bmp": lambda image: saved(image, "BMP"),
    "avif": lambda image: saved(image, "AVIF", quality=95, speed=10),
    "jxl": lambda image: imagecodecs.jpegxl_encode(np.asarray(image), lossless=True, effort=1),
    "jpeg2000": lambda image: saved(image, "JPEG2000"),
    "netpbm": lambda image: saved(image, "PPM"),
}
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


@pytest.mark.parametrize("format", WRITERS)
def test_each_format_reads_the_same_from_bytes_and_from_a_path(format, tmp_path):
    data = WRITERS[format](card())
    path = tmp_path / "picture[1].HEIC"
    path.write_bytes(data)
    reading = read(data, path.name)
    assert reading.fields == {"format": [format], "width": [96], "height": [64]}
    assert_colours(open_preview(reading.pages[0].preview))
    assert read(path, path.name) == reading
    assert preview_of(path) == preview_of(data) == reading.pages[0].preview


@pytest.mark.skipif(sys.platform != "linux", reason="other systems insist on Unicode names")
def test_a_name_need_not_be_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9 \n#%.tif")
    path.write_bytes(WRITERS["tiff"](card()))
    assert_colours(shown(path, path.name))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_every_orientation_is_turned_exactly_once(format, orientation):
    stored = card().transpose(STORED_AS[orientation]) if orientation > 1 else card()
    data = saved(stored, format, exif=exif(Orientation=orientation))
    (page,) = read(data, "").pages
    assert (page.width, page.height) == open_preview(page.preview).size == (96, 64)
    assert_colours(open_preview(page.preview))
    assert_colours(open_preview(preview_of(Image.open(BytesIO(data)))))


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        ((4032, 3024), (504, 378)),
        ((800, 600), (480, 360)),
        ((500, 375), (500, 375)),
        ((20, 1), (20, 1)),
        ((790, 36861), (44, 2048)),
    ],
)
def test_previews_are_reduced_but_never_enlarged(size, expected):
    (page,) = read(saved(Image.new("L", size)), "").pages
    assert (page.width, page.height) == size
    assert open_preview(page.preview).size == expected


def test_a_preview_is_baseline_and_carries_no_metadata():
    extras = {"exif": exif(Artist="Ann"), "xmp": xmp(), "comment": "Ann", "icc_profile": SRGB}
    preview = shown(saved(card(), progressive=True, **extras))
    assert all(key.startswith("jfif") for key in preview.info)


@pytest.mark.parametrize("profile", [None, SRGB, b"not a profile"], ids=["none", "rgb", "broken"])
@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_is_not_a_negative_whatever_its_profile(format, profile):
    assert_colours(shown(saved(card().convert("CMYK"), format, icc_profile=profile)))


def test_lab_becomes_srgb():
    lab = card().convert("LAB")
    assert_colours(shown(saved(lab, "TIFF")))
    assert_colours(open_preview(preview_of(lab)))


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize("alpha", [False, True])
def test_the_lab_of_a_tiff_is_under_d50(bits, alpha):
    # Under D65, these would be (72, 253, 26), (0, 35, 254) and (113, 111, 187).
    lab = np.array([[87.8, -79.3, 81], [29.6, 68.3, -112], [50, 20, -40], [100, 0, 0]])
    top = 2**bits - 1
    samples = np.rint(lab * [top / 100, 2 ** (bits - 8), 2 ** (bits - 8)]).astype(int)
    if alpha:
        samples = np.column_stack([samples, [top, top, top, 0]])
        samples[3, 0] = 0  # black, which must not show
    pixels = (samples & top).astype(f"<u{bits // 8}").reshape(2, 2, -1).repeat(32, 0).repeat(32, 1)
    tags = {256: [64], 257: [64], 258: [bits] * (3 + alpha), 262: [8], 277: [3 + alpha]}
    data = tiff((pixels.tobytes(), tags | ({338: [2]} if alpha else {})))
    assert_colours(shown(data), [(0, 255, 0), (0, 0, 255), (124, 109, 188), WHITE])


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_a_colour_profile_is_applied(format):
    swapped = SRGB.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    stored = Image.merge("RGB", card().split()[::-1])
    assert_colours(shown(saved(stored, format, icc_profile=swapped)))


@pytest.mark.parametrize(
    ("format", "dtype", "levels"),
    [
        ("PNG", "<u2", [0, 1365, 2730, 4095]),
        ("PNG", "<u2", [0, 21845, 43690, 65535]),
        ("TIFF", ">u2", [1000, 1100, 1200, 1300]),
        ("TIFF", "i4", [-300, 0, 300, 600]),
        ("TIFF", "f4", [0.001, 0.002, 0.003, 0.004]),
        ("JPEG2000", "<u2", [0, 1365, 2730, 4095]),
    ],
)
def test_deep_grey_is_scaled_by_its_real_range(format, dtype, levels):
    assert_greys(shown(saved(Image.fromarray(quarters(levels, dtype)), format)), [0, 85, 170, 255])


def test_a_well_exposed_16_bit_scan_keeps_its_tones():
    scan = Image.fromarray(quarters([40, 90, 150, 210], "<u2") * 257)
    assert_greys(shown(saved(scan, "TIFF")), [40, 90, 150, 210])


@pytest.mark.parametrize("missing", [np.nan, -9999, -3.4e38])
def test_missing_samples_do_not_spoil_the_range(missing):
    heights = Image.fromarray(quarters([missing, 1000, 1500, 2000], "f4", side=300))
    assert_greys(shown(saved(heights, "TIFF")), [0, 0, 128, 255], tolerance=16)


@pytest.mark.parametrize("format", ["png", "webp", "tiff", "gif", "avif", "jxl", "jpeg2000"])
def test_line_art_on_transparency_lies_on_white(format):
    art = Image.new("RGBA", (64, 64))
    art.paste((0, 0, 0, 255), (0, 0, 32, 32))
    assert_greys(shown(WRITERS[format](art)), [0, 255, 255, 255])


@pytest.mark.parametrize("format", ["GIF", "WEBP", "PNG", "MPO"])
def test_an_animation_is_one_page(format):
    reading = read(saved(card(), format, save_all=True, append_images=[noise(96, 64)]), "")
    assert len(reading.pages) == 1
    assert "pages" not in reading.fields
    assert_colours(open_preview(reading.pages[0].preview))


def test_jpeg_xl_keeps_its_metadata_in_boxes():
    stream = imagecodecs.jpegxl_encode(np.asarray(card(101, 67)), usecontainer=True)
    packed = imagecodecs.brotli_encode(xmp("<dc:title>Quay</dc:title>"))
    data = stream + box(b"Exif", bytes(4), exif(Artist="Ann")[6:]) + box(b"brob", b"xml ", packed)
    fields = fields_of(data)
    assert (fields["creator"], fields["title"], fields["width"]) == (["Ann"], ["Quay"], [101])


@pytest.mark.parametrize("levels", [1, 6])
def test_jpeg_2000_of_an_odd_size_reduces_with_any_number_of_levels(levels):
    image = shown(saved(card(1301, 1221).convert("L"), "JPEG2000", num_resolutions=levels))
    assert_greys(image, [76, 150, 29, 255])


def test_each_tiff_page_is_found_but_not_its_thumbnail():
    white = Image.new("RGB", (30, 50), "white")
    data = tiff(tiff_page(card()), tiff_page(card(12, 8), {254: [1]}), tiff_page(white))
    reading = read(data, "")
    assert reading.fields["pages"] == [2]
    assert [(page.width, page.height) for page in reading.pages] == [(96, 64), (30, 50)]
    assert_colours(shown(data, page=1), [WHITE] * 4)


def test_a_broken_page_leaves_the_others_their_numbers():
    data = tiff(tiff_page(card()), tiff_page(card(), {259: [7]}), tiff_page(card()))
    assert fields_of(data)["damage"][0].startswith("page 2: ")
    assert_colours(shown(data, page=2))


@pytest.mark.parametrize("compression", ["jpeg", "packbits", "tiff_adobe_deflate", "zstd", "lzma"])
def test_tiff_compressions(compression):
    assert_colours(shown(saved(card(), "TIFF", compression=compression)))


def test_each_pdf_page_is_found(tmp_path):
    path = tmp_path / "album.pdf"
    about = {"title": "Album", "keywords": "quay, boats", "creationDate": "D:19990203040506Z"}
    card().save(path, save_all=True, append_images=[card(64, 96)], resolution=30, **about)
    reading = read(path, path.name)
    assert [(page.width, page.height) for page in reading.pages] == [(960, 640), (640, 960)]
    assert reading.fields["tag"] == ["quay", "boats"]
    assert reading.fields["date"] == ["1999-02-03T04:05:06"]
    assert_colours(open_preview(reading.pages[1].preview))
    assert decode_page(path, path.name, 1, Fit.within(300)).pixels.size == (200, 300)


@pytest.mark.parametrize("format", ["jpeg", "png", "tiff", "jpeg2000"])
def test_rendering_fits_the_size_asked_for(format, tmp_path):
    path = tmp_path / "picture"
    path.write_bytes(WRITERS[format](card(900, 600)))
    fits = map(Fit.within, (300, 800, 5000))
    sizes = [decode_page(path, path.name, 0, fit).pixels.size for fit in fits]
    assert sizes == [(300, 200), (800, 533), (900, 600)]
    with pytest.raises(NotFoundError, match="no page 2"):
        decode_page(path, path.name, 1, Fit.within(300))


def test_a_jpeg_without_its_end_marker_is_decoded_and_noted():
    data = saved(card())[:-2]
    assert_colours(shown(data))
    assert fields_of(data)["damage"] == ["the file ends early"]


@pytest.mark.parametrize("format", ["jpeg", "png"])
def test_half_a_file_shows_its_half(format):
    picture = noise()
    picture.paste("red", (0, 0, 256, 32))
    data = WRITERS[format](picture)
    half = data[: len(data) // 2]
    assert fields_of(half)["damage"]
    assert shown(half).getpixel((128, 8)) == pytest.approx((255, 0, 0), abs=8)


@pytest.mark.parametrize("format", [*WRITERS, "pdf"])
def test_damage_gives_a_picture_or_one_line_and_no_noise(format, capfd):
    image = noise(48, 48)
    data = saved(image, "PDF") if format == "pdf" else WRITERS[format](image)
    middle = len(data) // 2
    cuts = [data[:length] for length in (12, 40, 200, middle, -3)]
    reasons = []
    for broken in (*cuts, data[:middle] + b"\xfe" * 64 + data[middle + 64 :]):
        try:
            read(broken, "")
        except UnreadableError as error:
            reasons.append(str(error))
    assert reasons
    assert all(reason.isprintable() for reason in reasons)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "empty"), (b"hello", "not a picture"), (box(b"ftyp", b"isom"), "video")],
)
def test_other_files_are_refused_with_a_reason(data, reason):
    with pytest.raises(UnreadableError, match=reason):
        read(data, "photo.jpg")


def test_a_fault_of_the_disk_is_not_blamed_on_the_picture(tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "gone.jpg", "gone.jpg")


def test_the_host_program_keeps_its_own_warnings():
    read.__wrapped__(saved(card()), "")  # in this process
    with pytest.raises(UserWarning):
        warnings.warn("mine", stacklevel=1)


def test_threads_read_what_one_thread_reads():
    files = [write(card()) for write in WRITERS.values()] + [saved(card(), "PDF")]
    with ThreadPoolExecutor(4) as pool:
        readings = list(pool.map(lambda data: read(data, ""), files * 4))
    assert readings == [read(data, "") for data in files] * 4
