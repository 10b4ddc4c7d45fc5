"""All descriptors: our own, and those of packages with a `findsight.descriptors` entry point."""

import pkgutil
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib import import_module

from findsight.core.errors import InputError
from findsight.core.models import OtherModel
from findsight.descriptors import methods
from findsight.descriptors.base import Descriptor

DEFAULTS = ("subject", "layout", "colour_grid", "palette", "fingerprint", "instance", "patches")
OWN = tuple(module.name for module in pkgutil.iter_modules(methods.__path__))

_NAME = re.compile(r"[a-z][a-z0-9_]*")


def register(kind: type[Descriptor]) -> bool:
    """Know a class for as long as this process runs. Returns whether it is new."""
    if not _NAME.fullmatch(getattr(kind, "name", "")) or kind.name in OWN:
        raise InputError(f"{kind.__name__} needs a `name` of its own, in small letters and _")
    if type(_plugins().get(kind.name)) is kind:
        return False
    _plugins()[kind.name] = kind()
    return True


def descriptor_named(name: str, model: OtherModel | None = None) -> Descriptor:
    """As it is in a library that has this `model`."""
    if model and name == "subject":
        return _other_subject(model)
    return _own(name) if name in OWN else _plugins()[name]


def all_names() -> list[str]:
    return list(dict.fromkeys([*DEFAULTS, *OWN, *_plugins()]))


def switched_on(choices: Mapping[str, bool], model: OtherModel | None = None) -> list[Descriptor]:
    """The default descriptors, changed by a library's `choices`."""
    chosen = dict.fromkeys(DEFAULTS, True) | dict(choices)
    return [
        descriptor_named(name, model)
        for name, is_on in chosen.items()
        if is_on and (name in OWN or name in _plugins())
    ]


@cache
def _own(name: str) -> Descriptor:
    """Imported only now, since some load Numba or OpenCV."""
    module = import_module(f"{methods.__name__}.{name}")
    kind: type[Descriptor] = getattr(module, name.title().replace("_", ""))
    return kind()


@lru_cache(maxsize=16)
def _other_subject(model: OtherModel) -> Descriptor:
    from findsight.descriptors.other_subject import OtherSubject

    return OtherSubject(model)


@cache
def _plugins() -> dict[str, Descriptor]:
    from importlib.metadata import entry_points

    kinds = [entry.load() for entry in entry_points(group="findsight.descriptors")]
    return {kind.name: kind() for kind in kinds}
