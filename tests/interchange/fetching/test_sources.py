import json

import pytest

from findsight import FindsightError, InputError
from tests.fronts import printed
from tests.interchange.fetching.site import canvas, jpeg, manifest, oai, oai_record

pytestmark = pytest.mark.usefixtures("without_models")

LIST = "/oai?metadataPrefix=oai_dc&verb=ListRecords"
HTML = {"Content-Type": "text/html"}


def values(library, name="title", where=None):
    return sorted(hit.fields.get(name) for hit in library.search(where=where, k=100))


def state(library):
    return library.status().revision, values(library, where="kind:unit")


def next_part(token):
    return f"/oai?resumptionToken={token}&verb=ListRecords"


@pytest.fixture
def collection(site):
    """Lists a book of two pages, a poster, a manifest that is missing, and itself."""
    base, names = site.url, ("book", "poster", "lost", "all")
    pages = canvas(base, "p1", "Page 1"), canvas(base, "p2", "Page 2")
    members = [{"id": f"{base}/{name}", "type": "Manifest"} for name in names]
    site.pages |= {
        "/all": {"id": f"{base}/all", "type": "Collection", "label": "All", "items": members},
        "/book": manifest(f"{base}/book", "Mines of Butte", *pages),
        "/poster": manifest(f"{base}/poster", "Cunard Line", canvas(base, "q", "1")),
        "/image/p1/full/1000,/0/default.jpg": jpeg(1),
        "/static/q.jpg": jpeg(3),
    }
    return f"{base}/all"


def test_a_collection_comes_with_its_pictures_and_a_later_run_fills_the_gaps(
    library, site, collection, tmp_path
):
    choices = {"into": tmp_path / "fetched", "size": 1000}
    report = library.import_metadata(collection, **choices)
    assert (report.fetched, report.matched, len(report.failed)) == (2, 2, 2)
    assert values(library) == ["Cunard Line", "Mines of Butte"]
    assert all(hit.path.is_relative_to(report.folder) for hit in library.search())

    site.pages["/image/p2/full/!1000,1000/0/default.jpg"] = jpeg(2)
    report = library.import_metadata(collection, **choices)
    assert (report.fetched, report.reused) == (1, 2)
    assert values(library, "label", 'title:"Mines of Butte"') == ["Page 1", "Page 2"]
    assert values(library, where="kind:unit") == ["All", "Mines of Butte"]

    [book] = library.search(where='kind:unit AND work:"Mines of Butte"')
    [folder] = [f for f in library.search(where="kind:folder") if "butte" in f.path.name]
    for holder in (book, folder):
        canvases = library.iiif.manifest(holder.id, "http://localhost")["items"]
        assert [each["label"]["none"] for each in canvases] == [["Page 1"], ["Page 2"]]

    before, site.asked = state(library), []
    assert library.import_metadata(collection, **choices).change is None
    assert (state(library), site.asked) == (before, ["/all", "/book", "/poster", "/lost"])


def test_a_file_fetches_nothing_unless_asked(library, site, collection, tmp_path):
    (path := tmp_path / "poster.json").write_text(json.dumps(site.pages["/poster"]))
    library.import_metadata(path)
    assert values(library, where="kind:unit") == ["Cunard Line"]
    assert "--trust 127.0.0.1" in library.import_metadata(path, fetch=True).failed[0]
    assert site.asked == []
    library.import_metadata(path, fetch=True, trust=["127.0.0.1"])
    assert (values(library), values(library, where="kind:unit")) == (["Cunard Line"], [])


def test_a_server_that_goes_down_leaves_the_catalogue_as_it_was(library, site):
    canvases = [canvas(site.url, str(n), "-", service=[]) for n in range(7)]
    site.pages = {f"/static/{n}.jpg": (500, {}, b"") if n else jpeg(1) for n in range(7)}
    site.pages["/book"] = manifest("book", "Book", *canvases)
    before = state(library)
    with pytest.raises(FindsightError, match="answers 500"):
        library.import_metadata(f"{site.url}/book")
    assert (state(library), library.status().roots) == (before, [])


