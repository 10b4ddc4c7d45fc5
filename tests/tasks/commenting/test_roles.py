import pytest

from findsight import NotFoundError
from findsight.core.errors import ForbiddenError
from tests.tasks.commenting.finding import by_words, ids


def test_a_comment_is_its_authors(bare):
    ada = bare.seen_by(bare.accounts.add("ada", None, role="archivist"))
    ben, cy = (bare.seen_by(bare.accounts.add(name, None)) for name in ("ben", "cy"))
    comment = ben.comments.add(1, "Mine")
    assert ben.comments.edit(comment, "Still mine").author == "ben"
    for refused in (
        lambda: ada.comments.edit(comment, "Hers"),
        lambda: cy.comments.delete(comment),
        lambda: ben.vocabulary.add("Dogs"),
    ):
        with pytest.raises(ForbiddenError):
            refused()
    ada.comments.delete(comment)


def test_guests_see_only_the_comments_and_terms_of_published_fields(bare):
    bare.vocabulary.add("Dogs", synonyms="hounds")
    bare.edit(1, {"transcription": "To Marcus Daly", "tag": "Dogs"})
    plain = bare.comments.add(1, "Forged")
    bare.comments.add(1, quote="Daly", mark="person")
    bare.comments.add(2, "Forged too")
    bare.access.publish(bare.albums.create("Shown", 1))
    guest = bare.seen_by(None)

    def seen_with(*fields):
        bare.access.publish_fields(fields)
        found = [ids(guest, where) for where in ("comment:forged", "person:daly", "tag:hounds")]
        return len(guest.comments.list()), guest.vocabulary.narrower().total, *found

    assert seen_with("person") == (0, 0, [], [], [])
    assert by_words(guest, "forged") == []
    with pytest.raises(NotFoundError):
        guest.comments.get(plain)
    assert seen_with("comment", "person") == (1, 0, [1], [], [])
    assert seen_with("comment", "person", "transcription", "tag") == (2, 1, [1], [1], [1])
