from functools import partial

from tests.fronts import api_of, printed
from tests.tasks.commenting.thesaurus import THESAURUS


def test_the_command_and_http_share_comments_and_terms(bare, tmp_path):
    http, command = api_of(bare), partial(printed, bare)
    comment = command("comments", "add", 1, "A mill", "--box", "1,2,30,40", "--json")
    assert http.get("/items/1/comments").json() == [comment]
    http.patch(f"/comments/{comment['id']}", json={"mark": "place", "name": "Butte"})
    assert "box 1,2,30,40  place: Butte  A mill" in command("comments", "list", 1)
    assert http.post("/items/1/comments", json={"text": "x", "start": 3}).status_code == 400
    assert http.delete(f"/comments/{comment['id']}").status_code == 204

    assert http.post("/vocabulary/skos", content=THESAURUS).json()["added"] == 4
    cats = command(
        "vocabulary", "add", "Cats", "--broader", "Pets", "--synonym", "Katzen", "--json"
    )
    assert http.get(f"/vocabulary/terms/{cats['id']}").json() == cats
    command("vocabulary", "close")
    assert http.patch("/items/1", json={"fields": {"tag": "Catz"}}).status_code == 400
    http.patch("/items/1", json={"fields": {"tag": "katzen"}})
    assert command("vocabulary", "list", "--used").split() == ["1", "Pets", "(+2)"]
    command("vocabulary", "export", tmp_path / "tags.ttl")
    assert http.get("/vocabulary/skos").content == (tmp_path / "tags.ttl").read_bytes()
