import re

import pytest
from playwright.sync_api import expect

from findsight import Library
from tests.fronts import Server
from tests.reels import tone, write_reel, write_sound
from tests.support import shape

SUBTITLES = "1\n00:00:00,000 --> 00:00:02,000\nAhoy\n\n2\n00:00:09,000 --> 00:00:11,000\nLand ho\n"
_NOTE_START = (
    "addEventListener('playing', (e) => { e.target.began ??= e.target.currentTime }, true)"
)
_PLAYS_PAST = """(video, seconds) => new Promise((resolve) => {
    const check = () => video.began !== undefined && video.currentTime > seconds;
    setInterval(() => check() && resolve(video.began), 50);
    setTimeout(() => resolve(null), 60000);
})"""


@pytest.fixture(scope="module")
def cinema(tmp_path_factory):
    """No browser plays AVI as it is. Each shot lasts three seconds."""
    folder = tmp_path_factory.mktemp("cinema").resolve()
    figures = [("red", "circle"), ("blue", "square"), ("green", "triangle"), ("black", "circle")]
    images = [shape(*figure) for figure in figures]
    write_reel(folder / "films/tape.avi", images, seconds=3, sound=True)
    (folder / "films/tape.srt").write_text(SUBTITLES)
    write_sound(folder / "films/tone.flac", tone(440, 3))
    with Library(folder / "library") as library:
        library.add(folder / "films")
    with Server(folder / "library") as server:
        yield server


@pytest.fixture(autouse=True)
def _noting_starts(window):
    window.page.add_init_script(_NOTE_START)


def plays_from(window, past):
    return window.page.locator("video").evaluate(_PLAYS_PAST, past)


def test_a_hit_is_scrubbed_played_followed_cut_and_searched_with(window, cinema):
    page = window.open(cinema, q="a blue square").page
    tile = window.tiles.first
    expect(tile).to_contain_text("0:03–0:06")
    tile.hover()
    expect(tile.locator(".scrub-frames")).to_be_visible()
    tile.press("Enter")
    assert plays_from(window, past=4.2) >= 3  # across two segments
    page.keyboard.press("k")

    window.button("Land ho").click()
    expect(window.button("Land ho")).to_have_attribute("aria-current", "true")
    current = page.get_by_role("listbox", name="Shots").get_by_role("option", selected=True)
    expect(current).to_have_attribute("title", re.compile("Shot 4"))
    page.get_by_role("listbox", name="Shots").press("ArrowLeft")
    expect(current).to_have_attribute("title", re.compile("Shot 3"))
    window.expect_accessible()

    window.button("Clip").click()
    with page.expect_download() as download:
        window.button("Save clip").click()
    assert download.value.suggested_filename == "tape 0.06-0.09.mp4"
    window.button("Close the clip").click()
    window.button("Search with this frame").click()
    expect(window.chips).to_have_text("Like this")
    expect(window.tiles.first).to_contain_text("0:06–0:09")


def test_shots_are_chained_and_grouped(window, cinema):
    page = window.open(cinema, q="a red circle").page
    window.button("Then").click()
    page.get_by_label("What comes next").fill("a green triangle")
    window.button("Find the sequence").click()
    expect(window.tiles.first).to_contain_text("0:00–0:09")
    window.button("Remove what comes next").click()
    expect(window.tiles).to_have_count(4)
    window.button("One hit for each video").click()
    expect(window.tiles).to_have_count(1)


def test_a_sound_file_plays_and_says_what_to_do_while_it_is_away(window, cinema):
    window.expects_failed_requests = True
    window.open(cinema, where="kind:audio").tiles.first.press("Enter")
    assert plays_from(window, past=0.1) is not None
    window.page.route(
        "**/playback",
        lambda route: route.fulfill(status=404, json={"error": "connect its drive"}),
        times=1,
    )
    window.page.reload()
    window.expect_text("Connect its drive.")
    window.button("Try again").click()
    assert plays_from(window, past=0.1) is not None
