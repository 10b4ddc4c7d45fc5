"""A library with a known structure, made without indexing."""

from contextlib import closing
from io import BytesIO

import numpy as np

from benchmarks.synthetic import write_library
from findsight.descriptors.methods.subject import Subject
from findsight.store.folder import Store
from findsight.store.previews import PICTURE_KEYS, PreviewKey
from tests.support import blotches

TOPICS = 9


def topic_of(id):
    return id % TOPICS


def write_topics(folder, count):
    """Subjects fall into topics, whatever the colours. No other descriptor has any rows."""
    random, ids = np.random.default_rng(0), np.arange(1, count + 1)
    subjects = random.normal(size=(TOPICS, 768))[topic_of(ids)] + random.normal(size=768)
    subjects += random.normal(0, 0.2, (count, 12)) @ random.normal(size=(12, 768))
    subjects /= np.linalg.norm(subjects, axis=1, keepdims=True)
    halves = random.integers(-40, 40, (count, 3, 2), np.int8).repeat(72, axis=2)
    write_library(folder, {"subject": Subject().quantise(subjects), "colour_grid": halves})
    blotches(0).save(preview := BytesIO(), "JPEG")
    with closing(Store(folder)) as store, store.catalogue.read() as db:
        store.previews.put(
            (PreviewKey(*key), preview.getvalue()) for key in db.execute(PICTURE_KEYS)
        )
    return folder
