"""Whisper (Radford et al. 2022): up to 30 seconds of sound → tokens, with their times."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter
from scipy.special import log_softmax

from findsight.core.errors import ModelError
from findsight.encoders.checkpoint import Checkpoint, PinnedFile, locate
from findsight.encoders.compiling import Recipe
from findsight.encoders.runtime import Settings, ov
from findsight.encoders.spectrogram import HOP, RATE, log_mel
from findsight.encoders.tower import open_cache
from findsight.encoders.weights import Weights
from findsight.encoders.whisper_graphs import SLOTS, decoder_graph, encoder_graph

_VOCABULARY = PinnedFile("vocab.json", 835_550, "a0cad4457932580d")


def _checkpoint(
    size: str, revision: str, weights: tuple[int, str], config: tuple[int, str]
) -> Checkpoint:
    files = PinnedFile("model.safetensors", *weights), PinnedFile("generation_config.json", *config)
    return Checkpoint(f"openai/whisper-{size}", revision, (*files, _VOCABULARY), f"whisper-{size}")


CHECKPOINTS = {
    "tiny": _checkpoint(
        "tiny",
        "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
        (151_061_672, "7f8b2a72a0a6bf09"),
        (3_747, "4c787265c8f54bb8"),
    ),
    "base": _checkpoint(
        "base",
        "e37978b90ca9030d5170a5c07aadb050351a65bb",
        (290_403_936, "e6e9db0ce4f5746f"),
        (3_807, "c12d419c4a9d8e9d"),
    ),
    "small": _checkpoint(
        "small",
        "973afd24965f72e36ca33b3055d56a652f456b4d",
        (966_995_080, "b768ffef7d44a37a"),
        (3_868, "fdb5fefb24bb3ed6"),
    ),
}

# The special tokens of the multilingual checkpoints. All that stand for text lie below _END.
_END, _START, _TRANSCRIBE, _NO_SPEECH, _TIMES = 50257, 50258, 50359, 50362, 50364
_LANGUAGES = slice(50259, 50358)
_STEP_SAMPLES = 2 * HOP
_LONGEST_LOOP, _LOOP_TOKENS = 24, 16


@dataclass(frozen=True)
class Hearing:
    """One entry for each token, and what Whisper makes of the sound as a whole."""

    tokens: list[bytes]  # UTF-8, of which one letter may take several
    log_probabilities: np.ndarray
    times: np.ndarray  # in seconds; one more than there are tokens, for the end of the last
    no_speech: float  # a probability
    is_stuck: bool  # it began to repeat itself, and so missed the rest


class Whisper:
    """For one thread at a time."""

    def __init__(self, size: str, folder: Path | None, notify: Callable[[str], None]) -> None:
        if size not in CHECKPOINTS:
            raise ModelError(f"there is no Whisper {size!r}; choose {', '.join(CHECKPOINTS)}")
        folder = locate(CHECKPOINTS[size], folder, notify)
        self._weights = weights = Weights(folder / "model.safetensors")
        self._bytes_of = _read_vocabulary(folder / _VOCABULARY.name)
        heads = json.loads((folder / "generation_config.json").read_bytes())["alignment_heads"]
        cache, settings = open_cache(CHECKPOINTS[size], notify), Settings("float32")
        # A request does not keep alive the mapped weights of its model.
        self._models = [
            Recipe("encoder", partial(encoder_graph, weights), settings).load(cache),
            Recipe("decoder", partial(decoder_graph, weights, heads), settings).load(cache),
        ]
        self._encoder, self._decoder = (model.create_infer_request() for model in self._models)
        # The decoder reads these arrays in place, so a step copies neither cache nor sound.
        own = self._models[1].inputs[: -len(self._encoder.output_tensors)]
        self._inputs = [np.zeros(port.shape, np.float32) for port in own]
        tensors = [ov.Tensor(array, shared_memory=True) for array in self._inputs]
        self._decoder.set_input_tensors(dict(enumerate(tensors + self._encoder.output_tensors)))

    def hear(self, samples: np.ndarray) -> Hearing:
        """Detect the language, and decode greedily.

        Brackets and notes are not suppressed, as is usual: a model that may not write "[Music]"
        makes up words instead.
        """
        self._encoder.infer(log_mel(samples)[None], share_outputs=True)
        opening = np.exp(log_softmax(self._step(_START, 0)[0]))
        self._step(_LANGUAGES.start + int(opening[_LANGUAGES].argmax()), 1)
        steps = len(samples) // _STEP_SAMPLES + 1
        written, chances, attention = self._decode(steps)
        surplus = _looped([token for token in written if token < _END])
        texts = np.flatnonzero(np.array(written) < _END)
        texts = texts[: len(texts) - surplus]
        rows = [*texts, texts[-1] + 1] if len(texts) else []
        times = align(attention[:, rows, :steps]) if rows else np.zeros(1)
        return Hearing(
            [self._bytes_of[written[place]] for place in texts],
            chances[texts],
            times * _STEP_SAMPLES / RATE,
            float(opening[_NO_SPEECH]),
            is_stuck=bool(surplus),
        )

    def _decode(self, steps: int) -> tuple[list[int], np.ndarray, np.ndarray]:
        """The tokens, their log-probabilities, and the attention that led to each."""
        written: list[int] = []
        token, chances, attention = _TRANSCRIBE, [], []
        for place in range(2, SLOTS):
            logits, shares = self._step(token, place)
            allowed = _by_the_rules(logits, written, steps)
            is_over = place == SLOTS - 1 or _looped([token for token in written if token < _END])
            written.append(token := _END if is_over else int(allowed.argmax()))
            chances.append(allowed[token])
            attention.append(shares)
            if token == _END:
                break
        return written, np.array(chances), np.stack(attention, axis=1)

    def _step(self, token: int, place: int) -> tuple[np.ndarray, np.ndarray]:
        embedding, mask, *cache = self._inputs
        embedding[0] = self._weights["model.decoder.embed_tokens.weight"][token]
        embedding[0] += self._weights["model.decoder.embed_positions.weight"][place]
        mask[:] = 0
        mask[..., place:SLOTS] = -np.inf
        logits, shares, *entries = self._decoder.infer().to_tuple()
        for earlier, entry in zip(cache, entries, strict=True):
            earlier[:, :, place] = entry[:, :, 0]
        return logits[0], shares


def _by_the_rules(logits: np.ndarray, written: list[int], steps: int) -> np.ndarray:
    """Log-probabilities under which each stretch of text lies between two rising timestamps."""
    logits[_END + 1 : _TIMES] = logits[_TIMES + steps + 1 :] = -np.inf
    stamps = [token for token in written if token >= _TIMES]
    is_after_stamp = bool(written) and written[-1] >= _TIMES
    if not written:
        logits[:_TIMES] = -np.inf
    elif is_after_stamp and len(stamps) % 2:
        logits[_TIMES:] = -np.inf
    elif is_after_stamp:
        logits[:_END] = logits[_TIMES : stamps[-1]] = -np.inf
    else:
        logits[_TIMES : stamps[-1] + 1] = -np.inf
    chances: np.ndarray = log_softmax(logits)
    if np.exp(chances[_TIMES:]).sum() > np.exp(chances[:_TIMES].max()):
        chances[:_TIMES] = -np.inf
    return chances


def align(attention: np.ndarray) -> np.ndarray:
    """The step at which each token starts, by dynamic time warping of (heads, tokens, steps)."""
    shares = attention / attention.sum(axis=2, keepdims=True)
    unusual = (shares - shares.mean(axis=1, keepdims=True)) / (shares.std(axis=1)[:, None] + 1e-9)
    fits = median_filter(unusual, (1, 1, 7)).mean(axis=0)
    # totals[t, s] is the fit of token t to the steps before s, so that a span costs a difference.
    totals = np.pad(fits.cumsum(axis=1), ((0, 0), (1, 0)))
    best, openings = totals[0], []
    for total in totals[1:]:
        openings.append(best - total)
        best = total + np.maximum.accumulate(openings[-1])
    starts = [fits.shape[1]]
    for opening in reversed(openings):
        starts.append(int(opening[: starts[-1] + 1].argmax()))
    return np.array([0, *starts[:0:-1]])


def _looped(tokens: list[int]) -> int:
    """How many of the last tokens only repeat others, if decoding is caught in a loop."""
    for period in range(1, _LONGEST_LOOP + 1):
        repeats = max(3, _LOOP_TOKENS // period)
        if len(tokens) >= period * repeats and tokens[-period * repeats :] == (
            tokens[-period:] * repeats
        ):
            return period * (repeats - 1)
    return 0


def _read_vocabulary(path: Path) -> dict[int, bytes]:
    """GPT-2 writes each byte as a letter: itself if it is printable, else one from U+0100 on."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = [byte for byte in range(256) if byte not in printable]
    table = {256 + number: byte for number, byte in enumerate(others)}
    spellings = json.loads(path.read_bytes())
    return {token: text.translate(table).encode("latin-1") for text, token in spellings.items()}
