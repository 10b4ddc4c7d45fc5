"""What an item costs in bytes and processor time, and what a search pays for a cluster.

It indexes `--rows` photos on local workers, and searches 4,096 times as many synthetic items. Bytes
are counted in that small library, or in the one that `--keep` names. `ratio` is the time of a
search by words on one machine over that with its scan sharded.
"""

import shutil
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil

from benchmarks.setting import Result, Setting, note
from benchmarks.synthetic import write_library
from findsight import Example, Library, Text
from findsight.cluster.crew import ClusterCrew, hired
from findsight.descriptors.registry import DEFAULTS, descriptor_named
from findsight.ingest.indexing import index
from findsight.store.folder import CATALOGUE_NAME, Store
from findsight.store.segments import CAPACITY

ROWS = 256

_WARM_UP = 48  # photos; enough for every worker to load the models
_ITEMS_A_ROW = 4096
_QUERIES = 30


def run(setting: Setting) -> Result:
    captions = setting.captions()
    photos, small = list(captions), setting.scratch / "small"
    note("Indexing")
    with hired("local", None, []) as crew:
        _index(setting.scratch / "warm-up", photos[:_WARM_UP], crew)
        indexing = _index(small, photos, crew)
    is_given = setting.keep and (setting.keep / CATALOGUE_NAME).exists()
    measured = setting.keep if is_given else small
    note("Searching")
    large = _large_library(setting.scratch / "large", measured, setting.rows * _ITEMS_A_ROW)
    texts = [own[0] for own in captions.values()][:_QUERIES]
    searching = _search(large, texts)
    alone, sharded = (searching[f"words_{way}"]["median_ms"] for way in ("alone", "sharded"))
    return {
        "ratio": round(alone / sharded, 2),
        "rows": len(photos),
        **_bytes(measured),
        **indexing,
        **searching,
    }


def _index(path: Path, photos: Sequence[Path], crew: ClusterCrew) -> Result:
    """Processor milliseconds for a photo. The steps run one after the other, to tell them apart."""
    folder = path.with_suffix(".photos")
    folder.mkdir()
    for photo in photos:
        shutil.copy(photo, folder)
    with Library(path) as library, closing(Store(path)) as store:
        library.descriptors.disable(*DEFAULTS, wait=False)
        roots = library.include(folder)
        reading = _spent(lambda: index(store, None, roots, None, None, crew), len(photos))
        library.descriptors.enable(*DEFAULTS, wait=False)
        describing = _spent(lambda: index(store, None, roots, None, None, crew), len(photos))
        assert not library.status().undescribed
    return {"reading_cpu_ms": reading, "describing_cpu_ms": describing}


def _bytes(path: Path) -> Result:
    sizes: Counter[str] = Counter()
    with closing(Store(path)) as store:
        with store.catalogue.read() as db:
            [(pictures,)] = db.execute("SELECT count(*) FROM pictures")
            for number, name, rows in db.execute("SELECT id, column_name, length FROM segments"):
                for file in path.glob(f"descriptors/{number}.*"):
                    used = rows if file.suffix == ".planes" else CAPACITY
                    sizes[name] += file.stat().st_size * used // CAPACITY
        for name, database in (
            ("previews", store.previews.database),
            ("catalogue", store.catalogue),
        ):
            with database.read() as db:
                [(sizes[name],)] = db.execute(
                    "SELECT (page_count - freelist_count) * page_size"
                    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
                )
    sizes["all"] = sizes.total()
    return {"pictures": pictures, "bytes": {name: n // pictures for name, n in sizes.items()}}


def _large_library(path: Path, source: Path, items: int) -> Path:
    """Each subject is a blend of three real ones."""
    with Library(source) as library:
        _, real = library.vectors("subject")
    random, subject = np.random.default_rng(0), descriptor_named("subject")
    rows = np.empty((items, real.shape[1]), subject.dtype)
    for block in rows.reshape(-1, _ITEMS_A_ROW, real.shape[1]):
        parts = real[random.integers(len(real), size=(3, len(block)))]
        blends = np.einsum("pr,prd->rd", random.random((3, len(block)), np.float32) ** 2, parts)
        block[:] = subject.quantise(blends / np.linalg.norm(blends, axis=1, keepdims=True))
    write_library(path, {"subject": rows})
    return path


def _search(path: Path, texts: Sequence[str]) -> Result:
    """Words are encoded beforehand, since that is the same with a cluster and without."""
    with Library(path) as library:
        items = library.status().items
        kinds = {
            "words": [(Text(text), None) for text in texts],
            "filtered": [(Text(text), f"width:..{items // 2}") for text in texts],
            "two_parts": [
                (Text(t) + Example(n, using="subject"), None) for n, t in enumerate(texts, 1)
            ],
        }

        def measure(searches: list) -> tuple[list, Result]:
            found, seconds = [], []

            def search_all() -> None:
                for query, where in searches:
                    start = time.perf_counter()
                    hits = library.search(query, where=where)
                    seconds.append(time.perf_counter() - start)
                    found.append([(hit.id, hit.score) for hit in hits])

            cpu = _spent(search_all, len(searches))
            return found, {"median_ms": round(1000 * statistics.median(seconds), 1), "cpu_ms": cpu}

        for searches in kinds.values():
            measure(searches)
        alone = {kind: measure(searches) for kind, searches in kinds.items()}
        with library.sharded("local") as shards:
            library.search(texts[0])
            shards.settle()
            shards.scans.clear()
            sharded = {kind: measure(searches) for kind, searches in kinds.items()}
            assert not shards.scans[""], "some segments were scanned here"
    result = {"items": items, "same_hits": all(alone[k][0] == sharded[k][0] for k in kinds)}
    for kind in kinds:
        result |= {f"{kind}_alone": alone[kind][1], f"{kind}_sharded": sharded[kind][1]}
    return result


def _spent(work: Callable[[], object], count: int) -> dict[str, float]:
    """Processor milliseconds for each of `count`. The one child is the scheduler."""

    def so_far() -> dict[str, float]:
        own = psutil.Process()
        schedulers = own.children()
        workers = [worker for s in schedulers for worker in s.children(recursive=True)]
        parties = {"here": [own], "scheduler": schedulers, "workers": workers}
        return {k: sum(sum(p.cpu_times()[:2]) for p in each) for k, each in parties.items() if each}

    before = so_far()
    work()
    return {k: round(1000 * (now - before.get(k, 0)) / count, 1) for k, now in so_far().items()}
