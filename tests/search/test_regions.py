import io
import shutil

import numpy as np
import pytest
from PIL import ExifTags, Image

from findsight import Example, InputError, Library, LimitError, Text
from findsight.descriptors.keypoints.detection import VERSION
from findsight.encoders.checkpoint import locate
from findsight.encoders.siglip_files import CHECKPOINT
from findsight.search import confirming, regions
from findsight.search.parts import ItemPart, UploadPart
from findsight.search.preview import Preview
from findsight.server.uploads import Uploads
from findsight.store import keypoints
from tests.fronts import printed
from tests.posters import poster, scene
from tests.support import bytes_below, ids_by_name, names, save

SIGN, FLAG = poster(1), poster(2)
SIGN_BOX, FLAG_BOX = (20, 30, 160, 120), (220, 150, 160, 120)


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    folder = tmp_path_factory.mktemp("regions").resolve()
    pictures = {
        "both.png": scene(10, (SIGN, SIGN_BOX[:2]), (FLAG, FLAG_BOX[:2])),
        "far/small.png": scene(11, (SIGN.resize((96, 72)), (250, 40))),
        "far/turned.png": scene(12, (SIGN.rotate(90, expand=True), (100, 100))),
        "twice.png": scene(13, (SIGN, (10, 10)), (SIGN, (220, 160))),
        "close.png": SIGN.crop((40, 20, 140, 100)).resize((300, 240)),
        "flag.png": scene(14, (FLAG, (50, 50))),
        "other.png": scene(15),
    }
    for name, image in pictures.items():
        save(folder / "pictures" / name, image)
    with Library(folder / "library") as library:
        library.add(folder / "pictures")
        library.ids = ids_by_name(library)
        yield library


def boxes(hits):
    return {hit.path.name: hit.box for hit in hits if hit.box}


def sign(street, **options):
    return Example(street.ids["both.png"], **{"box": SIGN_BOX} | options)


def test_a_box_finds_its_thing_small_turned_or_close_up_and_says_where(street):
    hits = street.search(sign(street))
    found = boxes(hits)
    assert set(found) == set(names(hits[:5])) == set(street.ids) - {"flag.png", "other.png"}
    assert found["both.png"] == pytest.approx(SIGN_BOX, abs=2)
    assert found["small.png"] == pytest.approx((250, 40, 96, 72), abs=3)
    assert found["turned.png"] == pytest.approx((100, 100, 120, 160), abs=3)
    assert found["close.png"] == (0, 0, 300, 240)
    assert hits[0].score > 0.95
    assert hits[4].score > 0.8
    assert hits[4].score > hits[5].score


def test_a_box_is_in_the_pixels_of_the_upright_original_for_every_source(street, tmp_path):
    large = Image.open(street.original(street.ids["both.png"])).resize((2000, 1500))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    path = save(tmp_path / "sideways.jpg", large.rotate(90, expand=True), exif=exif)
    box, uploads = tuple(5 * side for side in FLAG_BOX), Uploads()
    upload = UploadPart(type="upload", id=uploads.put(Preview.of(path)), box=box)
    for query in (
        Example(path, box=box),
        Example(np.asarray(large), box=np.array(box)),
        upload.to_query(uploads),
        ItemPart(type="item", id=street.ids["both.png"], box=[FLAG_BOX]).to_query(uploads),
    ):
        found = boxes(street.search(query))
        assert set(found) == {"both.png", "flag.png"}
        assert found["flag.png"] == pytest.approx((50, 50, 160, 120), abs=4)


def test_scores_do_not_depend_on_the_page_or_the_filter(street):
    scores = {hit.id: hit.score for hit in street.search(sign(street))}
    with Library(street.path) as afresh:
        some = afresh.search(sign(street), where="folder:far", k=1, offset=1)
    assert [hit.path.parent.name for hit in some] == ["far"]
    assert some[0].score == pytest.approx(scores[some[0].id])


def test_an_exact_search_checks_what_a_filter_leaves_below_the_shortlist(street, monkeypatch):
    for name in ("_BY_LOOK", "_BY_DETAILS"):  # so that only the example's own picture is checked
        monkeypatch.setattr(confirming, name, 0)
    query = sign(street, box=(20, 30, 160, 119))  # which no other test has left in the memory
    quick = street.search(query, where="folder:far")
    assert not boxes(quick)
    assert "2 of the 2 pictures" in quick.notice
    assert street.search(query).notice is None

    exact = street.search(query, where="folder:far", exact=True)
    assert boxes(exact)["small.png"] == pytest.approx((250, 40, 96, 72), abs=3)
    assert exact.notice is None
    everywhere = {hit.id: hit.score for hit in street.search(query, exact=True)}
    assert all(0.8 < hit.score == everywhere[hit.id] for hit in exact)
    assert street.search(query, where="folder:far") == quick

    monkeypatch.setattr(regions, "_MOST_CHECKED", 2)
    with pytest.raises(LimitError, match="at most 2 pictures"):
        street.search(query, exact=True)


def test_a_region_combines_with_words_marks_and_other_regions(street):
    assert names(street.search(sign(street) + Text("turned"), k=1)) == ["turned.png"]
    marked = street.search(sign(street), irrelevant=street.ids["small.png"])
    assert set(boxes(marked)) == {"both.png", "turned.png", "twice.png", "close.png"}
    without = street.search(sign(street) - sign(street, box=FLAG_BOX))
    assert "both.png" not in names(without[:3])
    assert "flag.png" not in boxes(without)
    reasons = street.explain(sign(street), street.ids["small.png"])
    assert [reason.descriptor for reason in reasons] == ["instance", "patches", "keypoints"]
    assert Image.open(io.BytesIO(reasons[1].layers["Matching patches"])).mode == "RGBA"


