import os
import re
from pathlib import Path

import pytest

from tests.references import command_reference, python_reference, route_reference
from tests.support import outline, save, shape

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("name", "reference"),
    [("commands", command_reference), ("python", python_reference), ("http", route_reference)],
)
def test_a_reference_is_true_to_the_product(name, reference, library):
    """Run with UPDATE_DOCS=1 to write it afresh."""
    page = ROOT / f"docs/{name}.md"
    current = page.read_text(encoding="utf-8").split("\n## ")[0] + reference(library)
    if os.environ.get("UPDATE_DOCS"):
        page.write_text(current, encoding="utf-8", newline="\n")
    assert page.read_text(encoding="utf-8") == current


@pytest.fixture
def run_examples(tmp_path, monkeypatch):
    """Runs the Python of a page among the files that it names, and returns its variables."""
    monkeypatch.chdir(tmp_path)
    for name in ("Pictures/dog.jpg", "street.jpg", "patches.png"):
        save(tmp_path / name, shape(), date="2020:01:01 00:00:00")
    save(tmp_path / "Pictures/cat.jpg", shape("blue", "square"))
    save(tmp_path / "lines.png", outline())

    def run(page):
        text = (ROOT / page).read_text(encoding="utf-8").replace("~/Pictures", "Pictures")
        exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names := {})
        return names

    return run


def test_the_examples_of_notebooks_run(run_examples, own_descriptors):
    names = run_examples("docs/notebooks.md")
    names["library"].close()
    assert names["frame"]["name"].tolist() == ["dog.jpg", "cat.jpg"]
    assert [run.means["AP"] for run in names["evaluation"].runs] == [1, 1]
    assert "<td>mine</td><td>1.000</td>" in names["evaluation"]._repr_html_()


def test_the_examples_of_searching_run(run_examples, capsys):
    with run_examples("docs/searching.md")["library"] as library:
        assert library.search(where="tag:boats")[0].fields["title"] == "Old harbour"
    assert "dog.jpg" in capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([\w/.]+\.md)#?([\w-]*)\)", page.read_text("utf-8")):
        headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]
