"""Any sequence of everyday steps leaves the library as a simple model says."""

import copy
import os
import shutil
import tempfile
from functools import cache
from io import BytesIO
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from findsight import Example, Library
from tests.hardening.effort import EFFORT
from tests.hardening.model import Model, Thing
from tests.support import blotches

CAPTIONS = ["harbour", "mine", "forest"]

picks = st.integers(0, 5)
folders = st.sampled_from(["", "box/", "box/inner/", "Łódź/"])
captions = st.sampled_from(CAPTIONS)
with_files = precondition(lambda self: self.model.present)


@cache
def picture(content):
    blotches(content).save(file := BytesIO(), "PNG")
    return file.getvalue()


class Archive(RuleBasedStateMachine):
    """Each step on disk is followed by a sync. No name is used twice, and no id may be."""

    def __init__(self, template, units, scratch):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.library = Library(shutil.copytree(template, self.folder / "library"))
        self.root = self.folder / "scans"
        self.root.mkdir()
        (self.root / "notes.txt").write_text("An empty folder would count as an absent drive.")
        self.library.add(self.root)
        self.model, self.backup = Model(units), None
        self.numbers, self.used_ids = count(1), set(units)
        for folder in ("", "box/"):
            self.add_a_new_picture(folder)

    def teardown(self):
        with self.library:
            report = self.library.check()
            assert (report.repaired, report.problems) == ([], [])

    @rule(folder=folders)
    def add_a_new_picture(self, folder):
        self._put(folder, next(self.numbers))

    @precondition(lambda self: self.model.things)
    @rule(pick=picks, folder=folders)
    def copy_or_bring_back(self, pick, folder):
        self._put(folder, self.model.things[_one_of(self.model.things, pick)].content)

    @with_files
    @rule(pick=picks, folder=folders, is_renamed=st.booleans())
    def move(self, pick, folder, is_renamed):
        thing = self._thing(pick)
        name = folder + (f"{next(self.numbers)}.png" if is_renamed else Path(thing.name).name)
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        (self.root / thing.name).rename(self.root / name)
        self.model.disk[name] = self.model.disk.pop(thing.name)
        thing.name = name
        self.library.add()

    @precondition(lambda self: len(self.model.present) > 1)
    @rule(pick=picks)
    def swap_names(self, pick):
        one, other = self._thing(pick), self._thing(pick + 1)
        if one.content != other.content:
            for old, new in [(one.name, "spare"), (other.name, one.name), ("spare", other.name)]:
                (self.root / old).rename(self.root / new)
                self.model.disk[new] = self.model.disk.pop(old)
            one.name, other.name = other.name, one.name
            self.library.add()

    @with_files
    @rule(pick=picks)
    def retouch(self, pick):
        thing = self._thing(pick)
        thing.content = next(self.numbers)
        self._write(thing.name, thing.content)
        self.library.add()

    @with_files
    @rule(pick=picks)
    def delete(self, pick):
        thing = self._thing(pick)
        (self.root / thing.name).unlink()
        del self.model.disk[thing.name]
        thing.name = None
        self.library.add()

    @with_files
    @rule(pick=picks)
    def remove(self, pick):
        id = _one_of(self.model.present, pick)
        self.library.remove(self.root / self.model.things[id].name)
        self.model.remove(id)

    @precondition(lambda self: self.model.kept_out)
    @rule(pick=picks)
    def add_what_was_removed(self, pick):
        name = _one_of(self.model.kept_out, pick)
        self.library.add(self.root / name)
        self._expect_arrival(name)

    @rule()
    def prune(self):
        assert self.library.prune().removed == self.model.prune()

    @with_files
    @rule(pick=picks, caption=st.sampled_from([*CAPTIONS, "", None]))
    def edit(self, pick, caption):
        id = _one_of(self.model.present, pick)
        self.library.edit(id, {"caption": caption})
        self._note("entered", {id: caption})

    @with_files
    @rule(pick=picks, unit=picks)
    def file_under_a_unit(self, pick, unit):
        id, unit = _one_of(self.model.present, pick), [*self.model.units, None][unit % 3]
        self.library.units.file([id], unit)
        self._note("unit", {id: unit})

    @with_files
    @rule(rows=st.dictionaries(picks, captions, min_size=1, max_size=3))
    def import_the_catalogue_again(self, rows):
        said = {_one_of(self.model.present, pick): caption for pick, caption in rows.items()}
        lines = [f"{Path(self.model.things[id].name).name},{text}" for id, text in said.items()]
        (table := self.folder / "catalogue.csv").write_text("\n".join(["file,caption", *lines]))
        assert self.library.import_metadata(table).matched == len(said)
        self._note("imported", dict.fromkeys(self.model.things) | said)

    @precondition(lambda self: self.model.changes)
    @rule()
    def undo(self):
        report = self.library.history.undo(self.model.undo())
        assert not any(kept.item for kept in report.kept)

    @rule()
    def back_up(self):
        self.library.backup(self.folder / "backup.zip", overwrite=True)
        self.backup = copy.deepcopy(self.model)

    @precondition(lambda self: self.backup)
    @rule()
    def restore_the_library_and_the_files(self):
        for name in self.model.disk:
            (self.root / name).unlink()
        self.model = copy.deepcopy(self.backup)
        for name, content in list(self.model.disk.items()):
            self._write(name, content)
        self.library.restore(self.folder / "backup.zip")
        self.library.add()

    @rule()
    def reopen(self):
        self.library.close()
        self.library = Library(self.folder / "library")

    @invariant()
    def items_and_filters_agree(self):
        model, hits = self.model, self.library.search(k=1000)
        assert {hit.id: (hit.path, hit.fields.get("caption")) for hit in hits} == {
            id: (self.root / thing.name, model.caption(id)) for id, thing in model.present.items()
        }
        for caption in CAPTIONS:
            expected = {id for id in model.present if model.caption(id) == caption}
            assert self._found(where=f"caption:{caption}") == expected
        for unit in model.units:
            filed = {id for id, thing in model.present.items() if thing.unit == unit}
            assert self._found(where=f"in:#{unit}") == filed

    @invariant()
    def a_picture_finds_itself_and_its_copies_first(self):
        present = self.model.present
        for content in {thing.content for thing in present.values()}:
            copies = {id for id, thing in present.items() if thing.content == content}
            query = Example(picture(content), using="colour_grid")
            assert self._found(query=query, k=len(copies)) == copies

    def _found(self, k=1000, **search):
        return {hit.id for hit in self.library.search(k=k, **search)}

    def _thing(self, pick):
        return self.model.things[_one_of(self.model.present, pick)]

    def _write(self, name, content):
        (path := self.root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture(content))
        os.utime(path, (moment := 10**9 + 10 * next(self.numbers), moment))  # no two are alike
        self.model.disk[name] = content

    def _put(self, folder, content):
        self._write(name := f"{folder}{next(self.numbers)}.png", content)
        self.library.add()
        self._expect_arrival(name)

    def _expect_arrival(self, name):
        """It is an item with this content that had gone, if there is one, or else a new one."""
        [id] = [hit.id for hit in self.library.search(k=1000) if hit.path == self.root / name]
        content = self.model.disk[name]
        if gone := self.model.gone_with(content):
            assert id in gone
            self.model.things[id].name = name
        else:
            assert id not in self.used_ids
            self.model.things[id] = Thing(name, content)
        self.used_ids.add(id)

    def _note(self, source, values):
        if replaced := self.model.say(source, values):
            self.model.changes.append((self.library.history.list(k=1)[0].id, replaced))


def _one_of(choices, pick):
    return sorted(choices)[pick % len(choices)]


@pytest.mark.usefixtures("without_models")
def test_the_library_agrees_with_a_simple_model(library, tmp_path):
    units = {
        library.units.create(caption, "fonds", fields={"caption": caption}).id: caption
        for caption in CAPTIONS[:2]
    }
    library.close()
    run_state_machine_as_test(
        seed(EFFORT)(lambda: Archive(library.path, units, tmp_path.resolve())),
        settings=settings(
            max_examples=3 * EFFORT,
            stateful_step_count=30,
            phases=[Phase.generate],  # the steps are printed, and shrinking them takes minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
