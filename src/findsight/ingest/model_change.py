"""Changing a library's model: fill a second column of `subject`, then switch to it.

The rows themselves are the record of progress, so a run that is killed is taken up by the next.
"""

import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from findsight.core.errors import ModelError
from findsight.core.models import OtherModel
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.models import Encoders
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.describing import Describer, descriptors_of, layouts_of
from findsight.ingest.job import Job
from findsight.store.models import Models


def change_model(job: Job, folder: Path | None, seconds: float) -> bool:
    """Work at it for about so long. Returns False if there is more that can be done."""
    with closing(Encoders(folder, job.say, job.device)) as encoders:
        if (models := _calibrated(job, encoders)) is None:
            return True
        if any(descriptor.name == "subject" for descriptor in descriptors_of(job.store)):
            describer = Describer(job, encoders, [descriptor_named("subject", models.wanted)])
            if not describer.loads(models.wanted):
                return True
            until = time.monotonic() + seconds
            while describer.catch_up(until):
                if time.monotonic() > until:
                    return False
    return _switch(job, models)


def change_at_once(job: Job, encoders: Encoders) -> None:
    """Where the old model has no rows to answer with, as in a new library."""
    with job.store.catalogue.read() as db:
        old = descriptor_named("subject", Models.read(db).answering)
    if not job.store.columns.count(old.layout(MODEL_ID)) and (models := _calibrated(job, encoders)):
        _switch(job, models)


def _calibrated(job: Job, encoders: Encoders) -> Models | None:
    """The change that is due, unless there is none or its model cannot be had."""
    while True:
        with job.store.catalogue.read() as db:
            models = Models.read(db)
        if not models.is_changing:
            return None
        if models.wanted is None or models.wanted.calibration:
            return models
        try:
            measured = _with_calibration(job, encoders, models.wanted)
        except ModelError as error:
            job.report.notice = f"The model was not changed: {error}"
            return None
        _replace(job, models, Models(models.answering, measured))


def _with_calibration(job: Job, encoders: Encoders, model: OtherModel) -> OtherModel:
    """It runs both towers, so no picture is described for a model that cannot read a query."""
    from findsight.descriptors import equating

    job.say(f"Trying out {model.name}")
    encoder = encoders.for_text(model)
    pictures = np.stack([e.embedding for e in encoder.encode_pictures(equating.made_up_pictures())])
    texts = np.stack([encoder.encode_text(caption) for caption in equating.CAPTIONS])
    if pictures.shape[1] != texts.shape[1] or not np.isfinite(texts).all():
        raise ModelError(f"{model.name} does not put pictures and words into one space")
    return replace(model, calibration=equating.equate(pictures, texts))


def _switch(job: Job, models: Models) -> bool:
    if not _replace(job, models, Models(models.wanted, models.wanted)):
        return False
    with job.writing():
        job.store.columns.keep_only(layouts_of(job.store))
    return True


def _replace(job: Job, expected: Models, new: Models) -> bool:
    """Unless somebody has chosen again meanwhile."""
    with job.writing(), job.store.catalogue.write() as db:
        if is_current := Models.read(db) == expected:
            new.write(db)
    return is_current
