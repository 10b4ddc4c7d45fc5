import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path

import click
import pytest

from findsight import Library
from tests.examples import PUBLIC_NAMES, blocks, check_python, command_lines, parse_command
from tests.references import command_reference, python_reference, route_reference
from tests.support import outline, save, shape

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = [page for page in PAGES if page.name != "commands.md"]  # which is the commands' own help
WITH_PYTHON = [page for page in PAGES if blocks(page, "python")]
THESAURUS = "@prefix s: <http://www.w3.org/2004/02/skos/core#> ." + "".join(
    f' <urn:{name}> a s:Concept ; s:prefLabel "{name}"@en .'
    for name in ("Animals", "Mammals", "Pets")
)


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


def test_the_references_say_what_each_method_and_route_does(library):
    assert not re.findall(r"^- `.*\)`$|^None$", python_reference(library), re.MULTILINE)
    assert not re.findall(r"^\| `.*\|  \|$", route_reference(library), re.MULTILINE)


@pytest.mark.parametrize("page", GUIDES, ids=lambda page: page.name)
def test_the_commands_of_a_page_parse(page):
    for arguments in command_lines("".join(blocks(page, "sh", ""))):
        parse_command(arguments)


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_the_python_of_a_page_fits_the_library(page, library):
    check_python("\n".join(blocks(page, "python")), library)


@pytest.mark.parametrize("script", sorted(ROOT.glob("scripts/*.py")), ids=lambda path: path.name)
def test_a_script_fits_the_code_that_it_calls(script, library):
    """They need data and minutes to run, so nothing else would notice a rename."""
    check_python(script.read_text(encoding="utf-8"), library)


@pytest.mark.parametrize(
    "line", ["findsight serch", "ls | findsight search --lik a", "A=$(findsight units crate x)"]
)
def test_a_stale_command_is_noticed(line):
    [arguments] = command_lines(line)
    with pytest.raises(click.UsageError):
        parse_command(arguments)


@pytest.mark.parametrize(
    "code",
    [
        "library.albums.make",
        "library.search(wher='a')",
        "library.crawl('a', page=1)",
        "library.export('a', titel='b')",
        "places = library.places; places.pin()",
        "Sketch('a', mirrored=True)",
    ],
)
def test_stale_python_is_noticed(code, library):
    with pytest.raises((AttributeError, TypeError)):
        check_python(code, library)


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    """A folder with the files that the examples name, and a library of its `Pictures`."""
    folder = tmp_path_factory.mktemp("examples")
    for name in ("Pictures/dog.jpg", "street.jpg", "patches.png", "logo.png"):
        save(folder / name, shape(), date="2020:01:01 00:00:00")
    save(folder / "Pictures/cat.jpg", shape("blue", "square"), date="2019:01:01 00:00:00")
    save(folder / "lines.png", outline())
    (folder / "thesaurus.ttl").write_text(THESAURUS, encoding="utf-8")
    with Library(folder / "archive.findsight") as library:
        library.add(folder / "Pictures")
    return folder


@pytest.fixture
def run_examples(desk, tmp_path, monkeypatch):
    """Runs the Python of a page on a copy of the desk, and returns its variables.

    A page that opens no library gets one, and the names that `findsight` exports.
    """
    shutil.copytree(desk, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(page):
        code = "\n".join(blocks(ROOT / page, "python"))
        code, names = code.replace("~/Pictures", (desk / "Pictures").as_posix()), {}
        if "Library(" not in code:
            names = PUBLIC_NAMES | {"library": opened.enter_context(Library("archive.findsight"))}
        exec(code, names)
        return names

    with ExitStack() as opened:
        yield run


def test_the_example_of_the_readme_runs(run_examples, capsys):
    run_examples("README.md")
    assert capsys.readouterr().out.splitlines()[0].endswith("dog.jpg")


@pytest.mark.parametrize(
    "name",
    [
        "accounts",
        "browsing",
        "cataloguing",
        "collecting",
        "colour",
        "exploring",
        "iiif",
        "vocabulary",
    ],
)
def test_the_examples_of_a_guide_run(name, run_examples):
    assert blocks(ROOT / f"docs/{name}.md", "python")
    run_examples(f"docs/{name}.md")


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


def links(page):
    found = re.findall(r"\]\(([\w/.-]+\.md|(?=#))#?([\w-]*)\)", page.read_text("utf-8"))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for target, anchor in links(page):
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_page_can_be_reached_from_the_readme():
    reached = [PAGES[0].resolve()]
    for page in reached:
        reached += {target for target, _ in links(page)} - set(reached)
    assert {page.resolve() for page in PAGES} <= set(reached)
