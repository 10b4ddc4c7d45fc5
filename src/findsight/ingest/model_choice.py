"""What `--model` means: a copy of the default model, or another one to change to."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from findsight.core.models import OtherModel
from findsight.core.paths import PathLike, checked
from findsight.encoders.other_files import pin_folder, pin_on_hub
from findsight.encoders.pytorch.devices import require_extra
from findsight.encoders.siglip import MODEL_ID, holds_model
from findsight.encoders.siglip_files import CHECKPOINT, WEIGHTS
from findsight.store.folder import Store
from findsight.store.models import Models

_DEFAULT_NAMES = ("default", CHECKPOINT.repository, MODEL_ID)
_ON_THE_HUB = re.compile(r"(?P<name>(?P<owner>\w[\w.-]*)/\w[\w.-]*)(@(?P<revision>[\w./-]+))?")

_log = logging.getLogger("findsight")


class ModelChoice:
    """Changing models describes every picture anew, so only indexing takes a choice up."""

    def __init__(self, store: Store, chosen: PathLike | None) -> None:
        self._store = store
        self._is_waiting = False
        self._model: OtherModel | None = None
        self.folder = self._choose(chosen)  # of the default model's files

    def take_up(self) -> None:
        """Note the choice in the library, where any process that indexes carries it out."""
        if self._is_waiting:
            _want(self._store, self._model)
            self._is_waiting = False

    def close(self) -> None:
        if self._is_waiting:
            self._is_waiting = False
            name = self._model.name if self._model else "the default model"
            _log.warning("The library did not change to %s; only `add` and `serve` do that.", name)

    def _choose(self, chosen: PathLike | None) -> Path | None:
        store = self._store
        if chosen is None:
            return store.model_folder(None, holds_model)
        folder, name = Path(checked(chosen)), Path(chosen).as_posix()
        on_hub = _ON_THE_HUB.fullmatch(name)
        if name in _DEFAULT_NAMES and not folder.exists():
            self._hold(None)
        elif on_hub and not Path(on_hub["owner"]).is_dir():  # so a mistyped path is not sent
            self._hold(_from_hub(store, on_hub["name"], on_hub["revision"]))
        elif (folder / "config.json").exists() and WEIGHTS.problem(folder):
            require_extra(f"the model in {folder}")
            self._hold(pin_folder(folder.resolve()))
        else:
            if holds_model(folder):
                self._hold(None)
            return store.model_folder(chosen, holds_model)
        return store.model_folder(None, holds_model)

    def _hold(self, model: OtherModel | None) -> None:
        with self._store.catalogue.read() as db:
            wanted = Models.read(db).wanted
        self._model, self._is_waiting = model, True
        if (model and model.revision) == (wanted and wanted.revision):
            self.take_up()  # at most its folder has moved


def _from_hub(store: Store, name: str, revision: str | None) -> OtherModel | None:
    """A name that the library knows keeps its pin, and needs no network."""
    require_extra(f"the model {name}")
    with store.catalogue.read() as db:
        for known in reversed(Models.read(db)):
            if known and known.name == name and revision in (None, known.revision):
                return known
    model = pin_on_hub(name, revision)
    return None if str(model) == MODEL_ID else model


def _want(store: Store, model: OtherModel | None) -> None:
    with store.catalogue.read() as db:
        if _wanting(Models.read(db), model) == Models.read(db):
            return  # without a write, which a read-only library would refuse
    with store.catalogue.write() as db:
        _wanting(Models.read(db), model).write(db)


def _wanting(models: Models, model: OtherModel | None) -> Models:
    """One that is known keeps its name and calibration, and so its rows, even if it has moved."""
    for known in models:
        if model and known and known.revision == model.revision:
            model = replace(known, folder=model.folder)
            return Models(model if known is models.answering else models.answering, model)
    return Models(models.answering, model)
