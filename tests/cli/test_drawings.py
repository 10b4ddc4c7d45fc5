import json

from click.testing import CliRunner

from findsight import Example, Sketch
from findsight.cli.main import findsight
from tests.support import ids_by_name, names, outline, save


def run(library, *arguments):
    return CliRunner().invoke(findsight, [*map(str, arguments), "--library", str(library.path)])


def test_a_tracing_is_printed_or_becomes_a_sketch_that_finds_its_photo(shapes, tmp_path):
    triangle, file = ids_by_name(shapes)["b1.png"], tmp_path / "outlines.png"
    strokes = shapes.trace(Example(triangle)).strokes
    assert len(run(shapes, "trace", triangle).stdout.splitlines()) == len(strokes) > 0
    assert json.loads(run(shapes, "trace", triangle, file, "--json").stdout) == {"path": str(file)}
    assert names(shapes.search(Sketch(file), k=1)) == ["b1.png"]


def test_lines_are_written_as_png_and_never_over_an_original(shapes, tmp_path):
    drawing, file = save(tmp_path / "drawing.jpg", outline()), tmp_path / "ink.png"
    assert run(shapes, "lines", drawing, file).stdout == f"{file}\n"
    assert file.read_bytes() == shapes.lines(drawing)
    [original] = shapes.search(where="name:b1")
    for target, refusal in (file, "exists"), (tmp_path / "ink.jpg", "in .png"):
        assert refusal in str(run(shapes, "lines", drawing, target).exception)
    refused = run(shapes, "lines", drawing, original.path, "--overwrite")
    assert "never overwritten" in str(refused.exception)
