import shutil
import subprocess

import numpy as np
import pytest

from findsight.annotators.speech import Speech
from findsight.core.annotations import Annotation
from findsight.encoders.spectrogram import RATE
from findsight.encoders.transcribing import transcribe
from findsight.encoders.whisper import Hearing, Whisper, align
from findsight.ingest.annotating import annotate
from findsight.media.video.recording import Recording
from tests.reels import SAMPLE_RATE, tone, write_reel, write_sound
from tests.support import save


@pytest.fixture
def say(tmp_path):
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng, which speaks the test's words, is not installed")

    def samples(text, voice, rate, before, seconds):
        path = tmp_path / "said.wav"
        subprocess.run(["espeak-ng", "-v", voice, "-s", "140", "-w", path, text], check=True)
        with Recording(path) as recording:
            return np.pad(recording.sound(0, seconds - before, rate), (round(before * rate), 0))

    return samples


def lines_of(whisper, samples):
    def sound(start, end):
        return np.float32(samples[round(start * RATE) : round(end * RATE)])

    stretches = transcribe(whisper, sound, 0, len(samples) / RATE)
    return [line for _, lines in stretches for line in lines]


def test_spoken_words_find_their_shot_and_their_moment(library, photos, say):
    sound = say("A storm was coming from the north.", "en-us", SAMPLE_RATE, 5, 8)
    write_reel(photos / "film.mp4", [1, 2], seconds=4, sound=sound)
    library.descriptors.enable("speech")
    library.add(photos)
    [hit] = library.search(where='speech:"coming from the north"')
    assert (hit.start, hit.moment) == pytest.approx((4, 5), abs=0.5)
    [cue] = library.transcript(hit.id)
    assert "storm" in cue.text.lower()


def test_a_later_window_has_its_own_language_and_music_has_no_words(say):
    rng, time = np.random.default_rng(0), np.arange(30 * RATE) / RATE
    pitches = 220 * 2 ** (rng.integers(0, 12, 120).repeat(RATE // 4) / 12)
    tune = 0.2 * np.sin(2 * np.pi * pitches * time) * np.exp(-10 * (time % 0.25))
    german = say("Guten Morgen, wir fahren mit dem Zug nach Berlin.", "de", RATE, 40, 44.5)
    lines = lines_of(Whisper("tiny", None, print), np.append(tune, german))
    assert "nach Berlin" in lines[-1].text
    assert lines[0].start == pytest.approx(70, abs=0.7)


class Scripted:
    """Gives one hearing after another, each of tokens that last half a second."""

    def __init__(self, *scripts):
        self.scripts, self.heard = iter(scripts), []

    def hear(self, samples):
        self.heard.append(len(samples) / RATE)
        tokens, no_speech, is_stuck = next(self.scripts)
        chances, times = np.full(len(tokens), -0.9), np.arange(len(tokens) + 1) / 2
        return Hearing([t.encode() for t in tokens], chances, times, no_speech, is_stuck)


def test_what_follows_a_loop_is_heard_and_remarks_and_guesses_are_dropped():
    whisper = Scripted(
        ([" Oh", " oh", " oh", " oh"], 0.1, True),
        ([" [", "Music", "]", " Mr", ".", " Lee", "!", " Come", " in", "."], 0.1, False),
        ([" Thank", " you", "."], 0.7, False),
    )
    lines = lines_of(whisper, np.random.default_rng(0).normal(0, 0.1, 12 * RATE))
    assert [(line.text, line.start) for line in lines] == [("Mr. Lee!", 3.5), ("Come in.", 5.5)]
    assert whisper.heard == pytest.approx([12, 10, 5])


def test_tokens_start_where_their_attention_does():
    attention = np.full((2, 3, 60), 0.01)
    for token, (start, end) in enumerate([(0, 10), (10, 45), (45, 60)]):
        attention[:, token, start:end] = 1
    assert align(attention).tolist() == [0, 10, 45]


def test_a_long_recording_takes_turns_with_new_files(library, photos, monkeypatch):
    starts = []

    def of_reel(_, reel):
        starts.append(reel.start)
        save(photos / "new.png", 1)
        for second in range(round(reel.start), 3):
            yield second + 1, [Annotation(f"Line {second}", start=second, end=second + 1)]

    def briefly(job, models, _):
        return annotate(job, models, seconds=0)

    monkeypatch.setattr(Speech, "of_reel", of_reel)
    monkeypatch.setattr("findsight.ingest.annotating._BATCH", 2)
    monkeypatch.setattr("findsight.ingest.indexing.annotate", briefly)
    write_sound(photos / "talk.wav", tone(220, 3))
    library.descriptors.enable("speech", wait=False)
    assert library.add(photos).added == 2
    assert starts == [0, 2]
    [talk] = library.search(where="kind:audio")
    assert talk.fields["speech"] == "Line 0\nLine 1\nLine 2"
