"""The options of `search` that say what a picture looks like, and how loosely to match that."""

from typing import Any, get_args

import click

from findsight.cli.options import PATH, together
from findsight.core.errors import InputError
from findsight.core.matching import KeypointScore
from findsight.search.query import Colour, Example, Paint, Query, Sketch

_SWITCHES = {
    "position": "Let a drawing lie elsewhere. Default: on.",
    "size": "Let it be larger or smaller. Default: on.",
    "rotation": "Let it be turned.",
    "mirror": "Let it be mirrored.",
}
_AREAS = {
    "unknown": "Where anything may be, as shares of the canvas.",
    "unwanted": "Where what is drawn should not be.",
}

_SOURCES = [
    click.option(
        "--like", multiple=True, type=PATH, metavar="FILE", help="An example. Repeatable."
    ),
    click.option(
        "--box",
        multiple=True,
        metavar="X,Y,W,H",
        help="Find this part of the example, in its pixels. Repeatable.",
    ),
    click.option(
        "--verify/--no-verify", default=None, help="Check hits by keypoints. Default: with a box."
    ),
    click.option("--keypoints", type=click.Choice(get_args(KeypointScore)), help="Their score."),
    click.option("--max-rotation", type=float, metavar="DEGREES", help="Of the part in a hit."),
    click.option("--max-scale", type=float, metavar="FACTOR", help="Likewise, larger or smaller."),
    click.option("--sketch", type=PATH, metavar="FILE", help="A line drawing, or a photo of one."),
    click.option("--paint", type=PATH, metavar="FILE", help="Colour patches on transparency."),
    click.option(
        "--colour", multiple=True, metavar="NAME[=SHARE]", help="Such as navy=0.4. Repeatable."
    ),
    *(click.option(f"--{n}", multiple=True, metavar="X,Y,W,H", help=t) for n, t in _AREAS.items()),
]
USING = click.option(
    "--using",
    multiple=True,
    metavar="NAME[=WEIGHT][,OPTION=VALUE...]",
    help="A descriptor, in place of the defaults. Repeatable.",
)
MATCHING = [
    *(click.option(f"--{n}/--no-{n}", default=None, help=text) for n, text in _SWITCHES.items()),
    click.option("--blank", type=click.Choice(["unknown", "empty"]), help="What no ink means."),
    USING,
    click.option("--fuse", type=click.Choice(["score", "rank"]), help="How to join descriptors."),
]


options = together(*_SOURCES, *MATCHING)


def take_queries(settings: dict[str, Any]) -> list[Query]:
    """Remove these options from a command's `settings`, and make queries of them."""
    like, sketch, paint, colours = map(settings.pop, ("like", "sketch", "paint", "colour"))
    areas: dict[str, Any] = {
        name: [_numbers(area.split(",")) for area in settings.pop(name)] for name in _AREAS
    }
    region, matching = _take_region(settings, len(like)), take_matching(settings)
    using = matching.pop("using", {})
    if any(areas.values()) and not (sketch or paint):
        raise InputError("--unknown and --unwanted mark areas of a --sketch or --paint")
    given: list[tuple[Any, Any]] = [(Example, path) for path in like]
    given += [(Sketch, sketch), (Paint, paint), (Colour, colours and _palette(colours))]
    given = [(kind, source) for kind, source in given if source]
    is_mixed = len({kind for kind, _ in given}) > 1
    return [
        kind(
            source,
            using=(_answering(kind, using) if is_mixed else using) or None,
            **matching,
            **(areas if kind in (Sketch, Paint) else {}),
            **(region if kind is Example else {}),
        )
        for kind, source in given
    ]


def take_matching(settings: dict[str, Any]) -> dict[str, Any]:
    """Remove the options of `MATCHING` from `settings`, and return those that were given."""
    matching = {name: settings.pop(name) for name in (*_SWITCHES, "blank", "fuse")}
    matching["using"] = uses_of(settings.pop("using"))
    return {name: value for name, value in matching.items() if value is not None}


def uses_of(texts: tuple[str, ...]) -> dict[str, Any] | None:
    return dict(map(_use, texts)) or None


def _take_region(settings: dict[str, Any], examples: int) -> dict[str, Any]:
    region = {n: settings.pop(n) for n in ("verify", "keypoints", "max_rotation", "max_scale")}
    region["box"] = [_numbers(box.split(",")) for box in settings.pop("box")] or None
    region = {name: value for name, value in region.items() if value is not None}
    if "box" in region and examples != 1:
        raise InputError("--box marks a part of the example, so it needs exactly one --like")
    if region and not examples:
        raise InputError(f"--{next(iter(region)).replace('_', '-')} needs an example: --like FILE")
    return region


def _answering(kind: type, using: dict[str, Any]) -> dict[str, Any]:
    from findsight.search.using import answering

    return answering(kind.__name__.lower(), using)


def _palette(colours: tuple[str, ...]) -> str | dict[str, float]:
    if len(colours) == 1 and "=" not in colours[0]:
        return colours[0]
    parts = [colour.partition("=") for colour in colours]
    if len({equals for _, equals, _ in parts}) > 1:
        raise InputError("give a share to every --colour, or to none")
    return {
        name: _numbers([share.removesuffix("%") or "1"])[0] / (100 if "%" in share else 1)
        for name, _, share in parts
    }


def _use(text: str) -> tuple[str, dict[str, Any]]:
    (name, weight), *others = (part.partition("=")[::2] for part in text.split(","))
    return name, {"weight": _numbers([weight or "1"])[0], **dict(others)}


def _numbers(texts: list[str]) -> tuple[float, ...]:
    try:
        return tuple(map(float, texts))
    except ValueError:
        raise InputError(f"expected numbers, not {','.join(texts)!r}") from None
