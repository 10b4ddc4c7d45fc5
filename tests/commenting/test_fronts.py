import json

from click.testing import CliRunner
from fastapi.testclient import TestClient

from findsight.cli.main import findsight
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from tests.commenting.test_vocabulary import THESAURUS


def test_the_command_and_http_share_comments_and_terms(bare, tmp_path):
    http = TestClient(create_app(Served(bare, None, Uploads())), base_url="http://localhost/api")

    def command(*words):
        words = [*map(str, words), "--library", str(bare.path)]
        done = CliRunner().invoke(findsight, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return json.loads(done.stdout) if "--json" in words else done.stdout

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
