"""Schemes of description: the levels that units can have, and which may lie in which."""

from dataclasses import dataclass

from findsight.core.text import fold

TOP = "top"  # stands among a level's parents if it needs none


def key_of(name: object) -> str:
    """Equal for "Sub-fonds" and "subfonds", and for "ISAD(G)" and "isadg"."""
    return fold(str(name or "")).replace(" ", "")


@dataclass(frozen=True)
class Scheme:
    name: str
    levels: dict[str, list[str]]  # the permitted parents of each
    built_in: bool = False

    def level_named(self, name: object) -> str | None:
        return next((level for level in self.levels if key_of(level) == key_of(name)), None)

    def levels_below(self, parent: object) -> list[str]:
        """A parent whose own level is foreign to the scheme may hold any."""
        known = TOP if parent == TOP else self.level_named(parent)
        return [level for level, parents in self.levels.items() if known in (None, *parents)]

    def objection(self, level: object, parent: object) -> str | None:
        """Why a unit of `level` cannot lie in one of the level `parent`."""
        known = self.level_named(level)
        if known is None:
            fault = f"has no level {str(level)[:80]!r}" if level else "gives every unit a level"
            return f"the scheme {self.name} {fault}; its levels are {', '.join(self.levels)}"
        if known in self.levels_below(parent):
            return None
        *others, last = map(_place, self.levels[known])
        places = f"{', '.join(others)} or {last}" if others else last
        return f"in the scheme {self.name}, {known!r} belongs {places}, not {_place(parent)}"


_WHOLES = ["fonds", "subfonds", "collection"]
ISAD = Scheme(
    "ISAD(G)",
    {
        "fonds": [TOP],
        "series": _WHOLES,
        "file": [*_WHOLES, "series", "subseries", "file"],
        "item": [*_WHOLES, "series", "subseries", "file"],
        "subfonds": ["fonds", "subfonds"],
        "subseries": ["series", "subseries"],
        "collection": [TOP, *_WHOLES],
    },
    built_in=True,
)
VIDEO = Scheme(
    "Video",
    {
        "archive": [TOP],
        "genre": ["archive"],
        "series": ["archive", "genre"],
        "programme": ["archive", "genre", "series"],
        "item": ["series", "programme"],
    },
    built_in=True,
)


def _place(parent: object) -> str:
    return "at the top" if parent == TOP else f"in {parent!r}"
