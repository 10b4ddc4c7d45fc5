"""How a source on the network is to be fetched, and what came of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from findsight.core.errors import InputError
from findsight.core.imports import ImportChoices, ImportReport
from findsight.core.paths import PathLike
from findsight.core.progress import OnProgress


@dataclass(frozen=True, kw_only=True)
class FetchOptions:
    fetch: bool = False  # also for a IIIF file on this computer
    into: PathLike | None = None  # the folder for pictures; else one beside the library
    size: int = 2048  # the longest side that the Image API is asked for
    pictures: int = 10_000  # new ones in one run; 0 takes only the descriptions
    delay: float = 0  # seconds between requests
    trust: Sequence[str] = ()  # further private hosts that the source may lead to
    set: str | None = None  # of OAI-PMH
    since: str | None = None  # a day, or "last" for that of the last harvest
    progress: OnProgress | None = None

    def __post_init__(self) -> None:
        if not (self.size > 0 and self.pictures >= 0 and 0 <= self.delay <= 3600):
            raise InputError("size must be above 0, pictures 0 or more, and delay 0 to 3,600")


class SourceChoices(ImportChoices, total=False):
    """`ImportOptions` and `FetchOptions` as keyword arguments."""

    fetch: bool
    into: PathLike | None
    size: int
    pictures: int
    delay: float
    trust: Sequence[str]
    set: str | None
    since: str | None
    progress: OnProgress | None


@dataclass(frozen=True, kw_only=True)
class CrawlOptions:
    into: PathLike | None = None
    pages: int = 200
    depth: int = 3  # links from the first page
    megabytes: float = 1000
    minutes: float = 60
    delay: float = 1  # seconds between requests, or more if the site asks for it
    pictures_from: Sequence[str] = ()  # other hosts that keep the site's pictures
    progress: OnProgress | None = None

    def __post_init__(self) -> None:
        if not all(limit > 0 for limit in (self.pages, self.megabytes, self.minutes)):
            raise InputError("the limits on pages, megabytes and minutes must be above 0")
        if not (self.depth >= 0 and 0 <= self.delay <= 3600):
            raise InputError("depth must be 0 or more, and delay 0 to 3,600")


class CrawlChoices(TypedDict, total=False):
    """`CrawlOptions` as keyword arguments."""

    into: PathLike | None
    pages: int
    depth: int
    megabytes: float
    minutes: float
    delay: float
    pictures_from: Sequence[str]
    progress: OnProgress | None


@dataclass
class FetchReport(ImportReport):
    folder: Path | None = None  # that holds the pictures
    documents: int = 0  # manifests, replies or pages that were read
    fetched: int = 0  # pictures
    reused: int = 0  # pictures that an earlier run had fetched
    failed: list[str] = field(default_factory=list)  # what was left out, each with its cause


def is_address(source: PathLike) -> bool:
    return isinstance(source, str) and bool(re.match(r"\s*[a-zA-Z][a-zA-Z+]+://", source))
