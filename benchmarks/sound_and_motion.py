"""Whether the nearest neighbour by sound or by motion is of the same kind.

Motion: `rows` synthetic shots, each a different photo under one of eight camera moves at a random
speed. The peer compares the pixels that change between frames. Sound: two-second pieces of the
recordings in DATA/video, at random volumes; a piece should find another of its recording, though
not the one next to it. The peer compares mean log spectra.
"""

import numpy as np
from PIL import Image

from benchmarks.setting import Result, Setting
from findsight.core.excerpt import SOUND_RATE, Excerpt
from findsight.descriptors.registry import descriptor_named
from findsight.media.video.excerpts import excerpt_of
from findsight.media.video.recording import Recording
from tests.reels import write_video

ROWS = 96

# Pan, tilt, zoom and shake.
_MOVES = [(0, 0, 0, 0), *np.eye(4), *-np.eye(4)[:3]]
_PIECE = 2  # seconds


def run(setting: Setting) -> Result:
    rng = np.random.default_rng(0)
    moves = np.arange(len(photos := setting.captions())) % len(_MOVES)
    shots = [
        _filmed(setting, photo, _MOVES[m], rng) for photo, m in zip(photos, moves, strict=True)
    ]
    pieces, sources = _pieces(setting, rng)
    motion = _measure("motion", shots, moves, _changes, apart=0)
    sound = _measure("sound", pieces, sources, _spectrum, apart=1)
    ratio = min(part["precision"] / part["peer_precision"] for part in (motion, sound))
    return {"ratio": round(ratio, 2), "rows": len(shots), "motion": motion, "sound": sound}


def _measure(name, excerpts, labels, peer, *, apart):
    descriptor = descriptor_named(name)
    rows = np.stack([descriptor.describe_excerpt(excerpt) for excerpt in excerpts])
    strengths = np.stack([descriptor.score(row, rows) for row in rows])
    plain = np.stack([peer(excerpt) for excerpt in excerpts])
    same, order = labels[:, None] == labels, np.arange(len(rows))
    allowed = ~same | (abs(order[:, None] - order) > apart)

    def precision(likeness):
        nearest = np.where(allowed, likeness, -np.inf).argmax(axis=1)
        return round(float(np.mean(labels[nearest] == labels)), 2)

    return {
        "rows": len(rows),
        "kinds": len(set(labels)),
        "precision": precision(strengths),
        "peer_precision": precision(-np.linalg.norm(plain[:, None] - plain, axis=2)),
        "good_of_the_same": round(float(np.mean(strengths[same & allowed] >= 0.7)), 2),
        "good_of_the_others": round(float(np.mean(strengths[~same] >= 0.7)), 2),
    }


def _filmed(setting, photo, move, rng) -> Excerpt:
    with Image.open(photo) as opened:
        scene = opened.convert("RGB").resize((640, 480))
    *drift, zoom, shake = np.multiply(move, rng.uniform(0.08, 0.3))
    frames = []
    for time in np.arange(12) / 12:
        middle = 0.5 + 0.5 * (np.multiply(drift, time) + shake * rng.uniform(-0.15, 0.15, 2))
        half = 0.25 * (1 - zoom * time)
        box = np.concatenate([middle - half, middle + half]) * (*scene.size, *scene.size)
        frames.append(scene.resize((320, 240), box=tuple(box)))
    with Recording(write_video(setting.scratch / "shot.mp4", frames, rate=12)) as recording:
        return excerpt_of(recording, 0, 1, ["frames"])


def _pieces(setting, rng):
    pieces, sources = [], []
    videos = (p for p in setting.data_set("video").iterdir() if p.suffix in (".mp4", ".webm"))
    for number, path in enumerate(sorted(videos)):
        with Recording(path) as recording:
            sound = recording.sound(0, recording.duration, SOUND_RATE)
        whole = sound[: len(sound) - len(sound) % (_PIECE * SOUND_RATE)]
        heard = [piece for piece in whole.reshape(-1, _PIECE * SOUND_RATE) if piece.std() > 0.002]
        if len(heard) > 3:
            pieces += [Excerpt(piece * np.float32(rng.uniform(0.3, 1))) for piece in heard]
            sources += [number] * len(heard)
    return pieces, np.array(sources)


def _changes(excerpt: Excerpt):
    change = abs(np.diff(np.float32(excerpt.frames), axis=0)).mean(axis=0)
    return change.reshape(4, -1, 4, len(change) // 4).mean(axis=(1, 3)).ravel()


def _spectrum(excerpt: Excerpt):
    spectrum = np.log(abs(np.fft.rfft(excerpt.sound.reshape(-1, 500))) + 1e-6).mean(axis=0)
    return spectrum - spectrum.mean()
