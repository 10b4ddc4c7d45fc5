import os
import re
from pathlib import Path

from tests.descriptors.probing import bands
from tests.examples import DOCS
from tests.support import findsight, findsight_json, save


def first_example(page, heading):
    section = (DOCS / page).read_text(encoding="utf-8").split(f"## {heading}")[1]
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]


def test_the_descriptor_in_the_manual_is_found_and_searches(
    library, photos, without_models, tmp_path, monkeypatch
):
    code = first_example("notebooks.md", "Try a descriptor").split("library.descriptors")[0]
    settings = first_example("descriptors.md", "Your own descriptor")
    group, entry = re.fullmatch(r'\[project.entry-points."(.*)"\]\n(.*)\n', settings).groups()
    installed = tmp_path / "site/brightness-1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: brightness\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n" + entry.replace('"', ""))
    (installed.parent / "brightness.py").write_text(code, encoding="utf-8")
    save(photos / "dusk.png", bands("white", "black"))
    save(photos / "dawn.png", bands("black", "white"))
    query = save(tmp_path / "query.png", bands("navy", "yellow"))

    monkeypatch.setenv("PYTHONPATH", str(installed.parent), prepend=os.pathsep)
    env = {"FINDSIGHT_LIBRARY": str(library.path)}
    findsight("descriptors", "--enable", "brightness", env=env)
    findsight("add", photos, env=env)
    found = findsight_json("search", "--like", query, "--using", "brightness", env=env)
    assert [Path(hit["path"]).name for hit in found["hits"]] == ["dawn.png", "dusk.png"]
