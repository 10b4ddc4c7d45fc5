import shutil

import numpy as np
import pytest

from findsight import Example, InputError, NotFoundError
from findsight.ingest import reading, removal
from tests.support import bytes_below, ids_by_name, listed, save, write_xmp


@pytest.fixture
def private(library, photos):
    save(photos / "kept.jpg", 1)
    save(photos / "confidential/xylophone.jpg", 2)
    write_xmp(photos / "confidential/xylophone.xmp", "quetzalcoatl")
    library.add(photos)
    return photos / "confidential"


def test_no_byte_derived_from_a_removed_path_stays_on_disk(library, private):
    item = ids_by_name(library)["xylophone.jpg"]
    ids, vectors = library.vectors()
    row = np.rint(vectors[ids == item][0] * 32767).astype("<i2").tobytes()
    traces = [b"confidential", b"xylophone", b"uetzalcoatl", library.preview(item)[-200:-150], row]
    assert all(trace in bytes_below(library.path) for trace in traces)
    assert library.remove(private).removed == 1
    assert [trace for trace in traces if trace in bytes_below(library.path)] == []
    assert len(library.search("anything")) == 1
    assert library.check().repaired == []


@pytest.mark.usefixtures("without_models")
@pytest.mark.parametrize("next_job", ["add", "prune", "restore"])
def test_the_next_job_finishes_a_remove_that_was_killed(library, private, monkeypatch, next_job):
    def killed(*_, **__):
        raise KeyboardInterrupt

    earlier = library.snapshots.take("daily")
    with monkeypatch.context() as patch:
        patch.setattr(removal, "collect_garbage", killed)
        with pytest.raises(KeyboardInterrupt):
            library.remove(private)
    library.snapshots.take("import")
    assert b"uetzalcoatl" in earlier.path.read_bytes()
    getattr(library, next_job)(*[earlier.name] * (next_job == "restore"))
    left = bytes_below(library.path)
    assert [word for word in (b"confidential", b"xylophone", b"uetzalcoatl") if word in left] == []
    assert listed(library) == ["kept.jpg"]


def test_a_saved_search_loses_its_copy_of_a_removed_example(library, photos, private):
    copy = photos / "copy.jpg"
    copy.write_bytes((private / "xylophone.jpg").read_bytes())
    library.add(photos)
    library.searches.save("Kept", Example(photos / "kept.jpg"))
    saved = library.searches.save("Private", Example(private / "xylophone.jpg"))
    library.searches.rename(saved, "Renamed")
    library.snapshots.take("daily")
    trace = saved.request["query"]["preview"][-200:-150].encode()
    library.remove(private)
    assert library.searches.run(saved)[0].path == copy
    assert trace in bytes_below(library.path)
    library.remove(copy)
    assert trace not in bytes_below(library.path)
    with pytest.raises(NotFoundError, match="example was erased"):
        library.searches.run(saved)
    library.history.undo()
    assert library.searches.get(saved).name == "Private"
    assert len(library.searches.run("Kept")) == 1


@pytest.mark.parametrize("name", ["", "xylophone.jpg"])
def test_a_removed_path_stays_out_until_it_is_added_by_name(library, photos, private, name):
    library.remove(private / name)
    library.add(photos)
    assert listed(library) == ["kept.jpg"]
    library.add(private / name)
    assert listed(library, "title:quetzalcoatl") == ["xylophone.jpg"]


def test_removing_a_root_empties_the_library(library, photos, private):
    assert library.remove(photos).removed == 2
    assert (library.status().roots, listed(library, "kind:folder OR kind:picture")) == ([], [])
    assert library.add(photos).added == 2


def test_edits_are_not_derived_and_stay_until_a_prune(library, private):
    library.edit(ids_by_name(library)["xylophone.jpg"], {"caption": "years of research"})
    assert library.remove(private).edited == 1
    assert b"uetzalcoatl" not in bytes_below(library.path)
    library.add(private)
    assert listed(library, "caption:research title:quetzalcoatl") == ["xylophone.jpg"]
    library.remove(private)
    library.prune()
    assert b"research" not in bytes_below(library.path)


def test_a_copy_elsewhere_keeps_what_the_two_shared(library, photos, private):
    (photos / "copy.jpg").write_bytes((private / "xylophone.jpg").read_bytes())
    library.add(photos)
    library.remove(private)
    assert len(library.search("anything")) == 2
    assert library.preview(ids_by_name(library)["copy.jpg"])


def test_a_path_that_is_not_in_the_library_is_an_error(library, photos, private):
    with pytest.raises(NotFoundError, match="not in the library"):
        library.remove(private, photos / "mistyped")
    assert len(listed(library)) == 2


def test_a_removed_path_is_followed_through_renames_and_then_forgotten(library, photos):
    save(photos / "trip/kept.jpg", 1)
    library.add(save(photos / "trip/private.jpg", 2).parents[1])
    library.remove(photos / "trip/private.jpg")
    (photos / "trip").rename(photos / "journey")
    library.add(photos)
    assert (listed(library), library.status().removed) == (["kept.jpg"], 1)
    (photos / "journey").rename(photos / "trip")
    (photos / "trip/private.jpg").unlink()
    library.add(photos)
    library.add(save(photos / "trip/private.jpg", 3).parents[1])
    assert listed(library) == ["kept.jpg", "private.jpg"]


def test_a_copy_that_has_gone_does_not_keep_a_removed_picture(library, photos, private):
    copy = shutil.copy(private / "xylophone.jpg", photos / "copy.jpg")
    library.add(photos)
    trace = library.preview(ids_by_name(library)["copy.jpg"])[-200:-150]
    copy.unlink()
    library.add(photos)
    library.remove(private)
    assert trace not in bytes_below(library.path)


def test_pruning_waits_until_moved_files_have_been_read(library, photos, private, monkeypatch):
    library.edit(ids_by_name(library)["kept.jpg"], {"title": "Mine"})
    (photos / "kept.jpg").rename(photos / "moved.jpg")
    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_entries", lambda *_: None)  # as if killed after the walk
        library.add(photos)
    with pytest.raises(InputError, match="not yet read"):
        library.prune()
    library.add(photos)
    assert listed(library, "title:mine") == ["moved.jpg"]


@pytest.mark.usefixtures("without_models")
def test_the_space_of_removed_items_is_given_back(library, photos):
    def sizes():
        library._store.catalogue.flush_log()
        library._store.previews.database.flush_log()
        parts = ("findsight.sqlite*", "previews.sqlite*", "descriptors/*")
        return np.array([sum(f.stat().st_size for f in library.path.glob(p)) for p in parts])

    library.add(save(photos / "kept.jpg", 0).parent)
    before = sizes()
    for number in range(1, 13):
        save(photos / f"many/{number}.jpg", number)
        write_xmp(photos / f"many/{number}.xmp", " ".join(f"w{number}x{n}" for n in range(900)))
    library.add(photos)
    growth = sizes() - before
    library.remove(photos / "many")
    assert (growth > 10_000).all()
    assert (sizes() - before <= growth * [0.2, 0, 0]).all()
