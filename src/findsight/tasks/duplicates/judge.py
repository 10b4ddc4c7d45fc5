"""Verdicts on pairs of stored pictures. Each is reached once, and kept."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from findsight.store.folder import Store
from findsight.store.previews import PreviewKey
from findsight.tasks.duplicates import records
from findsight.tasks.duplicates.comparison import DIFFERENT, Verdict, compare
from findsight.tasks.duplicates.sheets import Pose, Sheet, area_of, intersection, moved, scale_of

_UNSAVED = 500  # verdicts that a kill may lose
_SHEETS = 64
_BURST_SECONDS = 300
_SHAKE = 0.003  # of the longer side


class _Facts(NamedTuple):
    key: PreviewKey
    size: tuple[int, int]
    fields: dict[str, list[Any]]  # embedded in the file


class Judge:
    """May be used from several threads. `tick` is called before each verdict."""

    def __init__(self, store: Store, tick: Callable[[], None]) -> None:
        self._store = store
        self._tick = tick
        self._unsaved: list[tuple[int, int, bytes | None]] = []
        self._lock = threading.Lock()
        self._sheet = lru_cache(_SHEETS)(self._load_sheet)

    def verdict(self, own: int, other: int, guess: Callable[[], Pose | None]) -> Verdict:
        """`guess` gives the rough pose, if it is needed."""
        self._tick()
        with self._store.catalogue.read() as db:
            query = "SELECT verdict FROM verdicts WHERE own = ? AND other = ?"
            if known := db.execute(query, [own, other]).fetchone():
                return _unpacked(known[0])
        verdict = self._reach(own, other, guess)
        if verdict is None:
            return DIFFERENT
        with self._lock:
            self._unsaved.append((own, other, _packed(verdict)))
        if len(self._unsaved) >= _UNSAVED:
            self.save()
        return verdict

    def size(self, picture: int) -> tuple[int, int]:
        facts = self._facts(picture)
        return facts.size if facts else (1, 1)

    def save(self) -> None:
        with self._lock:
            rows, self._unsaved = self._unsaved, []
        if rows:
            with self._store.catalogue.write() as db:
                records.save_verdicts(db, rows)

    def _reach(self, own: int, other: int, guess: Callable[[], Pose | None]) -> Verdict | None:
        """None if a picture has just been removed, or its preview is damaged."""
        if not ((mine := self._facts(own)) and (theirs := self._facts(other))):
            return None
        if _are_two_exposures(mine.fields, theirs.fields):
            return DIFFERENT
        if not ((first := self._sheet(mine.key)) and (second := self._sheet(theirs.key))):
            return None
        verdict = compare(first, second, guess())
        return DIFFERENT if mine.size == theirs.size and _has_panned(first, verdict) else verdict

    def _facts(self, picture: int) -> _Facts | None:
        with self._store.catalogue.read() as db:
            row = db.execute(
                "SELECT hash, position, width, height, fields"
                " FROM pictures JOIN contents ON contents.id = content WHERE pictures.id = ?",
                [picture],
            ).fetchone()
        return _Facts(PreviewKey(*row[:2]), row[2:4], json.loads(row[4] or "{}")) if row else None

    def _load_sheet(self, key: PreviewKey) -> Sheet | None:
        preview = self._store.previews.get(key)
        return Sheet(preview) if preview else None


def _are_two_exposures(*fields: dict[str, list[Any]]) -> bool:
    """From a tripod, only the camera's notes tell shots apart. Copies keep those or lose them."""
    with suppress(LookupError, ValueError, ZeroDivisionError):
        first, second = (datetime.strptime(f["date"][0][:19], "%Y-%m-%dT%H:%M:%S") for f in fields)
        if first != second:
            return abs(first - second).total_seconds() <= _BURST_SECONDS
        return not 0.85 < fields[0]["exposure"][0] / fields[1]["exposure"][0] < 1.18  # bracketed
    return False


def _has_panned(sheet: Sheet, verdict: Verdict) -> bool:
    """Of two frames of one size: whether each shows an edge of the scene that the other lacks."""
    pose, centre = verdict.pose, sheet.extent / 2
    if abs(scale_of(pose) - 1) > 0.05 or np.linalg.norm(moved(centre, pose) - centre) < _SHAKE:
        return False
    laid = moved(sheet.frame, pose)
    smaller = min(area_of(laid), area_of(sheet.frame))
    return area_of(intersection(laid, sheet.frame)) < (1 - _SHAKE) * smaller


def _packed(verdict: Verdict) -> bytes | None:
    misfit, pose, contents, retoned = verdict
    numbers = np.array([misfit, *contents, retoned, *pose.ravel()], "<f8")
    return numbers.tobytes() if np.isfinite(misfit) else None


def _unpacked(packed: bytes | None) -> Verdict:
    if packed is None:
        return DIFFERENT
    misfit, first, second, retoned, *pose = np.frombuffer(packed, "<f8").tolist()
    return Verdict(misfit, np.reshape(pose, (3, 3)), (first, second), bool(retoned))
