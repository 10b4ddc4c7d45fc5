"""All descriptors: our own, and those of packages with a `findsight.descriptors` entry point."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from findsight.descriptors import methods
from findsight.descriptors.base import Descriptor

DEFAULTS = ("subject", "layout", "colour_grid", "palette", "fingerprint", "instance", "patches")
OWN = tuple(module.name for module in pkgutil.iter_modules(methods.__path__))


@cache
def descriptor_named(name: str) -> Descriptor:
    if name in OWN:  # imported only now, since some load Numba or OpenCV
        module = import_module(f"{methods.__name__}.{name}")
        kind: type[Descriptor] = getattr(module, name.title().replace("_", ""))
        return kind()
    return _plugins()[name]


def all_names() -> list[str]:
    return list(dict.fromkeys([*DEFAULTS, *OWN, *_plugins()]))


def switched_on(choices: Mapping[str, bool]) -> list[Descriptor]:
    """The default descriptors, changed by a library's `choices`."""
    chosen = dict.fromkeys(DEFAULTS, True) | dict(choices)
    return [
        descriptor_named(name)
        for name, is_on in chosen.items()
        if is_on and (name in OWN or name in _plugins())
    ]


@cache
def _plugins() -> dict[str, Descriptor]:
    from importlib.metadata import entry_points

    kinds = [entry.load() for entry in entry_points(group="findsight.descriptors")]
    return {kind.name: kind() for kind in kinds}
