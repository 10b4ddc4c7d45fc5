import shutil

import pytest
from PIL import Image

from findsight import InputError, Library
from findsight.annotators.ocr import Ocr
from tests.annotators.documents import found, sign, write_pdf
from tests.reels import write_video
from tests.support import bytes_below, save, shape

FILLER = ["The committee met again and approved the minutes of its earlier meeting."] * 8
POINT = 300 / 72


@pytest.mark.parametrize("turn", [0, 90])
def test_a_pdfs_words_find_their_page_and_their_place(library, photos, turn):
    pages = [FILLER, ["Minutes", "Café prices at the light-", "house rose"]]
    write_pdf(photos / "minutes.pdf", pages, turn)
    library.add(photos)
    assert found(library, "text:lighthouse") == [("minutes.pdf", 2)]
    [hit] = library.search(where="cafe")
    assert hit.excerpt.startswith("Café prices")
    expected = (705, 72, 11, 21) if turn else (72, 75, 21, 11)
    assert [side / POINT for side in hit.box] == pytest.approx(expected, abs=2)


def test_long_pages_rank_below_pictures_unless_they_are_quoted(tmp_path, photos):
    scattered = ["A red pen was lost.", *FILLER, "The reading circle has closed."]
    write_pdf(photos / "minutes.pdf", [scattered, [*FILLER, "The circle was painted red."]])
    save(photos / "a.png", shape("red", "circle"))
    with Library(tmp_path / "seeing") as library:
        library.add(photos)
        hits = library.search("red circle")
        assert [(hit.page, hit.score >= 0.5) for hit in hits] == [
            (None, True),
            (2, True),
            (1, False),
        ]
        quoted = library.search("reading circle has closed")[0]
        assert quoted.page == 1
        assert quoted.score > hits[1].score


def test_ocr_reads_signs_scans_and_titles_once_it_is_switched_on(library, photos):
    save(photos / "sign.png", sign("Harbour Street"))
    shutil.copy(photos / "sign.png", photos / "copy.png")
    pages = [sign("Ledger of wages"), sign("Copper mine").transpose(Image.Transpose.ROTATE_180)]
    pages[0].save(photos / "scan.tif", save_all=True, append_images=pages[1:])
    write_pdf(photos / "typed.pdf", [FILLER])
    write_video(photos / "titles.mp4", [sign("Part one")] * 20 + [sign("Part two")] * 20)
    library.add(photos)
    assert found(library, "harbour") == []

    library.descriptors.enable("ocr")
    assert found(library, "text:harbour") == [("copy.png", None), ("sign.png", None)]
    assert found(library, "wages OR copper") == [("scan.tif", 1), ("scan.tif", 2)]
    assert library.search(where="street")[0].box == pytest.approx((150, 60, 85, 36), abs=14)
    assert library.search(where="name:typed")[0].fields["text"] == "\n".join(FILLER)
    [title] = library.search(where='text:"part two"')
    assert 2 <= title.moment < 4

    library.descriptors.disable("ocr")
    assert found(library, "has:text") == [("typed.pdf", None)]


def test_work_resumes_is_shared_and_waits_for_an_absent_drive(library, photos, monkeypatch):
    read = []

    def of_still(_, still):
        if read.append(still.path.name) or read == ["0.png", "1.png"]:
            raise KeyboardInterrupt
        return []

    for seed in range(3):
        save(photos / f"{seed}.png", seed)
    library.add(photos)
    monkeypatch.setattr(Ocr, "of_still", of_still)
    monkeypatch.setattr("findsight.ingest.annotating._BATCH", 1)
    away = photos.rename(photos.with_name("away"))
    library.descriptors.enable("ocr")
    assert read == []
    away.rename(photos)
    with pytest.raises(KeyboardInterrupt):
        library.add(photos)
    library.add(photos)
    shutil.copy(photos / "0.png", photos / "copy.png")
    library.add(photos)
    assert read == ["0.png", "1.png", "1.png", "2.png"]


def test_removing_a_document_erases_its_text(library, photos):
    write_pdf(photos / "secret.pdf", [["Xylophone"], FILLER])
    library.add(photos)
    assert b"Xylophone" in bytes_below(library.path)
    library.remove(photos)
    assert b"xylophone" not in bytes_below(library.path).lower()


def test_a_missing_extra_is_named_with_its_command(library, photos, monkeypatch):
    library.descriptors.enable("ocr")
    monkeypatch.setattr(Ocr, "package", "a_package_that_is_not_installed")
    with pytest.raises(InputError, match=r"pip install '.\[ocr\]'"):
        library.descriptors.enable("ocr")
    save(photos / "a.png", 1)
    report = library.add(photos)
    assert report.added == 1
    assert "pip install '.[ocr]'" in report.notice


def test_pictures_of_odd_shapes_hold_nothing_and_stop_nothing(library, photos):
    for size in ((1, 1), (3000, 2), (5, 3000)):
        save(photos / f"{size}.png", Image.new("LA", size, 90))
    library.descriptors.enable("ocr", "faces", wait=False)
    library.add(photos)
    assert len(found(library, "faces:0 NOT has:text")) == 3
