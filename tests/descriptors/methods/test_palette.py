import pytest
from PIL import Image, ImageColor

from findsight import Colour
from findsight.descriptors.methods.palette import Palette
from tests.descriptors.probing import bands, context_of, rows_of
from tests.support import names, save

PALETTE = Palette()
AS_IN_PHOTOS = {
    "blue": (70, 130, 210),
    "navy": (20, 35, 85),
    "green": (85, 125, 45),
    "red": (190, 35, 40),
    "orange": (225, 140, 30),
    "yellow": (225, 210, 60),
    "brown": (110, 75, 45),
    "beige": (215, 195, 160),
    "pink": (230, 140, 180),
    "purple": (110, 55, 150),
    "white": (235, 236, 240),
    "grey": (120, 120, 122),
    "black": (14, 10, 18),
}


def probe_of(**shares):
    palette = [(ImageColor.getrgb(name), share) for name, share in shares.items()]
    return PALETTE.probe_colour(palette, context_of(PALETTE))


def strengths(images, **shares):
    return PALETTE.score(probe_of(**shares), rows_of(PALETTE, *images))


@pytest.mark.parametrize("name", AS_IN_PHOTOS)
def test_a_name_finds_the_colour_that_it_has_in_photos(name):
    found = strengths(map(bands, AS_IN_PHOTOS.values()), **{name: 0.7})
    by_name = dict(zip(AS_IN_PHOTOS, found, strict=True))
    assert by_name.pop(name) > 1.3
    assert max(by_name.values()) < 1.2


def test_every_named_colour_finds_a_picture_of_itself():
    for name in list(ImageColor.colormap):
        assert strengths([bands(name)], **{name: 0.7})[0] > 1.1, name


def test_more_of_the_colour_is_better():
    found = strengths([bands(*["blue"] * n, *["tan"] * (4 - n)) for n in range(5)], blue=0.7)
    assert found[0] == pytest.approx(0, abs=0.01)
    assert (found[1:] > found[:-1]).all()


def test_shares_and_every_colour_count():
    pictures = [
        bands("blue", "blue", "blue", "red"),
        bands("blue", "red", "red", "red"),
        bands("blue"),
    ]
    right, *wrong = strengths(pictures, blue=0.75, red=0.25)
    assert right > 1.5 > max(wrong)


def test_like_colours_do_not_both_claim_one_area():
    pictures = [bands("navy", "royalblue"), bands("mediumblue", "white")]
    both, one = strengths(pictures, navy=0.5, royalblue=0.5)
    assert both > one + 0.5


def test_fine_stripes_are_not_mixed():
    stripes = bands(*["red", "blue"] * 250, size=(500, 100))
    assert strengths([stripes], red=0.4, blue=0.4)[0] > 1.5
    assert strengths([stripes], purple=0.7)[0] < 0.3


def test_the_illustration_veils_other_colours():
    picture = bands("blue", "yellow")
    probe, row = probe_of(blue=0.7), rows_of(PALETTE, picture)[0]
    (layer,) = PALETTE.illustrate(probe, row, picture).values()
    alpha = layer.resize((2, 1), Image.Resampling.NEAREST).getchannel("A")
    assert alpha.getpixel((0, 0)) == 0 < alpha.getpixel((1, 0))


def test_a_library_answers_colours_from_the_first_add(library, photos, without_models):
    for name, colour in AS_IN_PHOTOS.items():
        save(photos / f"{name}.png", bands(colour))
    library.add(photos)
    assert names(library.search(Colour("navy"), k=1)) == ["navy.png"]
