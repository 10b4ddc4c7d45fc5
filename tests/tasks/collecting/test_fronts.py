import base64
import io
import os
import zipfile
from contextlib import nullcontext
from functools import partial

import pytest

from tests.examples import DOCS, blocks
from tests.fronts import api_of, printed
from tests.support import outline, save


@pytest.fixture(scope="module")
def http(kept):
    with api_of(kept) as client:
        yield client


@pytest.fixture
def command(kept):
    return partial(printed, kept)


def test_albums_over_http(http, ids):
    a, b, c = ids["circle"], ids["blue"], ids["tower"]
    album = http.post("/albums", json={"name": "東京", "ids": [a]}).json()
    place = f"/albums/{album['id']}"
    http.post(f"{place}/add", json={"ids": [b, c]})
    http.post(f"{place}/reorder", json={"ids": [c], "before": a})
    http.post(f"{place}/remove", json={"ids": [b]})
    assert http.post("/search/ids", json={"where": album["where"]}).json() == [c, a]

    download = http.post("/exports", json={"format": "zip", "album": album["id"]}).json()
    reply = http.get(f"/exports/{download['id']}")
    assert reply.headers["content-disposition"].endswith("%E6%9D%B1%E4%BA%AC.zip")
    assert zipfile.ZipFile(io.BytesIO(reply.content)).namelist() == ["東京 tower.jpg", "a.jpg"]
    report = http.get(f"/exports/{download['id']}/report").json()
    assert (report["finished"], report["exported"]) == (True, 2)

    assert http.patch(place, json={"name": "Trip"}).json() == http.get("/albums").json()[0]
    assert (http.delete(place).status_code, http.get(place).status_code) == (204, 404)


def test_a_search_with_an_upload_is_the_same_on_every_front(http, command, kept, ids, pictures):
    upload = http.post("/uploads", content=(pictures / "2020/a.jpg").read_bytes()).json()
    search = {"query": {"type": "upload", **upload}, "irrelevant": [ids["square"]]}
    saved = http.post("/searches", json={"name": "Blue", "search": search}).json()
    expected = http.post("/search", json=search).json()
    assert (saved["request"]["query"]["type"], expected["total"]) == ("picture", 5)
    assert http.post("/search", json=saved["request"]).json() == expected
    assert http.get(f"/searches/{saved['id']}/hits").json() == expected
    assert command("searches", "run", "blue", "--json") == expected
    listed = http.post("/export", json={"format": "json", "search": search, "k": 5}).json()
    assert listed == expected["hits"]


def test_evaluation_over_http_reads_no_file_of_the_server(http, ids, tmp_path, pictures):
    def evaluate(topics, **more):
        encoded = base64.b64encode(topics.encode()).decode()
        body = {"topics": encoded, "judgements": {"1": [ids["blue"]]}, **more}
        return http.post("/evaluate", json=body)

    reply = evaluate("topic,colour\n1,blue", compare={"old": {"where": "date:2019"}})
    assert [run["means"]["AP"] for run in reply.json()["runs"]] == [1, 0]
    (outside := tmp_path / "x.jpg").write_bytes((pictures / "2020/a.jpg").read_bytes())
    assert "not in the library" in evaluate(f"topic,example\n1,{outside}").json()["error"]
    sent = {"x.jpg": base64.b64encode(outside.read_bytes()).decode()}
    assert (
        evaluate(f"topic,example\n1,{outside}", pictures=sent).json()["runs"][0]["means"]["AP"] == 1
    )


def test_the_commands(command, ids, pictures, tmp_path):
    circle, blue = pictures / "2019/a.jpg", pictures / "2020/a.jpg"
    command("albums", "create", "Trip", "-", typed=f"{circle}\n{ids['square']}\n")
    command("albums", "add", "Trip", "--where", "path:2020/a")
    command("albums", "remove", "Trip", "0042.png")
    command("albums", "reorder", "Trip", blue, "--before", circle)
    assert command("albums", "show", "trip") == f"{blue}\n{circle}\n"
    assert command("albums").split() == ["2", "Trip"]

    assert command("searches", "save", "Red", "--colour", "red", "album:Trip") == (
        "Red\tcolours, album:Trip\n"
    )
    assert command("searches", "run", "Red", "-k", 1) == f"{circle}\n"
    report = command("export", tmp_path / "a.zip", "--album", "Trip", "--json")
    assert (report["exported"], report["path"]) == (2, str(tmp_path / "a.zip"))
    run = command("export", "-", "--saved", "Red", "--format", "trec", "--documents", "id")
    assert [int(line.split()[2]) for line in run.splitlines()] == [ids["circle"], ids["blue"]]

    (topics := tmp_path / "topics.csv").write_text("topic,colour\nsea,blue\n")
    (qrels := tmp_path / "qrels.csv").write_text("topic,file\nsea,2020/a.jpg\n")
    lines = command("evaluate", topics, qrels, "--measure", "RR", "--compare", "--where date:2019")
    assert "1.000 1.000 1 1 sea" in " ".join(lines.split())
    assert "--where date:2019 (0 better, 1 worse, p = 1)" in lines


def test_the_examples_of_the_manual_run(kept, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "lines.png", outline())
    for page in ("collecting", "evaluation"):
        [code] = blocks(DOCS / f"{page}.md", "python")
        code = code.replace('Library("archive.findsight")', "opened").replace("boat.jpg", "0042")
        exec(code, {"opened": nullcontext(kept)})
    assert "subject only" in capsys.readouterr().out
    assert {"boats.pdf", "boats.zip", "2019.csv", "map.png"} < set(os.listdir())
