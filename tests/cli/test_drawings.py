import pytest

from findsight import Example, InputError, Sketch
from tests.fronts import printed
from tests.support import ids_by_name, names, outline, save


def test_a_tracing_is_printed_or_becomes_a_sketch_that_finds_its_photo(shapes, tmp_path):
    triangle, file = ids_by_name(shapes)["b1.png"], tmp_path / "outlines.png"
    strokes = shapes.trace(Example(triangle)).strokes
    assert len(printed(shapes, "trace", triangle).splitlines()) == len(strokes) > 0
    assert printed(shapes, "trace", triangle, file, "--json") == {"path": str(file)}
    assert names(shapes.search(Sketch(file), k=1)) == ["b1.png"]


def test_lines_are_written_as_png_and_never_over_an_original(shapes, tmp_path):
    drawing, file = save(tmp_path / "drawing.jpg", outline()), tmp_path / "ink.png"
    assert printed(shapes, "lines", drawing, file) == f"{file}\n"
    assert file.read_bytes() == shapes.lines(drawing)
    [original] = shapes.search(where="name:b1")
    for target, refusal in (file, "exists"), (tmp_path / "ink.jpg", "in .png"):
        with pytest.raises(InputError, match=refusal):
            printed(shapes, "lines", drawing, target)
    with pytest.raises(InputError, match="never overwritten"):
        printed(shapes, "lines", drawing, original.path, "--overwrite")
