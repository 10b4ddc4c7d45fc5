import pytest

from findsight import InputError, NotFoundError
from tests.support import listed, save, write_xmp


@pytest.fixture
def item(library, photos, without_models):
    save(photos / "a.jpg", 1)
    write_xmp(photos / "a.xmp", "Harbour")
    library.add(photos)
    return library.search()[0]


def test_a_persons_value_beats_the_files_even_after_a_rescan(library, photos, item):
    library.edit(item.id, {"title": "Quay"})
    write_xmp(photos / "a.xmp", "Pier at night")
    library.add(photos)
    assert library.item(item.id).fields["title"] == "Quay"
    assert (listed(library, "title:quay"), listed(library, "title:pier")) == (["a.jpg"], [])
    assert library.edit(item.id, {"title": None}).fields["title"] == "Pier at night"


def test_an_empty_text_clears_a_field(library, item):
    assert "title" not in library.edit(item.id, {"title": ""}).fields
    assert listed(library, "has:title OR title:harbour") == []


def test_values_keep_their_type(library, item):
    fields = library.edit(item.id, {"rating": "4", "identifier": "007", "Tags": "sea"}).fields
    assert (fields["rating"], fields["identifier"], fields["tag"]) == (4, "007", ["sea"])


@pytest.mark.parametrize(
    "wrong", [{"date": "01/02/2024"}, {"rating": "nan"}, {"width": 1}, {"a b": "c"}]
)
def test_a_refused_edit_changes_nothing(library, item, wrong):
    with pytest.raises(InputError):
        library.edit(item.id, {"caption": "kept out", **wrong})
    assert library.item(item.id).fields == item.fields


def test_an_unknown_item_is_not_found(library):
    with pytest.raises(NotFoundError):
        library.edit(10**30, {"title": "x"})
