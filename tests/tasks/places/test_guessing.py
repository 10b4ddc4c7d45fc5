import numpy as np
import pytest
from PIL import Image

from findsight import Example, InputError, NotFoundError
from tests.support import ids_by_name, listed, names
from tests.tasks.places.trip import BASEL, gpx, photo, street

WALK = gpx([("08:00", 47.55, 7.60), ("08:20", 47.57, 7.60)])  # 10:00 to 10:20 in Basel


def latitudes(report):
    return {guess.path.name: round(guess.latitude, 4) for guess in report.guesses}


@pytest.mark.parametrize("keypoints", ["geometry", "inverse_square"])
def test_another_view_is_placed_at_the_picture_that_shows_the_same(trip, keypoints):
    [best] = trip.geotag(street(1).rotate(8).crop((30, 30, 290, 210)), keypoints=keypoints)
    assert (best.latitude, best.longitude) == BASEL
    assert best.confidence > 0.5
    assert names(best.evidence) == ["start.jpg"]
    assert best.evidence[0].matches >= 8


def test_a_box_chooses_the_part_to_go_by(trip):
    both = Image.fromarray(np.hstack([street(1), street(3)]))
    [best] = trip.geotag(Example(both, box=(320, 0, 320, 240)))
    assert names(best.evidence) == ["end.jpg"]


def test_it_has_no_idea_of_a_lookalike_or_outside_the_filter(trip):
    assert trip.geotag(street(9)) == []
    assert trip.geotag(street(1), where="date:2020..2023") == []
    assert trip.geotag(ids_by_name(trip)["start.jpg"]) == []  # not its own evidence


def test_a_thing_seen_at_two_sites_leaves_both_doubtful(trip):
    trip.places.pin("Lima", where="name:old")
    first, second = trip.geotag(street(1).crop((50, 30, 290, 220)))
    assert second.confidence < 0.5
    assert first.confidence + second.confidence < 1


def test_shots_moments_apart_settle_where_the_camera_stood(trip, tmp_path):
    [best] = trip.geotag(photo(tmp_path / "a.jpg", street(1), "10:01", "Phone"))
    assert best.latitude == pytest.approx(47.5574)
    assert names(best.evidence) == ["start.jpg", "end.jpg"]
    [other] = trip.geotag(photo(tmp_path / "b.jpg", street(1), "10:01", "Reflex"))
    assert (other.latitude, other.longitude) == BASEL
    # The same model at the same time is not enough where the scenery is another.
    assert (
        trip.geotag(photo(tmp_path / "c.jpg", street(1).point(lambda _: 0), "10:01", "Phone")) == []
    )


def test_a_guess_is_no_fact_until_it_is_confirmed(trip):
    [guess] = trip.places.recognise(where="folder:scans").guesses
    assert (guess.method, names(guess.evidence)) == ("picture", ["start.jpg"])
    assert trip.places.guesses() == [guess]
    assert "latitude" not in trip.item(guess.id).fields
    assert listed(trip, "folder:scans (has:gps OR near:Basel OR has:city)") == []
    assert trip.places.map(where="folder:scans").located == 0
    assert trip.geotag(street(1), where="folder:scans") == []
    assert "confirmed first" in trip.places.write(guess.id).skipped[0].reason

    assert trip.places.confirm(where="guessed_confidence>=0.5") == [guess.id]
    assert trip.places.guesses() == []
    assert listed(trip, "folder:scans near:Basel city:Basel") == ["old.jpg"]
    assert names(trip.geotag(street(1), where="folder:scans")[0].evidence) == ["old.jpg"]


def test_a_guess_can_be_rejected_and_never_replaces_a_fact(trip):
    [guess] = trip.places.interpolate(where="folder:walk").guesses
    assert trip.places.reject(where="folder:walk") == [guess.id]
    assert trip.places.guesses() == []
    trip.places.interpolate(guess.id)
    trip.edit(guess.id, {"latitude": 1, "longitude": 2})
    assert trip.places.confirm(guess.id) == []


