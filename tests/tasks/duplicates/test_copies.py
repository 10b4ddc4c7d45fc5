import shutil
import sqlite3
import threading
from contextlib import closing
from functools import partial

import pytest
from PIL import ImageOps

from findsight import FilterError, InputError, Library, LimitError, NotFoundError
from findsight.tasks.duplicates import judge
from tests.fronts import client_of, printed
from tests.support import eventually, ids_by_name, save
from tests.tasks.duplicates.pictures import index, scene, stems

A, B = ["a", "a-mirrored", "a-small"], ["b", "b-small"]


@pytest.fixture
def ids(library, photos):
    for name, seed in ("a", 1), ("b", 2):
        save(photos / f"{name}.png", scene(seed))
        save(photos / f"{name}-small.jpg", scene(seed).reduce(2))
    save(photos / "a-mirrored.jpg", ImageOps.mirror(scene(1)))
    save(photos / "single.jpg", scene(3))
    return {name[:-4]: id for name, id in ids_by_name(index(library, photos)).items()}


def groups(library):
    return sorted(stems(library.duplicates()))


def test_a_dismissal_survives_moves_and_rescans_and_can_be_undone(library, photos, ids):
    assert groups(library) == [A, B]
    library.copies.dismiss(ids["a-mirrored"], ids["b"])
    (photos / "a-mirrored.jpg").rename(photos / "moved.jpg")
    library.add()
    assert groups(library) == [["a", "a-small"]]
    shutil.copy(photos / "moved.jpg", photos / "same again.jpg")
    library.add()
    assert groups(library) == [["a", "a-small"], ["moved", "same again"]]

    apart = library.copies.review(dismissed=True).groups
    marked = {copy.item.id for group in apart for copy in group.copies if copy.dismissed}
    assert marked == {ids["a-mirrored"], ids["b"]}
    library.copies.restore(*marked)
    assert list(map(len, groups(library))) == [4, 2]


def test_a_chosen_copy_leads_until_the_choice_is_undone(library, ids):
    library.copies.search()
    library.copies.choose(ids["a-mirrored"])
    group = library.copies.choose(ids["a-small"])
    assert group.chosen
    assert [copy.edits for copy in group.copies] == [[], ["larger"], ["larger", "mirrored"]]
    assert groups(library)[0][0] == "a-small"
    assert not library.copies.choose(ids["a-small"], best=False).chosen
    assert groups(library) == [A, B]


def test_pairs_are_compared_once_and_removal_erases_them(library, photos, ids, monkeypatch):
    compared, compare = [], judge.compare
    monkeypatch.setattr(judge, "compare", lambda *pair: compared.append(1) or compare(*pair))
    library.duplicates()
    compared.clear()
    save(photos / "single-small.jpg", scene(3).reduce(2))
    library.add()
    assert not library.copies.state().current
    with Library(library.path) as again:
        assert groups(again) == [A, B, ["single", "single-small"]]
    assert len(compared) == 1

    library.remove(photos / "a.png")
    assert groups(library)[0] == A[1:]
    library.remove(photos)
    with closing(sqlite3.connect(library.path / "findsight.sqlite")) as db:
        assert db.execute("SELECT 1 FROM verdicts UNION SELECT 1 FROM copies").fetchall() == []


def test_a_search_reports_progress_and_can_be_cancelled(library, ids, monkeypatch):
    with pytest.raises(ZeroDivisionError):
        library.duplicates(progress=lambda _: 1 / 0)
    assert library.copies.review().total == 0

    go_on, compare = threading.Event(), judge.compare
    monkeypatch.setattr(judge, "compare", lambda *pair: go_on.wait(60) and compare(*pair))
    library.copies.start()
    assert eventually(lambda: library.copies.state().progress.total) == 6
    assert library.copies.review().total == 0  # it answers meanwhile
    go_on.set()
    library.copies.stop()
    assert library.copies.state().progress is None
    assert groups(library) == [A, B]


def test_without_fingerprints_identical_files_are_still_found(library, photos, ids):
    library.duplicates()
    shutil.copy(photos / "single.jpg", photos / "same again.jpg")
    library.descriptors.disable("fingerprint")
    library.add()
    found = library.duplicates(where="name:single OR name:again")
    assert stems(found) == [["single", "same again"]]
    assert "'fingerprint' is off" in found.notice


def test_documents_that_only_share_a_cover_are_no_copies(library, photos):
    for name, seed in ("one", 2), ("two", 3):
        scene(1).save(photos / f"{name}.tif", save_all=True, append_images=[scene(seed)])
    [pages] = index(library, photos).duplicates()
    assert [item.page for item in pages] == [1, 1]
    assert library.duplicates(where="kind:document") == []


def test_an_empty_library_has_no_duplicates_and_refuses_nonsense(library):
    assert library.duplicates() == []
    assert library.copies.review().total == 0
    with pytest.raises(FilterError):
        library.duplicates(where="date:(")
    with pytest.raises(NotFoundError):
        library.copies.dismiss(7)
    with pytest.raises(LimitError):
        library.copies.review(k=1000)


def test_the_command_and_http_give_the_same_groups_and_take_marks(library, ids):
    command = partial(printed, library, "duplicates")
    http = client_of(library)
    assert command("--json") == http.get("/api/duplicates").json()
    assert sorted(len(block.split("\n")) for block in command().strip().split("\n\n")) == [2, 3]

    first = http.get("/api/duplicates/review", params={"k": 1}).json()
    second = http.get("/api/duplicates/review", params={"k": 1, "after": first["next"]}).json()
    assert (first["total"], first["extra"], second["next"]) == (2, 3, None)
    assert {first["groups"][0]["count"], second["groups"][0]["count"]} == {2, 3}

    assert http.post("/api/duplicates/dismiss", json={"ids": [ids["b"]]}).status_code == 204
    assert http.put(f"/api/duplicates/best/{ids['single']}").status_code == 400
    assert groups(library) == [A]
    command("--restore", ids["b"], "--best", ids["b-small"], "--dismiss", ids["a"])
    assert groups(library) == [A[1:], B[::-1]]
    with pytest.raises(InputError, match="no group"):
        library.copies.dismiss(ids["a"])
