from functools import partial

from tests.fronts import client_of, printed
from tests.support import listed


def test_the_command_and_http_edit_undo_and_restore(library, ids, tmp_path):
    run = partial(printed, library)
    http = client_of(library)
    a, b, _ = ids
    assert run("edit", "a.jpg", b, "title=A=B", "tag+=x", "tag+=y") == "2 of 2 items changed\n"
    assert "title: From the file → A=B" in run("history", a)
    assert http.get(f"/api/items/{a}/history").json() == run("history", a, "--json")
    (tmp_path / "fetched.zip").write_bytes(http.get("/api/backup").content)

    body = {"where": "tag:x", "remove": {"tag": "y"}, "set": {"rating": 4}}
    report = http.patch("/api/items", json=body).json()
    assert (report["changed"], listed(library, "tag:y")) == (2, [])
    assert "tag: x, y → x" in run("history", "--change", report["change"])
    assert http.post(f"/api/history/{report['change']}/undo").json()["kept"] == []
    assert http.post(f"/api/history/{report['change']}/undo").status_code == 400
    assert http.get(f"/api/history/{10**30}").status_code == 404
    assert "Undid: Edited title, tag of 2 items" in run("undo")
    assert listed(library, "tag:x") == []

    assert run("restore", tmp_path / "fetched.zip") == "Restored 3 pictures\n"
    assert listed(library, "tag:x") == ["a.jpg", "b.jpg"]
    name = http.get("/api/snapshots").json()[0]["name"]
    assert name in run("snapshots")
    assert http.post(f"/api/snapshots/{name}/restore").json()["items"] == 3
    assert listed(library, "tag:x") == []
    assert http.post("/api/snapshots/findsight.sqlite/restore").status_code == 404
    assert run("backup", tmp_path / "own.zip", "--json")["size"] > 0
