import numpy as np
import pytest
from PIL import Image

from findsight import Example
from findsight.core.excerpt import FRAME_SIDE, SOUND_RATE, Excerpt
from findsight.descriptors.registry import descriptor_named
from tests.reels import tone, write_sound

GOOD = 0.7
MOVES = {
    "still": (0, 0, 0),
    "left": (-0.2, 0, 0),
    "right": (0.2, 0, 0),
    "up": (0, -0.2, 0),
    "closer": (0, 0, 0.25),
}


def filmed(seed, pan, tilt, zoom):
    noise = np.random.default_rng(seed).integers(0, 256, (40, 40), np.uint8)
    scene = Image.fromarray(noise).resize((400, 400), Image.Resampling.BICUBIC)
    times, frames = np.arange(6) / 10, []
    for time in times:
        x, y, half = 200 + 200 * pan * time, 200 + 200 * tilt * time, 100 * (1 - zoom * time)
        frames.append(scene.resize((FRAME_SIDE,) * 2, box=(x - half, y - half, x + half, y + half)))
    return Excerpt(frames=np.array(frames), times=times)


def sounds(seed, gain):
    time = np.arange(2 * SOUND_RATE) / SOUND_RATE
    noise = np.random.default_rng(seed).normal(0, 0.3, len(time))
    pitch = 200 * (1 + 0.02 * seed)
    kinds = [
        noise,
        np.convolve(noise, np.hanning(64) / 8, "same"),
        noise * np.exp(-30 * ((time + 0.1 * seed) % 0.5)),
        time * pitch % 1 - 0.5,
        np.sin(2 * np.pi * 10 * pitch * time),
    ]
    return [Excerpt(np.float32(gain * kind)) for kind in kinds]


@pytest.mark.parametrize(
    ("name", "known", "asked"),
    [
        ("sound", sounds(0, 0.5), sounds(1, 0.05)),
        ("motion", *([filmed(seed, *move) for move in MOVES.values()] for seed in (0, 1))),
    ],
    ids=["sound", "motion"],
)
def test_another_take_of_the_same_kind_is_the_best_match_and_a_good_one(name, known, asked):
    descriptor = descriptor_named(name)
    rows = np.stack([descriptor.describe_excerpt(excerpt) for excerpt in known])
    strengths = np.stack([descriptor.score(descriptor.describe_excerpt(e), rows) for e in asked])
    assert rows.shape[1:] == descriptor.shape
    assert strengths.argmax(axis=1).tolist() == list(range(len(rows)))
    assert strengths.diagonal().min() > GOOD > np.median(strengths)
    assert np.isfinite(descriptor.describe_excerpt(Excerpt())).all()


def test_a_drive_that_numbers_its_files_anew_still_has_its_sound_described(
    library, without_models, photos
):
    write_sound(photos / "whistle.wav", 0.3 * tone(660))
    library.add(photos)
    with library._store.catalogue.write() as db:
        db.execute("UPDATE files SET identity = '1' || identity")  # which starts with the inode
    library.descriptors.enable("sound")
    assert library.status().notice is None
    [whistle] = library.search(where="kind:audio")
    assert library.search(Example(whistle))[0].score > 0.9
