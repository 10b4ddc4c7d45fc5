import os
import subprocess
import sys
from functools import partial

import pytest

from findsight import Colour, Example, Paint, Sketch
from tests.fronts import invoke, printed
from tests.support import findsight, findsight_json, outline, save, shape


def test_a_folder_is_indexed_searched_edited_and_removed(library, photos):
    env, run = {"FINDSIGHT_LIBRARY": str(library.path)}, partial(printed, library)
    circle = save(photos / "1.jpg", shape(), date="2019:05:21 10:00:00")
    square = save(photos / "2.jpg", shape("blue", "square"))
    save(photos / "3.png", 3)
    (photos / "4.jpg").touch()

    added = findsight("add", photos, "--exclude", "*.png", env=env)
    assert added.stdout == "2 added, 0 updated, 0 moved, 0 gone, 1 skipped\n"
    assert "4.jpg: it is empty" in added.stderr
    assert findsight("search", "a", "blue", "square", env=env).stdout == f"{square}\n{circle}\n"
    assert run("search", "a blue square date:2019") == f"{circle}\n"
    [hit] = run("search", "--like", circle, "-k", 1, "--json")["hits"]
    assert (hit["path"], hit["fields"]["date"]) == (str(circle), "2019-05-21T10:00:00")

    edited = run("edit", hit["id"], "title=Harbour", "tag=a", "tag=b", "--json")
    assert (edited["fields"]["title"], edited["fields"]["tag"]) == ("Harbour", ["a", "b"])
    assert "Did you mean: harbour" in invoke(library, "search", "habrour").stderr
    assert "tag: a (1), b (1)" in run("search", "--facet", "tag")

    status = run("status", "--json")
    assert (status["items"], status["roots"][0]["excludes"]) == (2, ["*.png"])
    assert run("status", "--skipped") == f"{photos / '4.jpg'}\tit is empty\n"
    assert run("check") == "The library is sound.\n"
    assert run("remove", photos, "--json") == {"removed": 2, "edited": 1}
    assert run("prune") == "1 removed, 1 of them edited\n"


def test_drawings_colours_and_descriptors_have_their_options(library, photos):
    circle, square = (
        save(photos / "1.png", shape()),
        save(photos / "2.png", shape("blue", "square")),
    )
    library.add(photos)
    lines = save(photos.with_name("lines.png"), outline("square"))
    listing = printed(library, "descriptors", "--enable", "hsv_histogram", "--json")
    assert "hsv_histogram" in [
        descriptor["name"] for descriptor in listing if descriptor["enabled"]
    ]
    for arguments, query in (
        (["--sketch", lines, "--mirror", "--no-size"], Sketch(lines, mirror=True, size=False)),
        (["--paint", square, "--unwanted", "0,0,.5,1"], Paint(square, unwanted=[(0, 0, 0.5, 1)])),
        (
            ["--sketch", lines, "--colour", "blue", "--using", "layout"],
            Sketch(lines, using="layout") + Colour("blue"),
        ),
        (["--colour", "red=20%", "--colour", "white=70%"], Colour({"red": 0.2, "white": 0.7})),
        (
            ["--like", circle, "--using", "hsv_histogram=2,distance=cosine", "--using", "subject"],
            Example(
                circle, using={"hsv_histogram": {"weight": 2, "distance": "cosine"}, "subject": 1}
            ),
        ),
    ):
        hits = printed(library, "search", *arguments, "--json")["hits"]
        assert {hit["id"]: hit["score"] for hit in hits} == pytest.approx(
            {hit.id: hit.score for hit in library.search(query)}
        )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "--where", "titel:x"], "did you mean title?"),
        (["search", "--like", "missing.jpg"], "no such file"),
        (["search", "--like", __file__], "test_commands.py"),
        (["search", "-k", "many"], "'-k'"),
        (["add", "no\nsuch folder"], "does not exist"),
        (["edit", "999", "title=x"], "no item 999"),
        (["serch"], "'search'"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit(shapes, arguments, cause):
    done = findsight(*arguments, "--library", shapes.path, check=False)
    assert (done.returncode > 0, done.stdout) == (True, "")
    [line] = done.stderr.splitlines()
    assert cause in line


def test_a_piped_path_has_the_bytes_of_the_file_system(library, photos, without_models):
    name = os.fsdecode(b"caf\xe9.jpg") if sys.platform == "linux" else "café.jpg"
    library.add(save(photos / name, 1))
    assert findsight("search", "--library", library.path).stdout == f"{photos / name}\n"
    assert findsight_json("search", "--library", library.path)["hits"][0]["path"].endswith(name)


def modules_imported_by(*arguments):
    done = findsight(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}


@pytest.mark.parametrize("command", ["--help", "status"])
def test_help_and_status_load_neither_a_model_nor_numba(command, shapes, monkeypatch):
    monkeypatch.setenv("FINDSIGHT_LIBRARY", str(shapes.path))
    imported = modules_imported_by(command)
    assert "findsight.cli.main" in imported
    assert not imported & {"openvino", "torch", "huggingface_hub", "numba"}


def test_adding_unchanged_files_loads_nothing_heavy(shapes):
    imported = modules_imported_by("add", "--library", shapes.path)
    assert "findsight.ingest.walk" in imported
    assert not imported & {"numpy", "openvino", "numba", "PIL", "rich"}


SPY = """
import os, sys
def spy(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "socket.gethostbyname"):
        with open(os.environ["CALLS"], "a") as calls:
            print(event, arguments, file=calls)
        raise OSError("no network")
sys.addaudithook(spy)
"""


def test_no_command_uses_the_network_once_the_model_is_cached(tmp_path, photos, monkeypatch):
    # As sitecustomize, the spy also sits in any Python process that a library starts.
    (tmp_path / "sitecustomize.py").write_text(SPY)
    calls = tmp_path / "calls"
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    env = {"CALLS": str(calls), "CI": ""}
    picture = save(photos / "a.jpg", 1)
    for command in (["add", photos], ["search", "dog", "--like", picture], ["check"], ["status"]):
        findsight(*command, "--library", tmp_path / "library", env=env)
    assert not calls.exists(), calls.read_text()
    lookup = "import socket; socket.getaddrinfo('localhost', 80)"
    subprocess.run([sys.executable, "-c", lookup], env=os.environ | env, capture_output=True)
    assert "localhost" in calls.read_text()
