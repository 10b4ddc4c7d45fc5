"""Finding the files that a catalogue names, although it was written for another computer."""

import json
import os
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from findsight.catalogue.node_table import Mask
from findsight.core.text import readable
from findsight.store.database import scalar

_MEDIA = """
    3gp aac aif aiff arw avi avif bmp cr2 cr3 dcm dng flac gif heic heif j2k jp2 jpe jpeg jpg jpx
    jxl m4a m4v mkv mov mp3 mp4 mpeg mpg mts mxf nef ogg ogv opus orf pdf pef png psd raf rw2
    tif tiff wav webm webp wmv
"""
_SUFFIXES = frozenset(_MEDIA.split())
_PART = re.compile(r"(.+)#(?:page|shot)=(\d{1,9})")
_LISTED = "(SELECT value FROM json_each(?))"
# A RAW file is described through the JPEG that stands for it.
_SHOWN = """
    LEFT JOIN links ON source = files.node AND type = 'manifestation'
    JOIN nodes ON nodes.id = ifnull(target, files.node) WHERE present AND shown
"""
_FILES = f"""
    SELECT nodes.id, stem, path, name FROM files JOIN folders ON folders.node = folder {_SHOWN}
"""
_STEMS = f"""
    SELECT group_concat(nodes.id), group_concat(stem, '/'), CAST(group_concat(name, '/') AS BLOB)
    FROM files {_SHOWN}
"""
_IDENTIFIERS = """
    SELECT node, CAST(value AS TEXT) FROM fields CROSS JOIN files USING (node)
    WHERE wins AND fields.name = 'identifier' AND value NOT NULL AND present
"""

Fit = tuple[int, bool]
"""How well a name fits a file: the folders that they share, and whether the extensions agree."""


class Match(NamedTuple):
    nodes: list[int]  # several where the name fits them equally well
    fit: Fit


_File = tuple[int, list[str], str]  # its node, its folders (folded, nearest first), and its name
EXACT = (0, True)


def looks_like_file(name: str) -> bool:
    return _steps(name)[-1].rpartition(".")[2].lower() in _SUFFIXES and "." in name


