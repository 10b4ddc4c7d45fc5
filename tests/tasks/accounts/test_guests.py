from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from findsight import FilterError, ForbiddenError, InputError, LimitError, NotFoundError
from findsight.catalogue.filters import filter_mask
from findsight.core.plain import to_json
from tests.fronts import client_of
from tests.tasks.accounts.planting import PRIVATE, SECRET, unit_with


@pytest.fixture
def guest(archive):
    return archive.library.seen_by(None)


def pixels(jpeg):
    return np.asarray(Image.open(BytesIO(jpeg)), int)


def test_a_guest_sees_only_what_is_published(archive, guest):
    [hit] = hits = guest.search(facets=["title", "date", "tag", "folder"])
    assert hit.fields == {"title": "Harbour", "date": "1891", "width": 1280, "height": 960}
    assert hit.path.as_posix() == f"open/{hit.id}"
    counts = {name: [(c.value, c.count) for c in facet] for name, facet in hits.facets.items()}
    assert counts == {"title": [("Harbour", 1)], "date": [("1891", 1)], "tag": [], "folder": []}
    assert hits.total == guest.status().items == guest.explore.overview().total == 1
    assert [(b.name, b.count) for b in guest.browse.tree(depth=9).branches] == [("open", 1)]
    assert [branch.name for branch in guest.browse.place(hit.id)] == ["open"]
    for id in (archive.staff, *archive.hidden):
        with pytest.raises(NotFoundError):
            guest.preview(id)


def test_a_published_album_tells_nothing_of_its_pictures_folders_or_units(archive, guest):
    library, staff = archive.library, archive.staff
    album, unit = library.albums.create("Shown", [staff]), unit_with(library, PRIVATE, staff)
    library.access.publish(album)
    library.access.publish_fields("date")
    try:
        assert [shown.name for shown in guest.albums.list()] == ["Shown"]
        assert guest.browse.place(staff) == guest.units.structure(staff).above == []
        told = guest.browse.around(staff, order="file"), guest.units.description(staff)
        assert PRIVATE not in to_json([*told, guest.browse.tree(of="units"), guest.search()])
    finally:
        library.access.publish_fields(["title", "date"])
        library.albums.delete(album)
        library.units.delete(unit)


@pytest.mark.parametrize(
    "where",
    [
        f"caption:{PRIVATE}",
        f"caption:{PRIVATE[:4]}*",
        PRIVATE,
        f"name:{PRIVATE}",
        f"path:{PRIVATE}",
        f"comment:{PRIVATE}",
        "has:tag",
        "rating:>=1",
        "has:gps",
        "near:46.1,-112.9,5km",
    ],
)
def test_no_filter_probes_an_unpublished_field(archive, guest, where):
    assert archive.item in [hit.id for hit in archive.library.search(where=where)]
    assert not guest.search(where=where)


def test_nor_do_words_spelling_or_the_map(archive, guest):
    own = archive.library
    for word in (PRIVATE, SECRET):
        assert own.search(word + "s").suggestion == word
        assert guest.search(word + "s").suggestion is None
    assert own.search(PRIVATE, where=f"id:{archive.item}")[0].score > 0.5
    assert guest.search(PRIVATE)[0].score < 0.5
    assert len(guest.explain(PRIVATE, archive.item)) < len(own.explain(PRIVATE, archive.item))
    assert (own.places.map().located, guest.places.map().located) == (4, 0)


def test_an_editors_counts_leave_out_what_is_restricted(archive):
    def counts(library):
        return (
            library.status().items,
            library.explore.overview().total,
            library.places.map().located,
            len(library.duplicates()),
            next(field.labels for field in library.labels.fields() if field.name == "tag"),
        )

    assert counts(archive.library) == (5, 5, 4, 1, 2)
    assert counts(archive.library.seen_by("Eve")) == (2, 2, 1, 0, 1)


def test_the_names_of_hidden_fields_and_collections_are_not_suggested(archive, guest):
    editor = archive.library.seen_by("Eve")
    assert f"{PRIVATE}_donor" in set(editor.fields()) - set(guest.fields())
    for where in (f"{SECRET}_by:x", f'album:"{SECRET} album"', f'in:"{SECRET} box"'):
        with pytest.raises(FilterError):
            editor.search(where=where)
    for where in ("zqsecrat_by:x", 'album:"zqsecrat album"'):
        with pytest.raises(FilterError) as refusal:
            editor.search(where=where)
        assert SECRET not in str(refusal.value)


