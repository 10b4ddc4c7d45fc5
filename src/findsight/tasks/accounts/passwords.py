"""Passwords, of which only Argon2id hashes are kept."""

import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from findsight.core.errors import InputError, LimitError

MIN_CHARACTERS = 8
MAX_CHARACTERS = 1_000

_HASHER = PasswordHasher()
_TURNS = threading.Semaphore(2)  # each hash takes 64 MiB


def hashed(password: str) -> str:
    if len(password) < MIN_CHARACTERS:
        raise InputError(f"a password needs at least {MIN_CHARACTERS} characters")
    if len(password) > MAX_CHARACTERS:
        raise LimitError(f"a password can have at most {MAX_CHARACTERS:,} characters")
    with _TURNS:
        return _HASHER.hash(_as_bytes(password))


def matches(password: str, known: str | None) -> bool:
    """It takes as long without a hash, so that its time does not tell which names exist."""
    against = known or _decoy()
    try:
        with _TURNS:
            return _HASHER.verify(against, _as_bytes(password)) and known is not None
    except (VerificationError, InvalidHashError):
        return False


@cache
def _decoy() -> str:
    return hashed("of no account")


def _as_bytes(password: str) -> bytes:
    """Keyboards differ in how they compose a letter such as é."""
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")
