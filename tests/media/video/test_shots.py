import numpy as np
import pytest
from PIL import Image, ImageFilter

from findsight.media.video.recording import Recording
from findsight.media.video.shots import Keyframe, find_shots
from tests.reels import distance, write_video

BLACK = np.zeros((72, 128, 3))


def scene(seed, width=128):
    pixels = np.random.default_rng(seed).integers(0, 256, (9, width // 8, 3), np.uint8)
    return np.asarray(Image.fromarray(pixels).resize((width, 72), Image.Resampling.BICUBIC), float)


def pan(seed, frames, speed):
    wide = scene(seed, 128 + frames * speed)
    return [wide[:, n * speed : n * speed + 128] for n in range(frames)]


def blend(a, b, frames):
    return [a + (b - a) * n / frames for n in range(1, frames + 1)]


@pytest.fixture
def divide(tmp_path):
    def starts_and_keyframes(frames, **options):
        starts, keyframes = [], []
        path = write_video(tmp_path / "a.mp4", frames, **{"rate": 25} | options)
        with Recording(path, skim=True) as recording:
            for found in find_shots(recording.frames()):
                if isinstance(found, Keyframe):
                    keyframes.append(recording.picture(found.frame).pixels)
                else:
                    starts.append(found.start)
        return starts, keyframes

    return starts_and_keyframes


@pytest.mark.parametrize("encoding", ["scenecut=40", "scenecut=0:keyint=17"])
def test_cuts_between_pans_are_found_to_the_frame(divide, encoding):
    def tune(stream):
        stream.cctx.options |= {"x264-params": encoding}

    lengths = [31, 22, 45, 13, 28]
    frames = [frame for seed, n in enumerate(lengths) for frame in pan(seed, n, seed % 3)]
    assert divide(frames, tune=tune)[0] == pytest.approx(np.cumsum([0, *lengths[:-1]]) / 25)


@pytest.mark.parametrize(("strength", "speed"), [(0.5, 1), (1, 1), (0.7, 6)])
def test_a_flash_in_a_pan_is_neither_a_cut_nor_a_keyframe(divide, strength, speed):
    frames = pan(1, 40, speed)
    frames[19:22] = [frame + (255 - frame) * strength for frame in frames[19:22]]
    starts, keyframes = divide(frames)
    assert starts == [0]
    assert max(map(np.mean, keyframes)) < frames[0].mean() + 20


def test_a_fade_and_a_dissolve_are_one_boundary_each(divide):
    a, b, c = map(scene, range(3))
    frames = [a] * 25 + blend(a, BLACK, 15) + blend(BLACK, b, 15) + [b] * 30
    starts, keyframes = divide(frames + blend(b, c, 20) + [c] * 25)
    assert starts == pytest.approx([0, 1.6, 3.8], abs=0.3)
    for keyframe, shown in zip(keyframes, (a, b, c), strict=True):
        assert distance(keyframe, Image.fromarray(np.uint8(shown))) < 10


def test_black_at_either_end_makes_no_shot_and_no_keyframe(divide):
    starts, (keyframe,) = divide([BLACK] * 50 + [scene(1)] * 25 + [BLACK] * 25)
    assert starts == [0]
    assert np.mean(keyframe) > 100


def test_a_video_of_nothing_but_black_is_still_one_shot(divide):
    assert divide([BLACK] * 10)[0] == [0]


def test_each_frame_of_a_slide_show_is_a_shot(divide):
    colours = [BLACK + colour for colour in ((200, 0, 0), (0, 0, 200), (0, 160, 0))]
    assert divide([scene(1), scene(2), *colours], rate=1)[0] == [0, 1, 2, 3, 4]


def test_the_keyframe_is_in_focus(divide):
    sharp = Image.fromarray(np.uint8(scene(1)[..., [0, 0, 0]]))
    radii = np.clip(abs(np.arange(50) - 35) / 4 - 1, 0, 3)
    _, (keyframe,) = divide([sharp.filter(ImageFilter.GaussianBlur(float(r))) for r in radii])
    assert distance(keyframe, sharp) < distance(keyframe, sharp.filter(ImageFilter.GaussianBlur(1)))
