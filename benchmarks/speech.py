"""Transcribing captions that espeak-ng reads out, between pauses and tunes.

There is no peer. `ratio` is the length of the recording over the time of transcribing it.
"""

import json
import subprocess
import wave

import numpy as np
from rapidfuzz.distance import Levenshtein

from benchmarks.setting import FINDSIGHT, Result, Setting, timed
from findsight import Library
from findsight.core.text import fold
from findsight.media.video.recording import Recording

ROWS = 80

_RATE = 16_000
_TUNE_EVERY, _TUNE_SECONDS = 10, 20


def run(setting: Setting) -> Result:
    sentences = [captions[0] for captions in setting.captions().values()]
    talk, library = setting.scratch / "talk.wav", setting.scratch / "library"
    rng, spans, tunes = np.random.default_rng(0), [], []
    with wave.open(str(talk), "wb") as file:
        file.setparams((1, 2, _RATE, 0, "NONE", ""))

        def append(samples: np.ndarray) -> tuple[float, float]:
            start = file.tell() / _RATE
            file.writeframes(np.int16(20_000 * samples + rng.normal(0, 30, len(samples))))
            return start, file.tell() / _RATE

        for number, sentence in enumerate(sentences, 1):
            spans.append(append(_spoken(setting, sentence)))
            append(np.zeros(rng.integers(_RATE // 4, 2 * _RATE)))
            tunes += [] if number % _TUNE_EVERY else [append(_tune(rng))]
        seconds = file.tell() / _RATE
    timed([*FINDSIGHT, "add", talk, "--library", library])
    took = timed([*FINDSIGHT, "descriptors", "--enable", "speech", "--library", library])
    with Library(library) as opened:
        item = opened.search(where="kind:audio")[0].id
    cues = json.loads(
        timed([*FINDSIGHT, "transcript", item, "--library", library, "--json"]).output
    )
    said, heard = (
        fold(" ".join(texts)).split() for texts in (sentences, (c["text"] for c in cues))
    )
    starts = np.array([cue["start"] for cue in cues])
    return {
        "ratio": round(seconds / took.seconds, 1),
        "rows": len(sentences),
        "sound_seconds": round(seconds),
        "peak_mb": took.peak_mb,
        "word_error_rate": round(Levenshtein.distance(said, heard) / len(said), 3),
        "starts_within_half_a_second": sum(bool(abs(starts - s).min() <= 0.5) for s, _ in spans),
        "lines_in_tunes": sum(int(((a < starts) & (starts < b - 1)).sum()) for a, b in tunes),
    }


def _spoken(setting: Setting, sentence: str) -> np.ndarray:
    path = setting.scratch / "sentence.wav"
    command = ["espeak-ng", "-v", "en-us", "-s", "150", "-w", str(path)]
    subprocess.run(command, input=sentence.encode(), check=True)
    with Recording(path) as recording:
        return recording.sound(0, recording.duration, _RATE)


def _tune(rng: np.random.Generator) -> np.ndarray:
    time = np.arange(_TUNE_SECONDS * _RATE) / _RATE
    pitches = 220 * 2 ** (rng.integers(0, 19, (3, 4 * _TUNE_SECONDS)).repeat(_RATE // 4, 1) / 12)
    return 0.15 * np.sin(2 * np.pi * pitches * time).sum(axis=0) * np.exp(-6 * (time % 0.25))
