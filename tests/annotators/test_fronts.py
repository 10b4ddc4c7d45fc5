import json

from click.testing import CliRunner
from fastapi.testclient import TestClient

from findsight.cli.main import findsight
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads
from tests.annotators.documents import write_pdf, write_srt
from tests.reels import write_reel


def test_the_command_and_http_give_the_same_lines(library, photos):
    write_reel(photos / "film.mp4", [1])
    write_srt(photos / "film.srt", (0.2, 0.9, "Good morning."))
    write_pdf(photos / "note.pdf", [["Back soon"]])
    library.add(photos)
    shot, note = (library.search(where=word)[0].id for word in ("morning", "soon"))

    def command(*words):
        return CliRunner().invoke(findsight, [*map(str, words), "--library", library.path]).stdout

    assert command("transcript", shot) == "0:00.2\tGood morning.\n"
    assert command("annotations", note).endswith("\tBack soon\n")
    assert "writes the field speech" in command("descriptors")
    app = create_app(Served(library, None, Uploads()))
    with TestClient(app, base_url="http://localhost/api") as http:
        cues = http.get(f"/items/{shot}/transcript").json()
        assert cues == [{"start": 0.2, "end": 0.9, "text": "Good morning."}]
        found = http.get(f"/items/{note}/annotations").json()
        assert found == json.loads(command("annotations", note, "--json"))
        assert len(found["text"][0]["boxes"]) == 2
        assert http.get(f"/items/{note}/transcript").is_client_error