def test_a_harvest_follows_tokens_and_later_takes_only_the_changes(library, site):
    changes = "/oai?from=2024-05-31&metadataPrefix=oai_dc&verb=ListRecords"
    site.pages = {
        "/oai": oai(error="badVerb"),
        LIST: oai(oai_record("oai:a", "Adit"), oai_record("oai:b", "Boiler"), token="t/1"),
        next_part("t%2F1"): [
            oai(error="badResumptionToken"),
            (503, {"Retry-After": 5}, b""),
            oai(oai_record("oai:c", "Cage", f"{site.url}/cage.jpg")),
        ],
        "/cage.jpg": jpeg(1),
        changes: [
            oai(oai_record("oai:a"), oai_record("oai:d", "Drill")),
            oai(error="noRecordsMatch"),
        ],
    }
    library.import_metadata(f"{site.url}/oai", since="last")
    assert (values(library), values(library, where="kind:unit")) == (["Cage"], ["Adit", "Boiler"])
    assert library.import_metadata(f"{site.url}/oai").change is None
    for _ in range(2):
        library.import_metadata(f"{site.url}/oai", since="last")
        assert values(library, where="kind:unit") == ["Boiler", "Drill"]


def test_tokens_that_lead_in_a_loop_import_nothing(library, site):
    first = "/oai?metadataPrefix=oai_dc&set=maps&verb=ListRecords"
    site.pages = dict.fromkeys([first, next_part("t")], oai(oai_record("oai:a", "A"), token="t"))
    with pytest.raises(InputError, match="loop"):
        library.import_metadata(f"{site.url}/oai", set="maps")
    assert values(library, where="kind:unit") == []


def test_a_web_page_is_referred_to_the_crawler(library, site):
    site.pages["/"] = "<html>"
    with pytest.raises(InputError, match="findsight crawl"):
        library.import_metadata(site.url)


@pytest.fixture
def gallery(site):
    pages = {
        "/": """<title>Café</title><img src="/icon.jpg" width="16"><img src="/tiny.jpg">
            <p>The shaft was sunk in 1883.</p>
            <figure><a href="full.jpg"><img src="thumb.jpg" alt="A headframe"></a>
            <figcaption>Anaconda Mine</figcaption></figure>
            <img src="http://elsewhere.example/x.jpg"><a href="http://elsewhere.example/">x</a>
            <a href="more#top">more</a> <a href="/staff/1">staff</a> <a href="/moved">moved</a>
            <a href="/unwanted" rel="nofollow">no</a> <a href="mailto:a@b.example">mail</a>""",
        "/more": """<img src="data:," data-srcset="s.jpg 300w,l.jpg 900w" alt="A smelter">
            <img src="/staff/2.jpg"> <a href="/shy">shy</a>""",
        "/shy": '<meta name="robots" content="noindex"><img src="shy.jpg"><a href="deep">deep</a>',
    }
    site.pages = {path: (200, HTML, html) for path, html in pages.items()} | {
        "/robots.txt": "User-agent: *\nDisallow: /staff/*\nCrawl-delay: 7.5",
        "/moved": (302, {"Location": "/staff/3"}, b""),
        "/tiny.jpg": jpeg(0, (20, 20)),
        "/full.jpg": jpeg(1),
        "/l.jpg": jpeg(2),
    }
    return site.url


def test_a_crawl_keeps_pictures_with_their_text_and_obeys_the_site(library, site, gallery, waits):
    report = library.crawl(gallery, depth=2)
    assert site.asked == [
        "/robots.txt",
        "/",
        "/tiny.jpg",
        "/full.jpg",
        "/more",
        "/l.jpg",
        "/moved",
        "/shy",
    ]
    assert min(waits[1:]) > 1
    [hit] = library.search(where='context:"sunk in 1883" AND alt:headframe')
    assert hit.fields["source_url"] == f"{gallery}/full.jpg"
    assert (hit.fields["source_page"], hit.fields["page_title"]) == (f"{gallery}/", "Café")
    assert values(library, "caption") == ["A smelter", "Anaconda Mine"]
    assert "--pictures-from elsewhere.example" in report.failed[0]
    again = library.crawl(gallery, depth=2)
    assert (again.fetched, again.change) == (0, None)


def test_a_crawl_stops_at_its_limits_and_keeps_what_it_has(library, site, gallery):
    site.pages["/robots.txt"] = (404, {}, b"")
    report = printed(library, "crawl", gallery, "--pages", 1, "--delay", 0, "--json")
    assert (report["documents"], report["notices"]) == (1, ["Stopped at the limit on pages."])
    assert "megabytes" in library.crawl(gallery, megabytes=0.001).notices[0]
    assert values(library, "caption") == ["Anaconda Mine"]


@pytest.mark.parametrize("robots", ["User-agent: findsight\nDisallow: /", (500, {}, b"")])
def test_a_site_that_does_not_admit_robots_is_left_alone(library, site, gallery, robots):
    site.pages["/robots.txt"] = robots
    with pytest.raises(InputError, match=r"robots\.txt"):
        library.crawl(gallery)
    assert set(site.asked) == {"/robots.txt"}
