from functools import partial

from tests.annotators.documents import write_pdf, write_srt
from tests.fronts import api_of, printed
from tests.reels import write_reel


def test_the_command_and_http_give_the_same_lines(library, photos):
    write_reel(photos / "film.mp4", [1])
    write_srt(photos / "film.srt", (0.2, 0.9, "Good morning."))
    write_pdf(photos / "note.pdf", [["Back soon"]])
    library.add(photos)
    shot, note = (library.search(where=word)[0].id for word in ("morning", "soon"))

    command = partial(printed, library)
    assert command("transcript", shot) == "0:00.2\tGood morning.\n"
    assert command("annotations", note).endswith("\tBack soon\n")
    assert "writes the field speech" in command("descriptors")
    with api_of(library) as http:
        cues = http.get(f"/items/{shot}/transcript").json()
        assert cues == [{"start": 0.2, "end": 0.9, "text": "Good morning."}]
        found = http.get(f"/items/{note}/annotations").json()
        assert found == command("annotations", note, "--json")
        assert len(found["text"][0]["boxes"]) == 2
        assert http.get(f"/items/{note}/transcript").is_client_error
