import base64

import pytest

from findsight import InputError
from tests.fronts import client_of, printed
from tests.support import ids_by_name, save
from tests.tasks.places.trip import gpx, photo, street

WALK = gpx([("08:00", 47.55, 7.60), ("08:20", 47.57, 7.60)])


def test_the_command_and_http_agree(trip, tmp_path):
    http, middle = client_of(trip), ids_by_name(trip)["middle.jpg"]
    (tmp_path / "walk.gpx").write_bytes(WALK)
    arguments = tmp_path / "walk.gpx", middle, "--clock-ahead", "-1m30s", "--json"
    report = printed(trip, "places", "track", *arguments)
    assert report["guesses"][0]["latitude"] == pytest.approx(47.5565)
    body = {"track": [base64.b64encode(WALK).decode()], "items": [middle], "clock_ahead": -90}
    assert http.post("/api/places/track", json=body).json() == report
    assert "47.556500,7.600000  by track" in printed(trip, "places", "guesses")
    assert printed(trip, "places", "confirm", middle) == "1 confirmed\n"
    assert http.post("/api/places/pin", json={"place": "Basel"}).status_code == 400

    picture = save(tmp_path / "untagged.png", street(3))
    upload = {"type": "upload", **http.post("/api/uploads", content=picture.read_bytes()).json()}
    [best] = http.post("/api/geotag", json={"picture": upload}).json()
    assert f"47.576400,7.592500\n      {best['evidence'][0]['matches']} matches with" in printed(
        trip, "geotag", picture
    )


def test_references_are_narrowed_by_among_or_by_where(trip, tmp_path):
    picture = save(tmp_path / "untagged.png", street(3))
    [best] = trip.geotag(picture)
    others = " ".join(f"NOT id:{other.id}" for other in best.evidence)
    assert trip.geotag(picture, among="has:gps") == [best]
    assert trip.geotag(picture, among=others) == trip.geotag(picture, where=others) == []
    assert printed(trip, "geotag", picture, "--among", others) == ""


def test_an_upload_is_placed_by_its_time_and_camera_like_its_file(trip, tmp_path):
    http = client_of(trip)

    def latitude_of(path):
        upload = {"type": "upload", **http.post("/api/uploads", content=path.read_bytes()).json()}
        return http.post("/api/geotag", json={"picture": upload}).json()[0]["latitude"]

    timed = photo(tmp_path / "timed.jpg", street(1), "10:01", "Phone")
    assert latitude_of(timed) == trip.geotag(timed)[0].latitude == pytest.approx(47.5574)
    assert latitude_of(photo(tmp_path / "bare.jpg", street(1))) == pytest.approx(47.5564)


def test_the_page_may_load_pictures_from_the_tile_service_alone(trip, monkeypatch):
    def allowed():
        reply = client_of(trip).get("/api/places/tiles")
        sources = reply.headers["content-security-policy"].split("img-src ")[1].split(";")[0]
        return sources.removeprefix("'self' blob: data:").strip(), reply.json()

    assert allowed()[0] == "https://tile.openstreetmap.org"
    monkeypatch.setenv("FINDSIGHT_TILES", "off")
    assert allowed() == ("", None)
    monkeypatch.setenv("FINDSIGHT_TILES", "https://tiles.example:81/a/{z}/{x}/{y}.png")
    assert allowed()[0] == "https://tiles.example:81"
    monkeypatch.setenv("FINDSIGHT_TILES", "https://a; script-src */{z}/{x}/{y}")
    with pytest.raises(InputError, match="FINDSIGHT_TILES"):
        allowed()
