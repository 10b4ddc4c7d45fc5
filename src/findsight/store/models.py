"""Which model describes a library's subjects, and which one is to. None is the default."""

import json
import sqlite3
from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple

from findsight.core.models import Calibration, OtherModel
from findsight.store.database import scalar, set_setting


class Models(NamedTuple):
    answering: OtherModel | None
    wanted: OtherModel | None

    @classmethod
    def read(cls, db: sqlite3.Connection) -> "Models":
        return _parse(scalar(db, "SELECT value FROM settings WHERE name = 'models'") or "null")

    @property
    def is_changing(self) -> bool:
        return self.answering != self.wanted

    def write(self, db: sqlite3.Connection) -> None:
        set_setting(db, "models", [model and asdict(model) for model in self])
        set_setting(db, "described", None)  # so that the next run frees the rows out of use


@lru_cache(maxsize=8)
def _parse(setting: str) -> Models:
    """Cached, since each search asks several times and a calibration holds two vectors."""
    models: list[OtherModel | None] = []
    for stored in json.loads(setting) or (None, None):
        if stored and (measured := stored["calibration"]):
            stored["calibration"] = Calibration(*map(tuple, measured.values()))
        models.append(stored and OtherModel(**stored | {"files": tuple(stored["files"])}))
    return Models(*models)
