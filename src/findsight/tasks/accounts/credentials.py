"""Sessions and API tokens: random secrets, of which only hashes are kept."""

import hashlib
import secrets
import sqlite3
import time
from datetime import UTC, datetime

from findsight.core.accounts import Account, Token

SESSION_SECONDS = 14 * 86_400
MAX_SESSIONS = 50  # of one account; a further one ends the oldest

_PREFIX = "findsight_"  # by which scanners and people can tell what has leaked
_SESSIONS = "FROM credentials WHERE account = :account AND label IS NULL"


def issue(db: sqlite3.Connection, account: Account, label: str | None) -> str:
    """The secret of a new token, or without a `label` of a new session."""
    secret, now = _PREFIX + secrets.token_urlsafe(32), time.time()
    row = [account.id, _digest(secret), label, now, None if label else now + SESSION_SECONDS]
    db.execute("INSERT INTO credentials VALUES (NULL, ?, ?, ?, ?, ?)", row)
    db.execute(
        "DELETE FROM credentials WHERE expires < :now"
        f" OR id IN (SELECT id {_SESSIONS} ORDER BY id DESC LIMIT -1 OFFSET {MAX_SESSIONS})",
        {"now": now, "account": account.id},
    )
    return secret


def holder_of(db: sqlite3.Connection, secret: str) -> Account | None:
    row = db.execute(
        "SELECT accounts.id, name, role FROM credentials JOIN accounts ON accounts.id = account"
        " WHERE digest = ? AND ifnull(expires > ?, 1)",
        [_digest(secret), time.time()],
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


def _digest(secret: str) -> bytes:
    """256 random bits cannot be guessed, so a quick hash is enough."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).digest()