class FileNames:
    """The library's files, or those of `among`, by name and by identifier.

    A name may be a path or an address, in any case and Unicode form, with another extension or
    none. `#page=2` or `#shot=2` picks a part.
    """

    def __init__(self, db: sqlite3.Connection, among: Mask | None = None) -> None:
        self._db = db
        self._among = among

    def __len__(self) -> int:
        return len(self._stems)

    def count_known(self, names: Iterable[str]) -> int:
        """How many of `names` probably fit a file. It is much quicker than `find`."""
        lasts = {_steps(name)[-1].casefold() for name in names}
        return sum(
            last in self._stems or last in self._identified or _stem(last) in self._stems
            for last in lasts
        )

    def find(self, names: Collection[str]) -> dict[str, Match]:
        """Names that fit no file are left out."""
        if not self._stems:
            return {}
        # Most names are just a file's own, and need none of the care that `_search` takes.
        sole = self._sole(names)
        if not all(map(sole.__contains__, names)):
            sole |= {_stem(name): node for name, node in sole.items()}
        found = {name: Match([sole[name]], EXACT) for name in names if name in sole}
        if len(found) < len(names):
            found |= self._search([name for name in names if name not in found])
        return found

    def forget_identifiers(self) -> None:
        """Call it when an import may have changed them."""
        vars(self).pop("_identified", None)

    def _sole(self, names: Collection[str]) -> dict[str, int]:
        """By name, the files that no other shares a stem with, and that `names` may mean."""
        query, parameters = _STEMS, []
        if len(names) < len(self._stems) / 4:
            query += f" AND stem IN {_LISTED}"
            parameters = [json.dumps([_stem(name.casefold()) for name in names])]
        nodes, stems, spelt = self._db.execute(query, parameters).fetchone()
        if not nodes:
            return {}
        stems, spelt = stems.split("/"), readable(os.fsdecode(spelt)).split("/")
        files = zip(stems, spelt, json.loads(f"[{nodes}]"), strict=True)
        uses = Counter(stems)
        sole = {name: node for stem, name, node in files if uses[stem] == 1}
        return (
            sole if self._among is None else {n: id for n, id in sole.items() if self._admits(id)}
        )

    def _search(self, names: list[str]) -> dict[str, Match]:
        parts = {name: part for name in names if "#" in name and (part := _PART.fullmatch(name))}
        paths = {name: _steps(parts[name][1] if name in parts else name) for name in names}
        lasts = {steps[-1].casefold() for steps in paths.values()}
        files = self._files((lasts | set(map(_stem, lasts))) & self._stems)
        known_folders = {steps[-2].casefold() for steps in paths.values() if len(steps) > 1}
        found = {}
        for name, steps in paths.items():
            last = steps[-1].casefold()
            candidates = files.get(last) or files.get(_stem(last))
            match = _best(steps, candidates, known_folders) if candidates else None
            if match is None and (holders := self._identified.get(name.casefold())):
                match = Match(holders, EXACT)
            if match and name in parts:
                match = Match(self._parts(match.nodes, int(parts[name][2])), match.fit)
            if match and match.nodes:
                found[name] = match
        return found

    @cached_property
    def _stems(self) -> set[str]:
        joined = scalar(self._db, "SELECT group_concat(stem, '/') FROM files")
        return set(joined.split("/")) if joined else set()

    @cached_property
    def _identified(self) -> dict[str, list[int]]:
        holders = defaultdict(list)
        for node, identifier in self._db.execute(_IDENTIFIERS) if self._stems else ():
            if self._admits(node):
                holders[identifier.casefold()].append(node)
        return holders

    def _files(self, stems: Collection[str]) -> dict[str, list[_File]]:
        files: dict[str, list[_File]] = {}
        folders: dict[bytes, list[str]] = {}
        query = f"{_FILES} AND stem IN {_LISTED}"
        for node, stem, path, raw in self._db.execute(query, [json.dumps(list(stems))]):
            if path not in folders:
                folders[path] = _steps(os.fsdecode(path).casefold())[::-1]
            if self._among is None or self._admits(node):
                name = raw.decode() if raw.isascii() else readable(os.fsdecode(raw))
                files.setdefault(stem, []).append((node, folders[path], name))
        return files

    def _admits(self, node: int) -> bool:
        return self._among is None or (node < len(self._among) and bool(self._among[node]))

    def _parts(self, files: list[int], number: int) -> list[int]:
        query = f"SELECT id FROM nodes WHERE parent IN {_LISTED} AND position = ?"
        return [node for (node,) in self._db.execute(query, [str(files), number - 1])]


def _best(steps: list[str], candidates: list[_File], known_folders: set[str]) -> Match | None:
    """The files that share most folders with a path, then its extension, then its case."""
    last = steps[-1]
    folders = [step.casefold() for step in steps[-2::-1]]
    ranked = defaultdict(list)
    for node, own_folders, name in candidates:
        shared = sum(takewhile(bool, map(str.__eq__, folders, own_folders)))
        # A catalogue that knows box1 and box2 does not mean box2/a.jpg by box1/a.jpg.
        if folders and not shared and own_folders[0] in known_folders:
            continue
        spellings = (name, os.path.splitext(name)[0])
        agrees = last.casefold() in map(str.casefold, spellings)
        ranked[shared, agrees, last in spellings].append(node)
    if not ranked:
        return None
    rank = max(ranked)
    return Match(sorted(set(ranked[rank])), rank[:2])


def _steps(name: str) -> list[str]:
    """The folders and the last part of a path or an address."""
    if "/" not in name and "\\" not in name:
        return [_plain(name)]
    if "://" in name:
        name = unquote(re.split("[?#]", name)[0])
    return [step for step in re.split(r"[/\\]", _plain(name)) if step not in ("", ".")] or [""]


def _stem(last: str) -> str:
    """Only a known extension is dropped, since identifiers such as PG.89.12 have dots too."""
    stem, _, suffix = last.rpartition(".")
    return stem if stem and suffix.lower() in _SUFFIXES else last


def _plain(name: str) -> str:
    return name if name.isascii() else readable(name)
