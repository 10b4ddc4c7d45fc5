"""Sessions and API tokens: random secrets, of which only hashes are kept."""

import hashlib
import secrets
import sqlite3
import threading
import time
from datetime import UTC, datetime

from findsight.core.accounts import Account, Token

SESSION_SECONDS = 14 * 86_400
MAX_SESSIONS = 50  # of one account; a further one ends the oldest

_PREFIX = "findsight_"  # by which scanners and people can tell what has leaked
_SESSIONS = "FROM credentials WHERE account = :account AND label IS NULL"


def issue(db: sqlite3.Connection, account: Account, label: str | None) -> str:
    """The secret of a new token, or without a `label` of a new session."""
    secret, now = _new_secret(), time.time()
    row = [account.id, _digest(secret), label, now, None if label else now + SESSION_SECONDS]
    db.execute("INSERT INTO credentials VALUES (NULL, ?, ?, ?, ?, ?)", row)
    db.execute(
        "DELETE FROM credentials WHERE expires < :now"
        f" OR id IN (SELECT id {_SESSIONS} ORDER BY id DESC LIMIT -1 OFFSET {MAX_SESSIONS})",
        {"now": now, "account": account.id},
    )
    return secret


def holder_of(db: sqlite3.Connection, secret: str, *, only_tokens: bool = False) -> Account | None:
    row = db.execute(
        "SELECT accounts.id, name, role FROM credentials JOIN accounts ON accounts.id = account"
        " WHERE digest = ? AND (expires IS NULL OR expires > ? AND NOT ?)",
        [_digest(secret), time.time(), only_tokens],
    ).fetchone()
    return Account(*row) if row else None


def end_session(db: sqlite3.Connection, secret: str) -> None:
    db.execute("DELETE FROM credentials WHERE digest = ? AND label IS NULL", [_digest(secret)])


def end_sessions(db: sqlite3.Connection, account: Account) -> None:
    db.execute(f"DELETE {_SESSIONS}", {"account": account.id})


def tokens_of(db: sqlite3.Connection, account: Account | None) -> list[Token]:
    """Without an `account`, everybody's."""
    rows = db.execute(
        "SELECT credentials.id, name, label, created FROM credentials"
        " JOIN accounts ON accounts.id = account"
        " WHERE label NOT NULL AND ifnull(account = ?, 1) ORDER BY credentials.id",
        [account and account.id],
    )
    return [
        Token(id, name, label, datetime.fromtimestamp(created, UTC).isoformat(timespec="seconds"))
        for id, name, label, created in rows
    ]


class PassingSessions:
    """Those of a read-only library, which last no longer than the process.

    Each is tied to the hash of its password, so it ends when the library's owner changes that.
    """

    def __init__(self) -> None:
        self._by_password: dict[str, dict[bytes, float]] = {}  # when each digest expires
        self._lock = threading.Lock()

    def issue(self, password_hash: str) -> str:
        secret = _new_secret()
        with self._lock:
            own = self._by_password.setdefault(password_hash, {})
            own[_digest(secret)] = time.time() + SESSION_SECONDS
            if len(own) > MAX_SESSIONS:
                del own[next(iter(own))]
        return secret

    def holder_of(self, db: sqlite3.Connection, secret: str) -> Account | None:
        digest, now = _digest(secret), time.time()
        with self._lock:
            held = [known for known, own in self._by_password.items() if own.get(digest, 0) > now]
        query = "SELECT id, name, role FROM accounts WHERE password = ?"
        row = held and db.execute(query, held).fetchone()
        # A session in the catalogue could not be ended here, and so does not count.
        return Account(*row) if row else holder_of(db, secret, only_tokens=True)

    def end(self, secret: str) -> None:
        with self._lock:
            for own in self._by_password.values():
                own.pop(_digest(secret), None)


def _new_secret() -> str:
    return _PREFIX + secrets.token_urlsafe(32)


def _digest(secret: str) -> bytes:
    """256 random bits cannot be guessed, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).digest()