def test_several_boxes_each_need_a_place_of_their_own(street):
    both = street.search(sign(street, box=[SIGN_BOX, FLAG_BOX]))
    assert names(both[:1]) == ["both.png"]
    assert [len(hit.outlines) for hit in both] == [2, 1, 1, 1, 1, 1, 0]
    twice = street.search(sign(street, box=[SIGN_BOX, SIGN_BOX]))
    assert [hit.path.name for hit in twice if len(hit.outlines) == 2] == ["twice.png"]


def test_limits_mirrors_and_other_scores(street):
    limited = street.search(sign(street, max_rotation=20, max_scale=1.3), min_score=0.5)
    assert set(names(limited)) == {"both.png", "twice.png"}
    mirrored = FLAG.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    assert not boxes(street.search(Example(mirrored, verify=True)))
    found = boxes(street.search(Example(mirrored, verify=True, mirror=True)))
    assert found["flag.png"] == pytest.approx((50, 50, 160, 120), abs=4)
    upright = street.search(sign(street, keypoints="inverse_square"), k=2)
    assert set(names(upright)) == {"both.png", "twice.png"}
    assert not boxes(street.search(sign(street, verify=False)))


def test_another_view_is_outlined_through_a_picture_between_the_two(library, photos):
    for name, width in (("near.png", 480), ("far.png", 640)):
        save(photos / name, poster(3, (240, 180), 200).resize((width, 180 * 240 // width)))
    library.add(photos)
    query = Example(poster(3, (240, 180), 200).resize((280, 154)), verify=True)
    assert set(boxes(library.search(query))) == {"near.png", "far.png"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"box": (1, 2, 3)}, "four numbers"),
        ({"box": "1,2,30,40"}, "four numbers"),
        ({"box": (0, 0, -5, 10)}, "above 0"),
        ({"box": (0, 0, float("nan"), 10)}, "above 0"),
        ({"box": (0.1, 0.1, 0.5, 0.5)}, "pixels of its picture, which has 400 × 300"),
        ({"box": (500, 0, 50, 50)}, "400 × 300"),
        ({"box": [SIGN_BOX] * 9}, "at most 8"),
        ({"max_rotation": -1}, "between 0 and 180"),
        ({"max_scale": 0.5}, "1 or more"),
        ({"keypoints": "sift"}, "inverse_square"),
    ],
)
def test_bad_regions_are_refused(street, options, message):
    with pytest.raises((InputError, LimitError), match=message):
        street.search(sign(street, **options))


def test_the_command_takes_a_box(street):
    like = street.original(street.ids["flag.png"])
    options = "--like", like, "--box", "50,50,160,120", "--json"
    [hit] = printed(street, "search", *options, "--where", "name:both.png")["hits"]
    assert hit["box"] == pytest.approx(FLAG_BOX, abs=2)
    assert len(hit["outlines"][0]) == 4


def test_keypoints_need_no_drive_and_are_bounded_mended_and_erased(library, photos, monkeypatch):
    save(photos / "a.png", scene(20, (SIGN, (20, 30))).resize((1600, 1200)))
    for number in (21, 22):
        save(photos / f"{number}.png", scene(number, (SIGN, (200, 100))))
    library.add(photos)
    source, cache = ids_by_name(library)["a.png"], library._store.keypoints
    shutil.rmtree(photos)
    monkeypatch.setattr(keypoints, "KEPT", 2)
    assert len(boxes(library.search(Example(source, box=(80, 120, 640, 480))))) == 3
    assert len(cache.keys()) == 2

    cache.database.close()
    cache.database.path.write_bytes(b"not a database" * 100)
    assert len(boxes(library.search(Example(SIGN, verify=True)))) == 3
    assert "emptied the damaged cache of keypoints" in library.check().repaired

    library.search(Example(FLAG, verify=True))
    traces = [cache.get(key, VERSION)[:200] for key in cache.keys()]  # noqa: SIM118 - not a dict
    assert any(trace in bytes_below(library.path) for trace in traces)
    library.remove(photos)
    assert not any(trace in bytes_below(library.path) for trace in traces)


def test_without_the_second_model_all_works_and_it_catches_up_later(tmp_path, photos, monkeypatch):
    save(photos / "a.png", scene(20, (SIGN, (20, 30))))
    with Library(tmp_path / "library", model=locate(CHECKPOINT, None, print)) as library:
        with monkeypatch.context() as patch:
            patch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
            assert "DIR/dinov2-small" in library.add(photos).notice
            assert library.search("triangles").notice is None
            assert names(library.search(Example(SIGN))) == ["a.png"]
            hits = library.search(Example(SIGN, verify=True))
            assert hits[0].box == pytest.approx(SIGN_BOX, abs=2)
            assert "may be missed" in hits.notice
        assert library.add().notice is None
        assert library.search(Example(SIGN, verify=True)).notice is None
        assert library.vectors("instance")[1].shape == (1, 384)

    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    with Library(tmp_path / "library") as library:
        assert names(library.search(Example(SIGN))) == ["a.png"]
        assert "DIR/dinov2-small" in library.search(Example(SIGN, verify=True)).notice
