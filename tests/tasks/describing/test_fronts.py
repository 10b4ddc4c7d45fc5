from functools import partial

from tests.fronts import api_of, printed
from tests.support import listed


def test_cataloguing_from_the_command(library, fonds):
    run = partial(printed, library)
    run("schemes", "define", "Boxes", "gift", "box:gift,top")
    assert "  box: gift, top\n" in run("schemes")
    box = run("units", "create", "box", "Box 1", "--scheme", "Boxes", "--json")
    assert run("units", "file", box["id"], "--where", "name:town") == "2 filed\n"
    run("units", "reorder", "Box 1", "--position", 1)
    assert run("units").split()[:5] == [str(box["id"]), "2", "[box]", "Box", "1"]
    assert run("search", "--where", "kind:unit identifier:007 level:series") == "[series] Mines\n"
    scan = library.search(where="in:Shaft")[0]
    assert "date: 1891  (person, from the item Shaft; the file says 2019" in run(
        "describe", scan.id
    )
    run("manifestations", "join", "scans/town.png", "masters/town.png")
    assert " master " in run("manifestations", "role", "town.png", "masters/town.png", "master")
    assert run("units", "delete", "007", "--with-parts") == "2 deleted\n"


def test_cataloguing_over_http(library, fonds):
    with api_of(library) as http:
        refused = http.post("/units", json={"title": "Loose", "level": "item"})
        assert (refused.status_code, "not at the top" in refused.text) == (400, True)
        body = {"title": "Loose", "level": "item", "parent": fonds.id}
        unit = http.post("/units", json=body).json()
        assert (unit["path"], unit["fields"]["creator"]) == (None, ["Carleton"])
        http.put(f"/units/{unit['id']}/place", json={"to": fonds.id, "position": 1})
        assert http.get(f"/items/{unit['id']}/structure").json()["next"]["fields"]["place"]

        ids = [hit.id for hit in library.search(where="name:town")]
        http.post("/manifestations", json={"ids": ids})
        assert http.post("/filing", json={"ids": ids[:1], "under": unit["id"]}).json() == 2
        hidden = f"/items/{ids[0]}/manifestations/{ids[1]}"
        assert http.patch(hidden, json={"role": "master"}).json()[1]["role"] == "master"
        assert http.get(f"{hidden}/original").content.startswith(b"\x89PNG")
        assert len(http.delete(hidden).json()) == 1
        assert listed(library, "in:Loose") == ["town.png"] * 2

        own = http.get(f"/items/{unit['id']}/description?full=false").json()
        assert [said["name"] for said in own] == ["title", "level"]
        assert http.delete(f"/units/{unit['id']}").json() == 1
        assert http.post("/schemes", json={"name": "Flat", "levels": {"a": []}}).json()["levels"]
        assert http.delete("/schemes?name=Flat").status_code == 204
