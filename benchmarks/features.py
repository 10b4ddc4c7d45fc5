"""One use of each feature, as each interface spells it. `interfaces` times them."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.million_steps import COLOURS, FACETS, drawing
from findsight import Colour, Example, Library, Paint, Sketch


class Feature(NamedTuple):
    python: Callable[[], object]
    command: list[object]
    http: tuple[str, str, Any]  # method, path under /api, and JSON or bytes
    page: dict[str, object] | None = None  # the address that shows it, where one does


def features(
    library: Library, turn: int, words: str, ids: list[int], scratch: Path
) -> dict[str, Feature]:
    """Each `turn` asks for something else, so that no answer comes from a cache."""
    item, other = ids[2 * turn : 2 * turn + 2]
    colour, where = COLOURS[turn % len(COLOURS)], f"width:>{100 + turn}"
    photo, sketch, paint, table = (scratch / n for n in ("p.jpg", "s.png", "p.png", "t.csv"))
    photo.write_bytes(library.preview(item))
    drawing(turn / 4, None).save(sketch)
    drawing(turn / 4, colour).save(paint)
    table.write_text("identifier,title\n" + "".join(f"R{n},Print {turn}\n" for n in range(1000)))
    search, browse, explore = library.search, library.browse, library.explore
    like, box = {"type": "item", "id": item}, [20, 20, 120, 120]

    def searching(**body: Any) -> tuple[str, str, Any]:
        return "POST", "search", body

    def drawn(kind: str, file: Path) -> tuple[str, str, Any]:
        return searching(
            query={"type": kind, "image": base64.b64encode(file.read_bytes()).decode()}
        )

    return {
        "words": Feature(
            lambda: search(words), ["search", words], searching(query=words), {"q": words}
        ),
        "filter": Feature(
            lambda: search(where=where, facets=FACETS),
            ["search", "--where", where, *(f"--facet={name}" for name in FACETS)],
            searching(where=where, facets=FACETS),
            {"where": where},
        ),
        "example": Feature(
            lambda: search(Example(item)),
            ["search", "--like", photo],
            searching(query=like),
            {"like": item},
        ),
        "region": Feature(
            lambda: search(Example(item, box=tuple(box))),
            ["search", "--like", photo, "--box", ",".join(map(str, box))],
            searching(query=like | {"box": box}),
            {"like": "_".join(map(str, [item, *box]))},
        ),
        "sketch": Feature(
            lambda: search(Sketch(sketch)), ["search", "--sketch", sketch], drawn("sketch", sketch)
        ),
        "paint": Feature(
            lambda: search(Paint(paint)), ["search", "--paint", paint], drawn("paint", paint)
        ),
        "colour": Feature(
            lambda: search(Colour(colour)),
            ["search", "--colour", colour],
            searching(query={"type": "colour", "palette": colour}),
        ),
        "feedback": Feature(
            lambda: search(words, relevant=[item], irrelevant=[other]),
            ["search", words, "--relevant", item, "--irrelevant", other],
            searching(query=words, relevant=[item], irrelevant=[other]),
            {"q": words, "relevant": item, "irrelevant": other},
        ),
        "tree": Feature(
            lambda: browse.tree(where=where),
            ["tree", "--where", where],
            ("POST", "tree", {"where": where}),
        ),
        "dates": Feature(
            lambda: browse.dates(where=where),
            ["dates", "--where", where],
            ("POST", "dates", {"where": where}),
        ),
        "description": Feature(
            lambda: library.units.description(item),
            ["describe", item],
            ("GET", f"items/{item}/description", None),
            {"view": item},
        ),
        "neighbours": Feature(
            lambda: explore.neighbours(item),
            ["neighbours", item],
            ("POST", f"items/{item}/neighbours", {}),
            {"show": "network", "focus": item},
        ),
        "overview": Feature(
            lambda: explore.overview(where=where),
            ["overview", "--where", where],
            ("POST", "explore/overview", {"where": where}),
            {"show": "overview", "where": where},
        ),
        "duplicates": Feature(
            library.duplicates, ["duplicates"], ("GET", "duplicates", None), {"show": "duplicates"}
        ),
        "geotag": Feature(
            lambda: library.geotag(item), ["geotag", photo], ("POST", "geotag", {"picture": like})
        ),
        "classify": Feature(
            lambda: library.classify(item, field="tag"),
            ["classify", photo, "--field", "tag"],
            ("POST", "classify", {"item": item, "field": "tag"}),
        ),
        "edit": Feature(
            lambda: library.edit(item, {"title": words}),
            ["edit", item, f"title={words}"],
            ("PATCH", f"items/{item}", {"fields": {"title": words}}),
        ),
        "history": Feature(library.history.list, ["history"], ("GET", "history", None)),
        "import 1,000 rows": Feature(
            lambda: library.import_metadata(table),
            ["import", table],
            ("POST", f"import?file_name={table.name}", table.read_bytes()),
        ),
        "export 1,000 rows": Feature(
            lambda: library.export(scratch / "e.csv", where=where, k=1000, overwrite=True),
            ["export", scratch / "e.csv", "--where", where, "-k", 1000, "--overwrite"],
            ("POST", "export", {"format": "csv", "search": {"where": where}, "k": 1000}),
        ),
    }
