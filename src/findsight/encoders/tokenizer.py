"""Text → the token ids that SigLIP 2 was trained on."""

from pathlib import Path

from sentencepiece import SentencePieceProcessor

TEXT_TOKENS = 64
# Far more than 64 tokens can hold, and it bounds the time that a huge string takes.
_MAX_CHARACTERS = 8192


class Tokenizer:
    """SentencePiece reads its 4 MB model far sooner than `tokenizers` reads the 34 MB JSON."""

    def __init__(self, path: Path) -> None:
        # SentencePiece cannot open every Windows path itself.
        self._pieces = SentencePieceProcessor(model_proto=path.read_bytes())

    def encode(self, text: str) -> list[int]:
        """Exactly `TEXT_TOKENS` ids: the text cut to fit, the end mark, then padding."""
        ids = [*self._split(text)[: TEXT_TOKENS - 1], self._pieces.eos_id()]
        return ids + [self._pieces.pad_id()] * (TEXT_TOKENS - len(ids))

    def is_word(self, word: str) -> bool:
        """Whether `word`, with the space that starts a word, is a single token."""
        return word != "" and len(self._split(f" {word}")) == 1

    def _split(self, text: str) -> list[int]:
        return list(self._pieces.encode(cleaned(text)))


def cleaned(text: str) -> str:
    # Lone surrogates, as in undecodable file names, have no UTF-8 form.
    return text[:_MAX_CHARACTERS].lower().encode(errors="replace").decode()
