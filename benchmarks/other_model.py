"""A library's scores before and after a change of model, which should mean the same.

`ratio` is the other model's recall over the default's. FINDSIGHT_BENCHMARK_MODEL names the model.
"""

import os

import numpy as np

from benchmarks.setting import Result, Setting
from findsight import Example, Library

ROWS = 100
_MODEL = os.environ.get("FINDSIGHT_BENCHMARK_MODEL", "google/siglip-base-patch16-224")


def run(setting: Setting) -> Result:
    captions = {path: texts[0] for path, texts in setting.captions().items()}
    figures = []
    for model in ("default", _MODEL):
        with Library(setting.scratch / "library", model=model) as library:
            others = [d.name for d in library.descriptors.list() if d.name != "subject"]
            library.descriptors.disable(*others, wait=False)
            if notice := library.add(*captions).notice:
                raise SystemExit(notice)
            figures.append(_measure(library, captions))
    default, other = figures
    return {
        "ratio": round(other["recall"] / default["recall"], 2),
        "rows": len(captions),
        "model": _MODEL,
        **other,
        **{f"peer_{name}": value for name, value in default.items()},
    }


def _measure(library: Library, captions: dict) -> dict[str, float]:
    ids = {hit.path: hit.id for hit in library.search(k=len(captions))}

    def scores(query) -> list[float]:
        found = {hit.path: hit.score for hit in library.search(query, k=len(captions))}
        return [found[path] for path in captions]

    words = np.array([scores(caption) for caption in captions.values()])
    pictures = np.array([scores(Example(ids[path])) for path in captions])
    own = np.eye(len(captions), dtype=bool)
    figures = {
        "recall": np.mean(words.argmax(axis=1) == np.arange(len(captions))),
        "own_caption": np.median(words[own]),
        "own_captions_good": np.mean(words[own] >= 0.5),
        "other_caption": np.median(words[~own]),
        "other_captions_good": np.mean(words[~own] >= 0.5),
        "same_picture": pictures[own].min(),
        "other_picture": np.median(pictures[~own]),
        "other_pictures_good": np.mean(pictures[~own] >= 0.5),
    }
    return {name: round(float(value), 3) for name, value in figures.items()}
