import gzip
import socket

import httpx2
import pytest

from findsight import FindsightError
from findsight.interchange.fetching.addresses import FetchError
from findsight.interchange.fetching.downloads import Downloads, Wanted, safe_name
from findsight.interchange.fetching.fetcher import Fetcher, SpentError
from tests.interchange.fetching.site import jpeg

PUBLIC = "93.184.216.34"


@pytest.fixture
def fetcher():
    with Fetcher(["127.0.0.1"]) as opened:
        yield opened


@pytest.fixture
def names(monkeypatch):
    """A mock of the DNS. No test that uses it opens a socket."""
    known = {"museum.example": [PUBLIC], "inside.example": ["10.0.0.7"]}

    def look_up(host, *_, **__):
        return [(0, 0, 0, "", (address, 0)) for address in known.get(host, [host])]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return known


def redirecting(target, reached):
    def answer(request):
        reached.append(request.url.host)
        is_first = len(reached) == 1
        return httpx2.Response(302 if is_first else 200, headers={"Location": target})

    return httpx2.MockTransport(answer)


@pytest.mark.parametrize(
    "host",
    ["127.0.0.1", "inside.example", "169.254.0.9", "100.64.0.1", "[::1]", "[::ffff:10.0.0.7]"],
)
def test_a_public_source_cannot_lead_to_a_private_address(names, host):
    transport = redirecting(f"http://{host}/", reached := [])
    with (
        Fetcher(["museum.example"], transport=transport) as fetcher,
        pytest.raises(FetchError, match="private network"),
    ):
        fetcher.get("http://museum.example/")
    assert reached == ["museum.example"]


def test_a_private_host_is_reached_when_the_user_names_it(names):
    transport = redirecting("http://inside.example/", [])
    with Fetcher(["museum.example", "inside.example"], transport=transport) as fetcher:
        assert fetcher.get("http://museum.example/").url.host == "inside.example"


def test_a_source_gains_no_trust_by_listing_a_private_address_too(names):
    names["museum.example"].append("10.0.0.7")
    with (
        Fetcher(["museum.example"], transport=redirecting("/", [])) as fetcher,
        pytest.raises(FetchError, match="private network"),
    ):
        fetcher.get("http://inside.example/")


def test_a_name_that_turns_private_between_check_and_connection_gets_no_request(site, monkeypatch):
    monkeypatch.setattr("findsight.interchange.fetching.fetcher.resolve", lambda _: [])
    with Fetcher([]) as fetcher, pytest.raises(FetchError, match="private network"):
        fetcher.get(site.url)
    assert site.asked == []


@pytest.mark.parametrize("target", ["file:///notes.txt", "ftp://museum.example/", "http://a:b@c/"])
def test_only_plain_web_addresses_are_followed(names, target):
    with (
        Fetcher([], transport=redirecting(target, reached := [])) as fetcher,
        pytest.raises(FetchError),
    ):
        fetcher.get("http://museum.example/")
    assert len(reached) == 1


def test_a_busy_server_is_asked_again_when_it_says(site, fetcher, waits):
    site.pages["/"] = [(503, {"Retry-After": 30}, b""), (500, {}, b""), b"here"]
    assert fetcher.get(site.url).content == b"here"
    assert waits == pytest.approx([0, 30, 1], abs=0.9)
    assert all(agent.startswith("Findsight/") for agent in site.agents)


@pytest.mark.parametrize(
    ("page", "message", "requests"),
    [
        ((404, {}, b""), "404 Not Found", 1),
        ((503, {}, b""), "503", 4),
        ((503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, b""), "try in", 1),
        ((302, {"Location": "/"}, b""), "redirects more than", 11),
        ((200, {"Content-Length": 99}, b"cut"), "cannot fetch", 4),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(3_000_000))), "limit of 1 MB", 1),
    ],
    ids=["missing", "down", "away for long", "circular", "cut short", "swelling"],
)
def test_a_failure_names_its_cause(site, fetcher, page, message, requests):
    site.pages["/"] = page
    with pytest.raises(FindsightError, match=message):
        fetcher.get(site.url, limit=1_000_000)
    assert len(site.asked) == requests


def test_a_run_stops_at_its_bytes_and_does_not_wait_past_its_time(site):
    site.pages["/"] = bytes(600)
    for limits in ({"max_bytes": 1000}, {"max_seconds": 500, "delay": 1000}):
        with Fetcher(["127.0.0.1"], **limits) as fetcher:
            fetcher.get(site.url)
            with pytest.raises(SpentError):
                fetcher.get(site.url)


def test_a_source_chooses_neither_the_place_nor_the_ending_of_a_file(site, fetcher, tmp_path):
    site.pages |= {"/run.exe": jpeg(1), "/page.jpg": "<html>"}
    downloads, name = Downloads(fetcher, tmp_path), "../../C:\\CON.exe"
    path = downloads.get(Wanted("a", name, [f"{site.url}/run.exe"], safe_name("/..", "b")))
    assert (path.resolve().parents[1], path.suffix) == (tmp_path.resolve(), ".jpg")
    with pytest.raises(FetchError, match="not a picture"):
        downloads.get(Wanted("c", "page", [f"{site.url}/page.jpg"]))
