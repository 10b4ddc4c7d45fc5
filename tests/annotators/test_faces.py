import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image

from tests.annotators.documents import found
from tests.reels import write_reel
from tests.support import save, shape


def test_faces_are_counted_and_outlined_in_pictures_and_shots(library, photos):
    with Image.open(get_sample_data("grace_hopper.jpg", asfileobj=False)) as file:
        portrait = file.resize((128, 150))
    pair = Image.new("RGB", (320, 160), "grey")
    for left in (10, 180):
        pair.paste(portrait, (left, 5))
    save(photos / "pair.jpg", pair)
    save(photos / "one.jpg", portrait)
    write_reel(photos / "film.mp4", [shape(size=pair.size), pair])
    library.descriptors.enable("faces")
    library.add(photos)
    assert found(library, "faces:>=2") == [("film.mp4", 2), ("pair.jpg", None)]
    assert found(library, "faces:0") == [("film.mp4", 1)]
    [hit] = library.search(where="faces:1")
    assert hit.box == pytest.approx((42, 26, 48, 58), abs=10)
    assert [face.boxes for face in library.annotations(hit.id)["faces"]] == [(hit.box,)]
