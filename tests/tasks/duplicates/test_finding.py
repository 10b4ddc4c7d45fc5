import shutil

import numpy as np
import pytest
from PIL import Image, ImageOps

from benchmarks import copy_edits
from findsight import Library
from findsight.descriptors.base import Picture
from findsight.descriptors.methods.fingerprint import Fingerprint
from findsight.tasks.duplicates.join import find_partners
from tests.support import save, shape
from tests.tasks.duplicates.pictures import index, scene, stems

EDITS = {
    "smaller": lambda image: image.reduce(2),
    "cropped": lambda image: image.crop((40, 10, 210, 140)),
    "border": lambda image: ImageOps.expand(image, 24, "white"),
    "mirrored": ImageOps.mirror,
    "turned": lambda image: image.rotate(90, expand=True),
    "tilted": lambda image: image.rotate(7, Image.Resampling.BICUBIC, expand=True),
    "tones": lambda image: ImageOps.grayscale(image).point(lambda level: 1.3 * level),
}
SHOTS = "burst", "panned", "tripod"
DOCUMENTS = "text_page", "screenshot", "blank_scan", "framed"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """One library, with a folder for each case."""
    root, random = tmp_path_factory.mktemp("copies").resolve(), np.random.default_rng(0)
    files = {"edits/original.png": scene(1)}
    files |= {f"edits/{name}.jpg": edit(scene(1)) for name, edit in EDITS.items()}
    files |= {
        "stretched/a.png": shape("purple", "triangle"),
        "stretched/b.jpg": shape("purple", "triangle").resize((200, 200)),
        "burst/a.jpg": scene(2),
        "burst/subject.jpg": copy_edits.next_shot(scene(2), random),
        "panned/a.jpg": scene(3, (240, 168)).crop((0, 0, 224, 168)),
        "panned/b.jpg": scene(3, (240, 168)).crop((6, 0, 230, 168)),
        "colours/red.jpg": shape("red", "square"),
        "colours/green.jpg": shape("green", "square"),
        "odd/dot.png": Image.new("RGB", (1, 1)),
        "odd/strip.png": scene(4).resize((2000, 3)),
        "odd/other strip.jpg": scene(4).resize((1000, 2)),
        "identical/white.png": Image.new("RGB", (60, 40), "white"),
        "identical/whiter.png": Image.new("RGB", (90, 60), "white"),
        "collage/both.png": Image.fromarray(np.hstack([scene(5), scene(6)])),
        "collage/left.jpg": scene(5),
        "collage/right.jpg": scene(6),
    }
    for make in copy_edits.text_page, copy_edits.screenshot, copy_edits.blank_scan:
        files |= {f"{make.__name__}/{number}.jpg": make(random) for number in range(3)}
    for shade in 200, 230:
        files[f"framed/{shade}.jpg"] = ImageOps.expand(Image.new("L", (200, 280), shade), 15)
    for step in range(8):  # each has a little more of another picture in it
        files[f"fading/{step}.jpg"] = Image.blend(scene(7), scene(8), step / 7)
    for name, image in files.items():
        save(root / "pictures" / name, image, quality=60)
    for name, second in ("a", 10), ("b", 11):
        save(root / f"pictures/tripod/{name}.jpg", scene(9), date=f"2020:01:01 12:00:{second}")
    shutil.copy(root / "pictures/identical/white.png", root / "pictures/identical/again.png")
    with Library(root / "library") as library:
        yield index(library, root / "pictures")


def test_edited_copies_form_one_group_that_the_original_leads(found):
    [group] = stems(found.duplicates(where="folder:edits"))
    assert group[0] == "original"
    assert sorted(group[1:]) == sorted(EDITS)


def test_a_review_names_each_edit_and_outlines_a_crop(found):
    found.copies.search()
    [group] = found.copies.review(where="folder:edits").groups
    copies = {copy.item.path.stem: copy for copy in group.copies[1:]}
    assert {name: copy.edits for name, copy in copies.items()} == {name: [name] for name in EDITS}
    corners = np.multiply(copies["cropped"].corners, (224, 168))
    np.testing.assert_allclose(corners[::2], [(40, 10), (210, 140)], atol=1)


def test_a_plain_graphic_is_found_even_when_stretched(found):
    assert stems(found.duplicates(where="folder:stretched")) == [["a", "b"]]


def test_blank_pictures_are_copies_only_if_their_files_are_identical(found):
    [group] = stems(found.duplicates(where="folder:identical"))
    assert sorted(group) == ["again", "white"]


@pytest.mark.parametrize("case", [*SHOTS, *DOCUMENTS, "colours", "odd"])
def test_what_only_looks_alike_is_no_copy(found, case):
    assert found.duplicates(where=f"path:{case}") == []


def test_no_group_mixes_the_cases(found):
    assert all(len({item.path.parent for item in group}) == 1 for group in found.duplicates())


def test_a_collage_does_not_join_its_pictures(found):
    [group] = stems(found.duplicates(where="folder:collage"))
    assert sorted(group) in (["both", "left"], ["both", "right"])


def test_a_gradual_change_does_not_chain_its_ends(found):
    assert not any({"0", "7"} <= set(g) for g in stems(found.duplicates(where="folder:fading")))


def test_many_close_copies_do_not_crowd_out_the_others(library, photos):
    for quality in range(60, 90, 5):
        save(photos / f"whole{quality}.jpg", scene(1), quality=quality)
        save(photos / f"part{quality}.jpg", EDITS["cropped"](scene(1)), quality=quality)
    assert [len(group) for group in index(library, photos).duplicates()] == [12]


def test_a_copy_is_a_partner_among_thousands_that_look_alike():
    own, copy, other = (
        Fingerprint().describe(Picture(image))
        for image in (scene(1), EDITS["turned"](scene(1)), scene(2))
    )
    rows = np.array([own, *[other] * 2000, copy])
    partners = find_partners(rows, np.arange(len(rows)), lambda _: None)
    assert partners.rows[0].tolist() == [2001, -1, -1, -1]
