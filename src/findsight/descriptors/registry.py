"""All descriptors: our own, and those of packages with a `findsight.descriptors` entry point."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from findsight.descriptors.base import Descriptor
from findsight.descriptors.subject import Subject

BUILT_IN: tuple[type[Descriptor], ...] = (Subject,)


@cache
def all_descriptors() -> dict[str, Descriptor]:
    plugins = [entry.load() for entry in entry_points(group="findsight.descriptors")]
    return {kind.name: kind() for kind in (*plugins, *BUILT_IN)}


def switched_on(choices: Mapping[str, bool]) -> list[Descriptor]:
    """The default descriptors, changed by a library's `choices`."""
    return [d for name, d in all_descriptors().items() if choices.get(name, d.on_by_default)]