def test_publishing_a_field_and_taking_it_back_apply_at_once(archive, guest):
    try:
        archive.library.access.publish_fields(["title", "date", "tags", "name"])
        [hit] = guest.search(where="has:tag")
        assert hit.path.as_posix() == f"open/{PRIVATE}.jpg"
    finally:
        archive.library.access.publish_fields(["title", "date"])
    assert not guest.search(where="has:tag")
    with pytest.raises(InputError, match="did you mean title"):
        archive.library.access.publish_fields("titel")


def test_a_link_that_shows_all_fields_leaves_nothing_in_the_guests_caches(archive, guest):
    share = archive.library.shares.create(archive.item, full=True)
    with archive.library.shares.open(share.path.split("/")[3])._workspace.catalogue.view() as view:
        assert filter_mask(view, "has:caption").sum() == 1
    assert not guest.search(where="has:caption")
    archive.library.shares.revoke(archive.item)


def test_a_guest_gets_only_previews_without_metadata(archive, guest):
    preview = archive.library.preview(archive.item)
    assert guest.picture(archive.item, 4096) == preview
    assert PRIVATE.encode() not in preview
    assert not {"exif", "xmp", "comment"} & Image.open(BytesIO(preview)).info.keys()
    try:
        archive.library.access.watermark("© Łódź Archive")
        marked = guest.preview(archive.item)
        assert archive.library.seen_by("Eve").preview(archive.item) == preview
    finally:
        archive.library.access.watermark(None)
    changed = abs(pixels(marked) - pixels(preview)).max(axis=2) > 40
    assert 0.005 < changed.mean() < 0.2


def test_in_python_too_a_role_binds(archive, guest):
    editor = archive.library.seen_by("eve")
    for refused in (
        lambda: guest.original(archive.item),
        lambda: guest.edit(archive.item, {"title": "Mine"}),
        lambda: guest.albums.create("Mine"),
        lambda: guest.search(exact=True),
        lambda: editor.remove(archive.root),
        lambda: editor.access,
        lambda: editor.schemes.define("Mine", {"box": []}),
        lambda: editor.units.create("Mine", "fonds"),
        lambda: editor.units.file([archive.item], None),
        lambda: editor.places.write([archive.item]),
        lambda: editor.descriptors.disable("palette"),
        lambda: editor.seen_by("Ada"),
    ):
        with pytest.raises(ForbiddenError):
            refused()
    with pytest.raises(LimitError):
        guest.search(k=10_001)


@pytest.mark.parametrize("format", ["json", "zip", "jsonl", "xmp", "dc", "ead", "mpeg7", "didl"])
def test_an_editors_export_holds_nothing_restricted(archive, format):
    def exported(library):
        asked = [archive.item, *archive.hidden, archive.secrets.unit]
        content = b"".join(library.exporting(asked, format=format))
        if not content.startswith(b"PK"):
            return content
        with ZipFile(BytesIO(content)) as files:
            return b"".join(name.encode() + files.read(name) for name in files.namelist())

    assert SECRET.encode() in exported(archive.library)
    assert SECRET.encode() not in exported(archive.library.seen_by("Eve"))


def test_uploads_and_downloads_belong_to_their_account(archive):
    accounts, http = archive.library.accounts, client_of(archive.library)
    ada, eve = (
        {"Authorization": f"Bearer {accounts.create_token(name, 'shelves').secret}"}
        for name in ("Ada", "Eve")
    )
    picture = archive.library.preview(archive.secrets.item)
    upload = http.post("/api/uploads", content=picture, headers=ada).json()["id"]
    export = http.post("/api/exports", json={"format": "csv"}, headers=ada).json()["id"]
    for path in (f"/api/uploads/{upload}", f"/api/exports/{export}"):
        assert [http.get(path, headers=who).status_code for who in (ada, eve)] == [200, 404]
    large = http.post("/api/uploads", content=bytes(25_000_001))
    assert large.json()["error"] == "a guest can send at most 25 MB"
