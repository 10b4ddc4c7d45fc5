"""What the victim of a fault is doing, and the facts by which its library is judged afterwards."""

import json
import os
import shutil
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from findsight import Library, NotFoundError
from tests.support import blotches, ids_by_name, save, with_only, write_xmp

DESCRIPTORS = "fingerprint", "colour_grid"  # which need no model


class Step(NamedTuple):
    """It is acknowledged when `do` returns. One that is not atomic may be left half done."""

    do: Callable[[Library], object]
    is_atomic: bool = True


class Scene:
    """A library with people's work in it, whose photos have changed since it last looked."""

    def __init__(self, folder):
        self.photos, self.library = folder / "drive/photos", folder / "original"
        self._folder = folder
        for seed, name in enumerate(("a/1.jpg", "a/2.jpg", "a/3.png", "b/4.jpg", "b/c/5.jpg")):
            save(self.photos / name, seed)
        save(self.photos / "b/c/6.jpg", 6)
        shutil.copy(self.photos / "a/1.jpg", self.photos / "b/copy.jpg")
        with with_only(Library(self.library), *DESCRIPTORS) as library:
            library.add(self.photos)
            self.ids = ids_by_name(library)
            for name in ("1.jpg", "2.jpg", "3.png", "4.jpg"):
                library.edit(self.ids[name], {"title": f"Title of {name}"})
            library.albums.create("Best", [self.ids["2.jpg"], self.ids["1.jpg"]])
            library.comments.add(self.ids["2.jpg"], "Taken from the pier")
            library.import_metadata(self._table("early.csv", "new.jpg,Awaited,late"))
        self._change_photos()

    def stories(self):
        one, two, four = (self.ids[name] for name in ("1.jpg", "2.jpg", "4.jpg"))
        rows = "1.jpg,Shaft,ore", "4.jpg,Hoist,ore", "5.jpg,Dump,slag", "lost.jpg,Lost,"
        first, second = self._table("first.csv", *rows), self._table("second.csv", "6.jpg,Pit,")
        return {
            "ingest": [Step(lambda library: library.add(), is_atomic=False)],
            "import": [
                Step(lambda library: library.import_metadata(first)),
                Step(lambda library: library.import_metadata(second)),
                Step(lambda library: library.history.undo()),
            ],
            "editing": [
                Step(lambda library: library.edit(one, {"title": "Harbour", "rating": 4})),
                Step(lambda library: library.edit_many([one, two, four], add={"tag": "sea"})),
                Step(lambda library: library.albums.add("Best", [four])),
                Step(lambda library: library.comments.add(four, "The old crane")),
                Step(lambda library: library.units.create("Port authority", "fonds")),
                Step(lambda library: library.history.undo()),
            ],
            "compaction": [
                Step(lambda library: _remove(library, self.photos / "b/c"), is_atomic=False),
                Step(lambda library: _remove(library, self.photos / "b/4.jpg"), is_atomic=False),
                Step(lambda library: library.prune(), is_atomic=False),
            ],
        }

    def facts(self, library):
        """All that a user can see. New items may get their ids in any order."""
        items = [*library.search(k=100), *library.search(where="kind:unit")]
        names = {item.id: (item.where, item.page) for item in items}
        facts = {("id", *names[id], id) for id in self.ids.values() if id in names}
        for item in items:
            facts |= {(*names[item.id], name, json.dumps(v)) for name, v in item.fields.items()}
            if item.path:
                facts.add(("preview", *names[item.id], zlib.crc32(library.preview(item.id))))
        for name in DESCRIPTORS:
            ids, rows = library.vectors(name)
            facts |= {(name, *names[id], zlib.crc32(r)) for id, r in zip(ids, rows, strict=True)}
        for album in library.albums.list():
            members = library.albums.ids(album)
            facts |= {("member", album.name, *names[id]) for id in members if id in names}
        for comment in library.comments.list():
            facts.add(("comment", comment.id, names.get(comment.item), comment.text))
        return facts | {("change", change.id, change.summary) for change in library.history.list()}

    def _table(self, name, *rows):
        (path := self._folder / name).write_text("\n".join(["file,title,tags", *rows]))
        return path

    def _change_photos(self):
        (self.photos / "d").mkdir()
        os.rename(self.photos / "a/2.jpg", self.photos / "d/moved.jpg")
        save(self.photos / "a/3.png", 30)
        write_xmp(self.photos / "b/4.xmp", "From a sidecar")
        (self.photos / "b/c/5.jpg").unlink()
        save(self.photos / "d/new.jpg", 7)
        save(self.photos / "d/e/pages.pdf", 8, save_all=True, append_images=[blotches(9)])
        (self.photos / "d/broken.jpg").write_bytes(b"\xff\xd8\xff and no more")


def _remove(library, path):
    with suppress(NotFoundError):  # the interrupted try had come that far
        library.remove(path)


def state_of(folder):
    """Any write changes it, even that of a file which is deleted again."""
    paths = [folder, *folder.rglob("*")]
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in paths}
