"""Copies found and false pairs, against pHash; and the time in a library of `rows` items.

The thresholds were set on the photos that are left out here: the first of each folder.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import combinations, cycle
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from scipy.fft import dctn

from benchmarks import copy_edits
from benchmarks.copy_edits import EDITS, jpeg
from benchmarks.setting import Result, Setting, note, seconds_of
from benchmarks.synthetic import write_library
from findsight import Library
from findsight.descriptors.methods.fingerprint import unpack
from findsight.descriptors.registry import DEFAULTS
from findsight.store.folder import Store
from findsight.store.previews import PreviewKey
from findsight.tasks.duplicates.join import find_partners

ROWS = 100_000

_TUNED_ON = 100
_PHASH_BITS = 10  # the usual threshold
_INDEXED = 100


class Sample(NamedTuple):
    source: str  # the same for copies
    kind: str
    jpeg: bytes


def run(setting: Setting) -> Result:
    photos = list(setting.captions())
    note("Making the copies")
    samples = list(_samples(setting.data))
    crowd = _crowd(setting.rows // 50)
    with Library(setting.scratch / "real") as library:
        library.descriptors.disable(*set(DEFAULTS) - {"fingerprint"})
        library.add(_folder(setting.scratch / "samples", [sample.jpeg for sample in samples]))
        groups = [[int(item.path.stem) for item in group] for group in library.duplicates()]
        library.add(_folder(setting.scratch / "crowd", crowd))
        note("Building the large library")
        _enlarge(library, setting.scratch / "large", setting.rows)
    ours = _quality(samples, {pair for group in groups for pair in combinations(sorted(group), 2)})
    peer = _quality(samples, _phash_pairs(samples))
    led = [samples[g[0]].kind for g in groups if any(samples[n].kind == "original" for n in g)]

    with Library(setting.scratch / "large") as large:
        first, again = seconds_of(large.duplicates), seconds_of(large.duplicates)
        rows = large.status().items
    with Library(setting.scratch / "indexed") as indexed:
        indexed.add(*photos[:4])
        some = photos[4 : 4 + min(_INDEXED, 1 + setting.rows // 100)]
        indexing = seconds_of(lambda: indexed.add(*some)) / len(some) * rows
    return {
        "ratio": round(ours["recall"] / peer["recall"], 2),
        "rows": rows,
        "pictures": len(samples),
        **ours,
        **{f"peer_{name}": value for name, value in peer.items()},
        "original_first": round(led.count("original") / len(led), 3),
        "seconds": round(first, 1),
        "seconds_again": round(again, 2),
        "share_of_indexing": round(first / indexing, 4),
    }


def _samples(data: Path) -> Iterator[Sample]:
    random, edits = np.random.default_rng(1), cycle(EDITS.items())

    def photos(folder: str) -> list[Path]:
        return sorted((data / folder).rglob("*.jpg"))

    large = photos("landmarks")[_TUNED_ON::4] + photos("archive/watkins")[::3]
    for number, path in enumerate(photos("captions")[_TUNED_ON:400] + large):
        yield Sample(str(path), "original", path.read_bytes())
        with Image.open(path) as image:
            photo = image.convert("RGB")
        for _ in range(2):
            kind, edit = next(edits)
            yield Sample(str(path), kind, jpeg(edit(photo, random)))
        if number % 3 == 0:
            yield Sample(f"after {path}", "burst", jpeg(copy_edits.next_shot(photo, random), 88))
    for kind, paths in ("view", photos("objects")[_TUNED_ON:]), ("place", photos("places")):
        yield from (Sample(str(path), kind, path.read_bytes()) for path in paths)
    for make in (copy_edits.text_page, copy_edits.screenshot, copy_edits.blank_scan):
        yield from (Sample(f"{make} {n}", make.__name__, jpeg(make(random), 90)) for n in range(30))
    for clip in ("bikes.mp4", "friday.mp4", "tears-of-steel-battle-clip-medium.webm"):
        video = cv2.VideoCapture(str(data / "video" / clip))
        for number in range(250):
            if video.grab() and number > 130 and number % 6 == 0:  # four or five a second
                frame = Image.fromarray(video.retrieve()[1][..., ::-1])
                yield Sample(f"{clip} {number}", "video_frame", jpeg(frame, 90))


def _crowd(count: int) -> list[bytes]:
    """Screenshots that all look alike, each with its rows taken from several."""
    random = np.random.default_rng(2)
    screens = np.stack([copy_edits.screenshot(random).reduce(2) for _ in range(40)])
    lines = np.arange(screens.shape[1])
    rows = (lines + 16) // 26
    return [
        jpeg(Image.fromarray(screens[random.integers(40, size=16)[rows], lines]), 90)
        for _ in range(count)
    ]


def _folder(folder: Path, files: list[bytes]) -> Path:
    folder.mkdir()
    for number, content in enumerate(files):
        (folder / f"{number}.jpg").write_bytes(content)
    return folder


def _enlarge(library: Library, folder: Path, count: int) -> None:
    """The real pictures, and strangers with their codes in new places, which crowd the join."""
    ids, real = library.vectors("fingerprint")
    random = np.random.default_rng(3)
    rows = np.resize(real, (max(count, len(real)), real.shape[1]))
    (codes, poses), (real_codes, real_poses) = unpack(rows[len(real) :]), unpack(real)
    one_in_eight = np.bitwise_and.reduce(random.integers(2**64, size=(3, *codes.shape), dtype="u8"))
    codes[:] = random.choice(real_codes[real_codes > 0], codes.shape) ^ one_in_eight
    poses[:] = random.choice(real_poses[real_codes > 0], codes.shape)
    write_library(folder, {"fingerprint": rows})
    # A stranger that will be compared needs some preview, so that this takes its true time.
    partners = find_partners(rows, np.arange(len(rows)), lambda _: None).rows
    needed = np.union1d(np.arange(len(real)), np.flatnonzero(partners[:, 0] >= 0)).tolist()
    items = library.items(ids)
    with closing(Store(folder)) as store, store.catalogue.write() as db:
        shown = [(row + 1, items[row % len(items)]) for row in needed]
        store.previews.put((PreviewKey.of(db, n), library.preview(item.id)) for n, item in shown)
        sizes = [(item.fields["width"], item.fields["height"], n) for n, item in shown]
        db.executemany("UPDATE pictures SET width = ?, height = ? WHERE id = ?", sizes)


def _phash_pairs(samples: list[Sample]) -> set[tuple[int, int]]:
    """As the ImageHash package computes it."""
    hashes = []
    for sample in samples:
        grey = cv2.imdecode(np.frombuffer(sample.jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
        small = Image.fromarray(grey).resize((32, 32), Image.Resampling.LANCZOS)
        low = dctn(np.asarray(small, float))[:8, :8]
        hashes.append(np.packbits(low > np.median(low)).view(np.uint64))
    near = np.bitwise_count(np.array(hashes) ^ np.array(hashes).T) <= _PHASH_BITS
    return set(map(tuple, np.argwhere(np.triu(near, 1)).tolist()))


def _quality(samples: list[Sample], pairs: set[tuple[int, int]]) -> Result:
    """A copy is found if it is paired with its original."""
    originals = {sample.source: n for n, sample in enumerate(samples) if sample.kind == "original"}
    found = {kind: [] for kind in EDITS}
    for number, sample in enumerate(samples):
        if sample.kind in EDITS:
            found[sample.kind].append((originals[sample.source], number) in pairs)
    false = Counter(samples[b].kind for a, b in pairs if samples[a].source != samples[b].source)
    return {
        "recall": round(float(np.concatenate(list(found.values())).mean()), 3),
        "false_share": round(false.total() / len(pairs), 4),
        "pairs": len(pairs),
        "recall_by_edit": {kind: round(float(np.mean(hits)), 3) for kind, hits in found.items()},
        "false_by_kind": dict(false),
    }
