"""The features that only read a library."""

import base64
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.browser import click, download, focus_first, playing, stroke, unfold
from benchmarks.features.use import Feature, Use
from benchmarks.queries import FACETS, drawing
from findsight import Colour, Example, Paint, Sketch, Text

_BOX = [20, 20, 120, 120]
_SEGMENTS = 16  # of four seconds, in the video


def searching(use: Use) -> dict[str, Feature]:
    library, search = use.library, use.library.search
    item, words, where, other = use.item, use.words(), use.where, use.pick(use.pictures, 1).id
    random, like = np.random.default_rng(use.turn), {"type": "item", "id": item}
    colour, line = f"#{random.bytes(3).hex()}", stroke(*random.uniform(0.1, 0.9, (4, 2)))
    photo = use.file("photo.jpg", library.preview(item))
    drawing(random.uniform(0, 6), None).save(sketch := use.folder / "sketch.png")
    drawing(random.uniform(0, 6), colour).save(paint := use.folder / "paint.png")
    return {
        "Words": Feature(
            lambda: search(words), _search(query=words), ["search", words], [{"q": words}]
        ),
        "Filter": Feature(
            lambda: search(where=where, facets=FACETS),
            _search(where=where, facets=FACETS),
            ["search", "--where", where, *(f"--facet={name}" for name in FACETS)],
            [{"where": where}],
        ),
        "Example": Feature(
            lambda: search(Example(item)),
            _search(query=like),
            ["search", "--like", photo],
            [{"like": item}],
        ),
        "Region": Feature(
            lambda: search(Example(item, box=tuple(_BOX))),
            _search(query=like | {"box": _BOX}),
            ["search", "--like", photo, "--box", ",".join(map(str, _BOX))],
            [{"like": "_".join(map(str, [item, *_BOX]))}],
        ),
        "Sketch": Feature(
            lambda: search(Sketch(sketch)),
            _search(query={"type": "sketch", "image": _encoded(sketch)}),
            ["search", "--sketch", sketch],
            [{}, "Draw", line],
        ),
        "Paint": Feature(
            lambda: search(Paint(paint)),
            _search(query={"type": "paint", "image": _encoded(paint)}),
            ["search", "--paint", paint],
            [{}, "Draw", "Red", line],
        ),
        "Colour": Feature(
            lambda: search(Colour(colour)),
            _search(query={"type": "colour", "palette": colour}),
            ["search", "--colour", colour],
            [{"colour": colour[1:]}],
        ),
        "Words with feedback": Feature(
            lambda: search(words, relevant=[item], irrelevant=[other]),
            _search(query=words, relevant=[item], irrelevant=[other]),
            ["search", words, "--relevant", item, "--irrelevant", other],
            [{"q": words, "relevant": item, "irrelevant": other}],
        ),
        "Why it matched": Feature(
            lambda: library.explain(words, item),
            ("POST", f"items/{item}/explain", {"query": words}),
            ["explain", item, words],
            [{"q": words}, focus_first, unfold("Why it matched")],
        ),
    }


def video(use: Use) -> dict[str, Feature]:
    library, search, player = use.library, use.library.search, use.library.player
    shot, words, later, shots = use.pick(use.shots), use.words(), use.words(-1), "kind:shot"
    frame = use.file("frame.jpg", library.preview(shot.id))
    start, clip = use.turn % _SEGMENTS, use.folder / "clip.mp4"
    first, second = ({"type": "text", "text": text} for text in (words, later))
    return {
        "A shot, by words": Feature(
            lambda: search(words, where=shots),
            _search(query=words, where=shots),
            ["search", words, "--where", shots],
            [{"q": words, "where": shots}],
        ),
        "A shot, by a frame": Feature(
            lambda: search(Example(frame)),
            _search(query={"type": "picture", "preview": _encoded(frame)}),
            ["search", "--like", frame],
            [{"view": shot.id}, playing, "Search with this frame"],
        ),
        "A sequence": Feature(
            lambda: search(Text(words).then(later)),
            _search(query={"type": "then", "first": first, "second": second}),
            ["search", words, "--then", later],
            [{"q": words, "then": later}],
        ),
        "Opening the player": Feature(
            lambda: player.playback(shot),
            ("GET", f"items/{shot.id}/playback", None),
            None,
            [{"view": shot.id}, playing],
        ),
        "Converting 4 s to play": Feature(
            lambda: player.segment(shot, "h264", start),
            ("GET", f"items/{shot.id}/segments/h264/{start}", None),
            None,
            None,
        ),
        "A shot as a clip": Feature(
            lambda: library.clip(clip, use.shots[0]),
            ("GET", f"items/{use.shots[0].id}/clip", None),
            ["clip", clip, use.shots[0].id],
            [{"view": use.shots[0].id}, "Clip", download("button", "Save clip")],
        ),
    }


def browsing(use: Use) -> dict[str, Feature]:
    library, browse, explore = use.library, use.library.browse, use.library.explore
    item, where = use.item, use.where
    ids = library.searches.ids(where=where, k=100)
    return {
        "Tree": Feature(
            lambda: browse.tree(where=where),
            ("POST", "tree", {"where": where}),
            ["tree", "--where", where],
            [{"where": where}, click("treeitem")],
        ),
        "Dates": Feature(
            lambda: browse.dates(where=where),
            ("POST", "dates", {"where": where}),
            ["dates", "--where", where],
            [{"where": where}, click("listbox", "Timeline")],
        ),
        "Description": Feature(
            lambda: library.units.description(item),
            ("GET", f"items/{item}/description", None),
            ["describe", item],
            [{"view": item}],
        ),
        "Neighbours": Feature(
            lambda: explore.neighbours(item),
            ("POST", f"items/{item}/neighbours", {}),
            ["neighbours", item],
            [{"show": "network", "focus": item}],
        ),
        "Layout": Feature(
            lambda: explore.layout(ids),
            ("POST", "explore/layout", {"ids": ids}),
            ["layout", "--where", where],
            [{"show": "layout", "where": where}],
        ),
        "Overview": Feature(
            lambda: explore.overview(where=where),
            ("POST", "explore/overview", {"where": where}),
            ["overview", "--where", where],
            [{"show": "overview", "where": where}],
        ),
        "Map": Feature(
            lambda: library.places.map(where=where),
            ("POST", "places/map", {"where": where}),
            None,
            [{"show": "map", "where": where}],
        ),
    }


def recognising(use: Use) -> dict[str, Feature]:
    library, item = use.library, use.item
    photo = use.file("photo.jpg", library.preview(item))
    return {
        "Duplicates, once found": Feature(
            library.duplicates,
            ("GET", "duplicates", None),
            ["duplicates"],
            [{"show": "duplicates"}],
        ),
        "Classify": Feature(
            lambda: library.classify(item, field="tag"),
            ("POST", "classify", {"item": item, "field": "tag"}),
            ["classify", photo, "--field", "tag"],
            [{"show": "labels", "like": item, "where": f"id:{item}"}],
        ),
        "Geotag": Feature(
            lambda: library.geotag(item),
            ("POST", "geotag", {"picture": {"type": "item", "id": item}}),
            ["geotag", photo],
            [{"view": item}, "Where is this?"],
        ),
    }


def _search(**body: Any) -> tuple[str, str, Any]:
    return "POST", "search", body


def _encoded(file: Path) -> str:
    return base64.b64encode(file.read_bytes()).decode()
