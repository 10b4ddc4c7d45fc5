import pytest

from findsight import InputError, LimitError, NotFoundError
from findsight.catalogue.comments.anchoring import Anchor, locate
from tests.annotators.documents import write_srt
from tests.reels import write_reel
from tests.support import save
from tests.tasks.commenting.finding import by_words, ids

LETTER = (
    "Butte, 3 March 1891. Dear Sir, Mr Daly has left for Anaconda with the survey. "
    "The smelter stands idle until Mr Daly returns from the Northern Pacific Railway."
)


def test_comments_are_found_by_words_until_they_are_changed_or_deleted(bare):
    first = bare.comments.add(1, "The old mill at Łódź")
    boxed = bare.comments.add(2, "A later mill", box=(300, 50, 200, 100))
    assert (first.author, first.edited, boxed.box) == (None, None, (300, 50, 100, 100))
    assert ids(bare, "comment:mill") == ids(bare, "has:comment") == ids(bare, "mil*") == [1, 2]
    assert ids(bare, 'comment:="a later mill"') == [2]
    assert by_words(bare, "lodz mill") == [1]
    [hit] = bare.search(where="comment:later")
    assert (hit.excerpt, bool(hit.outlines)) == ("A later mill", True)

    assert bare.comments.edit(first, "A brewery").edited
    assert (ids(bare, "comment:mill"), ids(bare, "comment:brewery")) == ([2], [1])
    assert [comment.item for comment in bare.comments.list()] == [2, 1]
    bare.comments.delete(boxed)
    assert ids(bare, "comment:mill") == bare.comments.list(2) == []
    with pytest.raises(NotFoundError):
        bare.comments.get(boxed)


def test_marked_words_are_found_beside_the_items_own_fields(bare):
    bare.edit(1, {"transcription": LETTER, "person": "Ida Clark", "date": "1900"})
    bare.comments.add(1, quote="Mr Daly", mark="person", name="Marcus Daly")
    bare.comments.add(1, quote="Northern Pacific Railway", mark="institution")
    bare.comments.add(1, quote="3 March 1891", mark="date", name="1891-03-03")
    place = bare.comments.add(1, quote="Anaconda", mark="place")
    for where in ('person:="marcus daly" person:clark', 'person:"mr daly"', "institution:pacific"):
        assert ids(bare, where) == [1]
    assert ids(bare, "mentioned_date:1890s has:place") == [1]
    assert ids(bare, "date:1891 OR place:daly") == []
    bare.comments.edit(place, "Or is it the mine?", mark="")
    assert ids(bare, "place:anaconda") == []


def test_a_span_follows_its_words_through_corrections(bare):
    bare.edit(1, {"transcription": LETTER})
    second = LETTER.rindex("Mr Daly")
    comment = bare.comments.add(1, "Which Daly?", quote="Mr Daly", offset=second)

    def span_in(text):
        bare.edit(1, {"transcription": text})
        span = bare.comments.get(comment).span
        assert span.quote == "Mr Daly"
        return span.offset, span.current

    assert span_in(f"[Page 1] {LETTER}") == (second + 9, "Mr Daly")
    assert span_in(LETTER.replace("Mr Daly returns", "Mr. Daley returns")) == (second, "Mr. Daley")
    assert span_in(LETTER.partition(" The smelter")[0]) == (None, None)
    assert span_in("") == (None, None)
    assert span_in(LETTER) == (second, "Mr Daly")


@pytest.mark.parametrize(
    ("old", "quote", "new", "current"),
    [
        ("Signed, Jon Smth", "Jon Smth", "Signed, John Smith", "John Smith"),
        ("Helna, 2 May", "Helna", "Helena, 2 May", "Helena"),
        ("私は東京タワーに行った", "東京タワー", "昨日私は東京タワーへ行った", "東京タワー"),
        ("to Butte by rail", "Butte", "nothing of the kind", None),
    ],
)
def test_anchors_hold_at_the_ends_of_a_text_and_without_spaces(old, quote, new, current):
    place = locate(new, Anchor.at(old, old.index(quote), old.index(quote) + len(quote)))
    assert (place and new[slice(*place)]) == current


def test_undoing_brings_a_comment_back_into_the_results(bare):
    comment = bare.comments.add(1, "Forged", box=(10, 10, 30, 30))
    bare.comments.edit(comment, "Genuine")
    bare.history.undo()
    bare.comments.delete(comment)
    bare.history.undo()
    assert bare.comments.list() == [comment]
    assert (ids(bare, "comment:forged"), ids(bare, "comment:genuine")) == ([1], [])


def test_what_points_nowhere_is_refused(bare):
    for arguments, message in [
        ({"item": 7}, "folder"),
        ({"text": " "}, "needs some text"),
        ({"box": (500, 0, 10, 10)}, "outside the picture"),
        ({"start": 1}, "no times"),
        ({"quote": "nowhere"}, "not in the transcription"),
        ({"mark": "person"}, "name the person"),
        ({"mark": "date", "name": "01/02/1900"}, "only one way"),
    ]:
        with pytest.raises(InputError, match=message):
            bare.comments.add(**{"item": 1, "text": "x"} | arguments)
    with pytest.raises(LimitError):
        bare.comments.add(1, "x" * 10_001)
    assert bare.comments.list() == []


def test_a_time_finds_its_shots(library, photos, without_models):
    write_srt(photos / "film.srt", (0.2, 0.9, "Good morning."), (2.2, 2.8, "Here is Basel."))
    write_reel(photos / "film.mp4", [1, 2, 3])
    library.add(photos)
    first, second, third = ids(library, None)
    [video] = ids(library, "kind:video")
    assert library.comments.add(first, "A splice", start=1.5).item == second
    library.comments.add(video, "Faded", start=0.5, end=2)
    library.comments.add(third, "Reversed")
    town = library.comments.add(video, quote="Basel", mark="place")
    assert (town.item, town.start, town.end, town.span.field) == (third, 2.2, 2.8, "subtitles")
    assert ids(library, "comment:faded") == [first, second]
    assert ids(library, "comment:reversed") == ids(library, "place:basel") == [third]
    assert ids(library, "comment:splice kind:video") == [video]
    assert [(hit.id, hit.moment) for hit in library.search(where="splice")] == [(second, 1.5)]
    assert [comment.start for comment in library.comments.list(first)] == [0.5, 1.5, 2, 2.2]
    with pytest.raises(InputError, match="ends at"):
        library.comments.add(video, "Late", start=60)


def test_comments_outlast_a_move_and_a_removal_but_not_a_prune(library, photos, without_models):
    path = save(photos / "a.png", 1)
    save(photos / "other.png", 2)  # an empty folder would be taken for an absent drive
    library.add(photos)
    comment = library.comments.add(path, "Retouched", box=(8, 8, 16, 16))
    path = path.rename(photos / "b.png")
    library.add(photos)
    assert library.comments.list(path) == [comment]
    assert library.remove(path).edited == 1
    assert library.comments.list() == []
    library.add(path)
    assert library.comments.list() == [comment]
    path.unlink()
    library.add(photos)
    assert library.prune().edited == 1
    with library._store.catalogue.read() as db:
        assert db.execute("SELECT * FROM words_of_comments('retouched')").fetchall() == []
