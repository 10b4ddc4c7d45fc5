"""A small archive with words planted wherever something could leak."""

import shutil
from contextlib import contextmanager
from types import SimpleNamespace
from typing import NamedTuple

from PIL import ExifTags, Image

from findsight import Example, Library
from findsight.catalogue.values import Source, set_fields
from tests.support import ids_by_name, save, shape

SECRET = "zqsecret"  # is in all that is restricted
PRIVATE = "zqprivate"  # is in all else that is not published
PASSWORD = "a long password"
ROLES = {"Gil": "guest", "Eve": "editor", "Ada": "archivist"}


class Targets(NamedTuple):
    """The ids that a walk over the routes asks about."""

    item: int
    folder: int
    unit: int
    album: int
    search: int
    comment: int
    change: int


def unit_with(library, title, *files, above=None):
    unit = library.units.create(title, "series" if above else "fonds", parent=above).id
    library.units.file(files, unit)
    return unit


@contextmanager
def plant(folder):
    """One picture is published, one is only for staff, and three are restricted in three ways."""
    root = folder / f"{PRIVATE} drive"
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = PRIVATE
    harbour = save(
        root / f"open/{PRIVATE}.jpg", shape(size=(1280, 960)), exif=exif, comment=PRIVATE
    )
    save(root / f"{PRIVATE} staff/staff.jpg", shape("blue", "square"))
    (root / f"open/{SECRET} box").mkdir()
    for name in (f"{SECRET} box/{SECRET}-1", f"{SECRET}-2", f"{SECRET}-3"):
        shutil.copy(harbour, root / f"open/{name}.jpg")  # so that each is a duplicate
    with Library(folder / f"{PRIVATE} library") as library:
        library.descriptors.disable("instance", "patches", "layout", wait=False)
        library.add(root)
        ids = ids_by_name(library)
        item, staff = ids[harbour.name], ids["staff.jpg"]
        boxed, in_album, filed = hidden = [ids[f"{SECRET}-{n}.jpg"] for n in (1, 2, 3)]
        own = {"title": "Harbour", "date": "1891", "caption": PRIVATE, "tag": PRIVATE, "rating": 4}
        library.edit(item, own | {f"{PRIVATE}_donor": "Smith"})
        library.edit(staff, {"title": PRIVATE, "date": "1902"})
        for id in hidden:
            library.edit(id, {"title": SECRET, "date": "1777", "tag": SECRET, f"{SECRET}_by": "x"})
        with library._store.catalogue.write() as db:  # an edit would load the gazetteer
            for id in (item, *hidden):
                set_fields(db, id, Source.PERSON, {"latitude": [46.1], "longitude": [-112.9]})
        library.comments.add(item, PRIVATE)
        secrets = Targets(
            item=boxed,
            folder=library.browse.place(boxed)[-1].id,
            unit=unit_with(library, f"{SECRET} papers", filed),
            album=library.albums.create(f"{SECRET} album", [in_album]).id,
            search=library.searches.save(f"Like {SECRET}", Example(boxed)).id,
            comment=library.comments.add(boxed, SECRET).id,
            change=library.history.list(k=1)[0].id,
        )
        library.searches.save("Boxed", where=f'in:"{SECRET} box"')
        for name, role in reversed(ROLES.items()):
            library.accounts.add(name, PASSWORD, role=role)
        for collection in (secrets.folder, secrets.unit, secrets.album):
            library.access.restrict(collection)
        library.access.publish(root / "open")
        library.access.publish_fields(["title", "date"])
        yield SimpleNamespace(
            library=library, root=root, item=item, staff=staff, hidden=hidden, secrets=secrets
        )
