"""What a feature is, and the inputs of one use of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import httpx2

from findsight import Hit, Library


class Feature(NamedTuple):
    """None stands for an interface that does not offer it."""

    python: Callable[[], object]
    http: tuple[str, str, Any]  # method, path under /api, and JSON or bytes
    command: list[object] | None
    page: list[Any] | None  # an address, and then any steps of `browser`
    before: Callable[[], object] = lambda: None  # which is not timed
    warm_up: bool = True  # not worth its time where a use takes many seconds


@dataclass
class Use:
    """Each `turn` asks for something else, so that no answer comes from a cache."""

    library: Library
    server: httpx2.Client
    scratch: Path
    captions: dict[Path, list[str]]
    pictures: list[Hit]  # that have no position
    shots: list[Hit]  # of a real video
    turn: int = 0

    def pick(self, choices: Sequence[Any], ahead: int = 0) -> Any:
        return choices[(self.turn + ahead) % len(choices)]

    @property
    def item(self) -> int:
        return self.pick(self.pictures).id

    @property
    def where(self) -> str:
        """It passes every picture, which is the most work."""
        return f"width:>{self.turn / 10}"

    def words(self, ahead: int = 0) -> str:
        return self.pick([text for own in self.captions.values() for text in own], ahead)

    @cached_property
    def folder(self) -> Path:
        (folder := self.scratch / f"turn {self.turn}").mkdir(parents=True)
        return folder

    def file(self, name: str, content: bytes | str) -> Path:
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path
