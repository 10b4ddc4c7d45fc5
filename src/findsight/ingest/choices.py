"""Switching a library's descriptors and annotators on and off."""

import dataclasses
from collections.abc import Callable
from typing import Any

from findsight.annotators.registry import OPTIONAL
from findsight.catalogue.filters import not_among
from findsight.core.errors import ForbiddenError, InputError
from findsight.core.progress import OnProgress
from findsight.core.reports import DescriptorInfo
from findsight.descriptors.base import Descriptor
from findsight.descriptors.registry import all_names, descriptor_named, register
from findsight.ingest.describing import descriptors_of
from findsight.store.database import get_setting, set_setting
from findsight.store.folder import Store
from findsight.store.models import Models


class Descriptors:
    """The ways of comparing pictures, and the optional annotators."""

    def __init__(self, store: Store, catch_up: Callable[[OnProgress | None], Any] | None) -> None:
        """Without `catch_up`, which describes the pictures, they can only be listed."""
        self._store = store
        self._catch_up = catch_up

    def list(self) -> list[DescriptorInfo]:
        """All of them, with their options and whether they are switched on."""
        switched_on = {descriptor.name for descriptor in descriptors_of(self._store)}
        with self._store.catalogue.read() as db:
            chosen = get_setting(db, "annotators", {})
            model = Models.read(db).answering
        return [
            DescriptorInfo(
                descriptor.name,
                descriptor.label,
                enabled=descriptor.name in switched_on,
                answers=dict(descriptor.answers),
                options=dataclasses.asdict(descriptor.Options()),
            )
            for descriptor in (descriptor_named(name, model) for name in all_names())
        ] + [
            DescriptorInfo(name, a.label, chosen.get(name, False), {}, {}, a.field, a.lack())
            for name, a in OPTIONAL.items()
        ]

    def enable(
        self, *names: str | type[Descriptor], wait: bool = True, progress: OnProgress | None = None
    ) -> None:
        """Describe every picture this way too. Without `wait`, the next indexing does that.

        A class of your own may stand for a name. Each new definition of it is applied afresh.
        """
        if fresh := [kind.name for kind in names if not isinstance(kind, str) and register(kind)]:
            self.disable(*fresh)
        self._choose(tuple(name if isinstance(name, str) else name.name for name in names), True)
        if wait and self._catch_up:
            self._catch_up(progress)

    def disable(self, *names: str, wait: bool = True) -> None:
        """Stop using them, and free their space."""
        self._choose(names, False)
        if wait and self._catch_up:
            self._catch_up(None)

    def _choose(self, names: tuple[str, ...], is_on: bool) -> None:
        if not self._catch_up:
            raise ForbiddenError("only an archivist can switch descriptors")
        for name in set(names).difference(known := [*all_names(), *OPTIONAL]):
            raise InputError(not_among(name, known, "descriptor"))
        for name in OPTIONAL.keys() & names:
            if is_on and (lack := OPTIONAL[name].lack()):
                raise InputError(lack)
        with self._store.catalogue.write() as db:
            for name in names:
                setting = "annotators" if name in OPTIONAL else "descriptors"
                set_setting(db, setting, get_setting(db, setting, {}) | {name: is_on})