def test_removing_a_picture_withdraws_the_guesses_that_rest_on_it(trip):
    [start] = trip.search(where="name:start")
    [guess] = trip.places.interpolate(where="name:middle").guesses
    assert start.id in [other.id for other in guess.evidence]
    trip.places.match_track(
        gpx([("08:00", 47.55, 7.6), ("08:20", 47.57, 7.6)]), where="name:reflex"
    )
    try:
        trip.remove(start.path)
        assert [guess.path.name for guess in trip.places.guesses()] == ["reflex.jpg"]
    finally:
        trip.add(start.path)


def test_times_place_only_the_same_cameras_shots_in_the_same_folder(trip):
    report = trip.places.interpolate(where="date:2024 NOT has:gps")
    assert (latitudes(report), report.unplaced) == ({"middle.jpg": 47.5614}, 3)
    assert names(report.guesses[0].evidence) == ["start.jpg", "end.jpg"]
    together = trip.places.interpolate(where="folder:walk", any_camera=True)
    assert latitudes(together) == {"middle.jpg": 47.5614, "reflex.jpg": 47.5664}
    assert trip.places.interpolate(where="folder:walk", max_gap=120).guesses == []


def test_nothing_is_guessed_where_two_travellers_are_mixed(trip):
    trip.places.pin("Tokyo", where="name:friend")
    assert trip.places.interpolate(where="date:2024", any_camera=True).guesses == []


@pytest.mark.parametrize(
    ("clock", "middle"),
    [
        ({}, 47.555),  # in the zone where the track lies, with summer time
        ({"zone": "europe/zurich", "clock_ahead": 120}, 47.553),
        ({"zone": "+01:00", "clock_ahead": 3600}, 47.555),
        ({"zone": "UTC"}, None),
    ],
)
def test_a_track_is_matched_by_the_cameras_clock(trip, clock, middle):
    report = trip.places.match_track(WALK, where="name:middle OR name:evening", **clock)
    assert latitudes(report) == ({"middle.jpg": middle} if middle else {})
    assert (
        middle or "08:00 to 08:20. The pictures were taken from 2024-07-01 10:05" in report.notice
    )


def test_a_track_says_nothing_of_its_breaks_or_of_a_camera_that_was_elsewhere(trip):
    broken = gpx([("07:50", 47.55, 7.6), ("08:01", 47.55, 7.6)], [("08:25", 47.57, 7.6)])
    assert latitudes(trip.places.match_track(broken, where="folder:walk")) == {"middle.jpg": 47.55}
    rome = gpx([("08:00", 41.9, 12.5), ("08:20", 41.9, 12.5)])
    assert latitudes(trip.places.match_track(rome, where="folder:walk")) == {"reflex.jpg": 41.9}


@pytest.mark.parametrize(
    ("track", "zone", "complaint"),
    [
        (b"<html>", None, "not a GPX file"),
        (b'<!DOCTYPE gpx [<!ENTITY a "b">]><gpx/>', None, "document type"),
        (gpx([]), None, "no track points with times"),
        (WALK, "Europe/Zurik", "did you mean Europe/Zurich"),
    ],
)
def test_a_faulty_track_is_explained(trip, track, zone, complaint):
    with pytest.raises(InputError, match=complaint):
        trip.places.match_track(track, where="folder:walk", zone=zone)


def test_a_pin_takes_numbers_a_name_or_a_neighbour_and_can_be_undone(trip):
    ids = ids_by_name(trip)
    for place, latitude in (
        ((0, -5), 0),
        ("12.5S, 3E", -12.5),
        ("Oslo", 60),
        (ids["east.jpg"], -17),
    ):
        assert trip.places.pin(place, ids["start.jpg"]) == [ids["start.jpg"]]
        assert trip.item(ids["start.jpg"]).fields["latitude"] == pytest.approx(latitude, abs=0.3)
    trip.places.unpin(ids["start.jpg"])
    assert trip.item(ids["start.jpg"]).fields["latitude"] == BASEL[0]
    for place in ((0, 0), (91, 0), (float("nan"), 1), ids["old.jpg"], None):
        with pytest.raises(InputError):
            trip.places.pin(place, ids["start.jpg"])
    with pytest.raises(InputError, match="say which pictures"):
        trip.places.pin(BASEL, where=" ")
    with pytest.raises(NotFoundError):
        trip.places.pin(BASEL, [10**9])
