import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

from findsight import Example, Library, Sketch
from findsight.cli.output import lines
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest import describing, model_change
from findsight.search.coverage import open_columns
from findsight.store.columns import Columns
from tests.support import names, outline, save, shape


class Killed(BaseException):
    pass


@pytest.fixture
def filled(library, photos, checkpoints):
    """Six pictures, described by the tiny CLIP alone."""
    library.descriptors.disable("layout", "instance", "patches", "colour_grid", wait=False)
    for number, colour in enumerate(["red", "lime", "blue", "yellow", "magenta", "cyan"]):
        save(photos / f"{number}.jpg", Image.new("RGB", (40, 30), colour))
    choose(library, checkpoints["CLIP"])
    assert library.add(photos).notice is None
    return library


@pytest.fixture
def half_changed(filled, checkpoints, monkeypatch):
    """On its way to the tiny SigLIP, which had described two pictures when it was killed."""
    choose(filled, checkpoints["Siglip"])
    append = Columns.append

    def append_two(self, layout, keys, rows):
        append(self, layout, keys[:2], rows[:2])
        raise Killed

    with monkeypatch.context() as patch, pytest.raises(Killed):  # noqa: PT012
        patch.setattr(Columns, "append", append_two)
        patch.setattr(describing, "in_batches", lambda stream, *_, **__: [list(stream)])
        filled.add()
    return filled


def choose(library, model):
    """As another process would."""
    with Library(library.path, model=model) as other:
        other.include()


def subject_rows(library):
    """How many each model has."""
    with closing(sqlite3.connect(library.path / "findsight.sqlite")) as db:
        query = "SELECT maker, length FROM segments WHERE column_name = 'subject'"
        return {maker.split()[1].partition("@")[0]: length for maker, length in db.execute(query)}


def scores(library, query):
    return {hit.path.name: hit.score for hit in library.search(query)}


def test_a_new_library_is_described_by_its_model_alone(filled, photos):
    assert subject_rows(filled) == {"CLIP": 6}
    assert filled.vectors()[1].shape == (6, 24)
    found = scores(filled, Example(photos / "3.jpg"))
    assert found.pop("3.jpg") > 0.98
    assert np.median(list(found.values())) < 0.5
    assert max(scores(filled, "a boat").values()) < 0.5
    marked = filled.search(k=1)
    assert names(filled.search("a boat", relevant=marked, k=1)) == names(marked)
    assert filled.classify(photos / "3.jpg", words=["boat", "cat"]).label in ("boat", "cat")


def test_a_search_does_not_change_the_model(filled, checkpoints, caplog):
    with Library(filled.path, model=checkpoints["Siglip"]) as other:
        assert scores(other, "a boat") == scores(filled, "a boat")
    assert "did not change to Siglip" in caplog.text
    assert filled.status().model_change is None


def test_the_old_model_answers_until_the_change_is_complete(filled, checkpoints, request):
    before = scores(filled, "a boat")
    filled.explore.overview()
    library = request.getfixturevalue("half_changed")
    status = library.status()
    assert (status.model[:5], status.undescribed) == ("CLIP@", 0)
    assert f"Changing to  {status.model_change.to} (2 of 6 described" in "".join(lines(status))
    assert scores(library, "a boat") == before
    assert "earlier model still answers" in library.search("a boat").notice

    with library._catalogue.view() as earlier, Library(library.path) as other:
        assert earlier.table  # a search that began before the switch
        other.add(progress=(told := []).append)
        assert told[-1].done == 4
        assert all(len(column) == 6 for column in open_columns(library._store, earlier).values())
    assert (library.status().model[:7], library.status().model_change) == ("Siglip@", None)
    assert subject_rows(library) == {"Siglip": 6}
    assert len(list(library.path.glob("descriptors/*.keys"))) == 3
    assert library.vectors()[1].shape == (6, 40)
    assert scores(library, "a boat") != before
    library.explore.overview()


def test_pictures_that_arrive_during_a_change_are_found(half_changed, photos, monkeypatch):
    turns, change = [], model_change.change_model

    def take_a_turn(*arguments):
        turns.append((half_changed.status().model[:4], len(scores(half_changed, "a boat"))))
        save(photos / "new.jpg", 9)
        return len(turns) > 1 and change(*arguments)

    monkeypatch.setattr(model_change, "change_model", take_a_turn)
    half_changed.add()
    assert turns == [("CLIP", 6), ("CLIP", 7)]
    assert subject_rows(half_changed) == {"Siglip": 7}


def test_a_change_can_be_called_off_and_removal_reaches_both_columns(
    half_changed, checkpoints, photos
):
    half_changed.remove(*(photos / f"{seed}.jpg" for seed in range(5)))
    assert subject_rows(half_changed) in ({"CLIP": 1}, {"CLIP": 1, "Siglip": 1})
    choose(half_changed, checkpoints["CLIP"])
    assert half_changed.status().model_change is None
    half_changed.add()
    assert subject_rows(half_changed) == {"CLIP": 1}


def test_sketches_keep_the_default_model_and_going_back_works(library, photos, checkpoints):
    library.descriptors.disable("instance", "patches", wait=False)
    save(photos / "circle.jpg", shape("red"))
    save(photos / "square.jpg", shape("blue", "square"))
    library.add(photos)
    before = scores(library, "a blue square")
    choose(library, checkpoints["Siglip"])
    library.add()
    assert subject_rows(library) == {"Siglip": 2}
    assert names(library.search(Sketch(outline("square")), k=1)) == ["square.jpg"]
    choose(library, "default")
    library.add()
    assert (library.status().model, len(subject_rows(library))) == (MODEL_ID, 1)
    assert scores(library, "a blue square") == pytest.approx(before, abs=0.01)


def test_a_folder_is_known_by_its_content(filled, checkpoints, tmp_path):
    moved, model = shutil.copytree(checkpoints["CLIP"], tmp_path / "moved"), filled.status().model
    choose(filled, moved)
    assert (filled.status().model, filled.status().model_change) == (model, None)

    weights = bytearray((moved / "model.safetensors").read_bytes())
    weights[8 + int.from_bytes(weights[:8], "little")] ^= 1
    (moved / "model.safetensors").write_bytes(weights)
    assert "has changed" in filled.search("a boat").notice
    choose(filled, moved)
    filled.add()
    assert subject_rows(filled) == {"moved": 6}
