"""Matching and robust fitting, against OpenCV's brute-force matcher and RANSAC, on one core each.

Both sides get the same keypoints. Half of the pairs show the same building.
"""

import json
import time
from collections.abc import Callable
from functools import cache

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.setting import Result, Setting
from findsight.core.matching import Matching
from findsight.descriptors.keypoints.detection import Keypoints, detect
from findsight.descriptors.keypoints.matching import compare
from findsight.media.previews import open_preview, preview_of

ROWS = 240  # pairs


def run(setting: Setting) -> Result:
    folder, random = setting.data_set("landmarks"), np.random.default_rng(0)
    queries = json.loads((folder / "queries.json").read_text(encoding="utf-8"))
    photos = {f"photos/{path.name}" for path in (folder / "photos").iterdir()}

    @cache
    def keypoints_of(photo: str) -> tuple[Keypoints, int]:
        image = open_preview(preview_of(folder / photo))
        return detect(image), max(image.size)

    pairs, is_same = [], np.arange(setting.rows) % 2 == 0
    for number, same in enumerate(is_same):
        query = queries[number // 2 % len(queries)]
        others = set(query["relevant"]) if same else photos - {*query["relevant"], *query["ignore"]}
        other = random.choice(sorted(others - {query["photo"]}))
        pairs.append((keypoints_of(query["photo"])[0], *keypoints_of(other)))

    cv2.setNumThreads(1)
    with threadpool_limits(1):
        (ours, seconds), (peer, peer_seconds) = _timed(_ours, pairs), _timed(_opencv, pairs)
    return {
        "ratio": round(peer_seconds / seconds, 2),
        "rows": len(pairs),
        "ms": round(1000 * seconds / len(pairs), 2),
        "peer_ms": round(1000 * peer_seconds / len(pairs), 2),
        # The share of true pairs with more inliers than any unrelated pair has.
        "recall": round(float(np.mean(ours[is_same] > ours[~is_same].max())), 3),
        "peer_recall": round(float(np.mean(peer[is_same] > peer[~is_same].max())), 3),
        "mean_keypoints": round(np.mean([len(other) for _, other, _ in pairs])),
    }


def _timed(inliers_of: Callable[..., int], pairs: list[tuple]) -> tuple[np.ndarray, float]:
    inliers_of(*pairs[0])  # which loads the kernels
    start = time.process_time()
    return np.array([inliers_of(*pair) for pair in pairs]), time.process_time() - start


def _ours(query: Keypoints, other: Keypoints, side: int) -> int:
    return len(compare(query, other, side, Matching()).points)


def _opencv(query: Keypoints, other: Keypoints, side: int) -> int:
    """As in OpenCV's tutorial. It is faster on floats than on bytes."""
    ours, theirs = (points.descriptors.astype(np.float32) for points in (query, other))
    nearest = cv2.BFMatcher(cv2.NORM_L2).knnMatch(ours, theirs, k=2)
    good = [first for first, second in nearest if first.distance < 0.8 * second.distance]
    if len(good) < 4:
        return 0
    source = query.frames[[match.queryIdx for match in good], :2]
    target = other.frames[[match.trainIdx for match in good], :2]
    inliers = cv2.findHomography(source, target, cv2.RANSAC, 0.01 * side)[1]
    return 0 if inliers is None else int(inliers.sum())
