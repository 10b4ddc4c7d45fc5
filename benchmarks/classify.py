"""Classes of photos from ten examples each, against a plain vote of the 3 nearest embeddings.

The defaults were chosen on 12 photos of each class, which are left out here. Of the other 13, ten
are labelled and three are asked for, in several draws. `ratio` is the peer's errors over ours.
"""

import time
from collections import Counter

import numpy as np

from benchmarks.setting import Result, Setting, note
from findsight import Library

ROWS = 1_575

_SET_ASIDE, _EXAMPLES, _DRAWS = 12, 10, 10


def run(setting: Setting) -> Result:
    photos = sorted((setting.data_set("freehand") / "photos").iterdir())
    with Library(setting.scratch / "library") as library:
        note("Indexing the photos")
        library.add(*photos[: max(2, len(photos) * setting.rows // ROWS)])
        ids, vectors = library.vectors()
        folders = np.array([item.fields["folder"] for item in library.items(ids)])
        paths = np.array([str(item.path) for item in library.items(ids)])
        random = np.random.default_rng(0)
        by_path = np.argsort(paths)
        members = [by_path[folders[by_path] == name] for name in np.unique(folders)]
        classes = [random.permutation(rows)[_SET_ASIDE:] for rows in members]

        ours, peers, confidences, seconds = [], [], [], 0.0
        for draw in range(_DRAWS):
            drawn = [random.permutation(rows) for rows in classes]
            known = np.concatenate([rows[:_EXAMPLES] for rows in drawn])
            asked = np.sort(np.concatenate([rows[_EXAMPLES:] for rows in drawn]))
            field = f"class_{draw}"
            library.labels.accept(dict(zip(ids[known], folders[known], strict=True)), field=field)
            library.labels.accept(dict.fromkeys(ids[asked], "yes"), field=f"asked_{draw}")
            start = time.process_time()
            found = library.labels.suggest(where=f"has:asked_{draw}", field=field)
            seconds += time.process_time() - start
            ours += [one.label == one.item.fields["folder"] for one in found]
            confidences += [one.confidence for one in found]
            nearest = np.argsort(-vectors[asked] @ vectors[known].T)[:, :3]
            votes = [Counter(folders[known][row]).most_common(1)[0][0] for row in nearest]
            peers += list(votes == folders[asked])

        words = library.labels.suggest(words=np.unique(folders).tolist())
        reported = set(ids[np.concatenate(classes)].tolist())
        named = [one.label == one.item.fields["folder"] for one in words if one.item.id in reported]
    right, is_sure = np.array(ours), np.array(confidences) >= 0.5
    return {
        "ratio": round((peers.count(False) or 1) / (ours.count(False) or 1), 2),
        "rows": len(reported),
        "queries": len(ours),
        "accuracy": round(right.mean(), 4),
        "peer_accuracy": round(np.mean(peers), 4),
        "sure_share": round(is_sure.mean(), 4),
        "sure_accuracy": round(right[is_sure].mean(), 4),
        "words_accuracy": round(np.mean(named), 4),
        "cpu_ms": round(1000 * seconds / len(ours), 1),
    }
