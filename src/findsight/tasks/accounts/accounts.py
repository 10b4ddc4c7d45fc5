"""`library.accounts`: who may sign in to the server."""

from __future__ import annotations

import builtins
import sqlite3
from dataclasses import replace
from typing import TypeAlias

from findsight.core.accounts import ROLES, VISITOR, Account, Role, Token
from findsight.core.errors import InputError, LimitError, SignInError
from findsight.core.text import name_key
from findsight.store.database import Database, scalar
from findsight.tasks.accounts import credentials
from findsight.tasks.accounts.throttle import Throttle
from findsight.tasks.collecting.names import MAX_NAME_CHARACTERS, id_of, new_name

MAX_TOKENS = 100  # of one account

AnyAccount: TypeAlias = Account | str | int


class Accounts:
    """An account is given by its name, in any case, or by its id.

    They bind the server. Whoever can open the library's folder needs none.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._throttle = Throttle()
        self._passing = credentials.PassingSessions() if database.is_read_only else None

    def list(self) -> builtins.list[Account]:
        """All accounts, by name."""
        with self._database.read() as db:
            rows = db.execute("SELECT id, name, role FROM accounts ORDER BY key")
            return [Account(*row) for row in rows]

    def get(self, account: AnyAccount) -> Account:
        """One account, with its role."""
        with self._database.read() as db:
            return find_account(db, account)

    def add(self, name: str, password: str | None, *, role: Role = "editor") -> Account:
        """Add an account. The first must be an archivist. Without a password, it needs tokens."""
        _check(role)
        known = _hashed(password)
        with self._database.write() as db:
            name = new_name(name, _names(db), "an account")
            row = [name, name_key(name), role, known]
            id = scalar(db, "INSERT INTO accounts VALUES (NULL, ?, ?, ?, ?) RETURNING id", row)
            _keep_an_archivist(db, "the first account must be an archivist")
        return Account(id, name, role)

    def change(
        self, account: AnyAccount, *, role: Role | None = None, password: str | None = None
    ) -> Account:
        """Give an account another role or password.

        A new password signs it out everywhere. Its tokens stay.
        """
        known = _hashed(password)
        with self._database.write() as db:
            found = find_account(db, account)
            changed = replace(found, role=_check(role or found.role))
            db.execute(
                "UPDATE accounts SET role = ?, password = ifnull(?, password) WHERE id = ?",
                [changed.role, known, found.id],
            )
            if known:
                credentials.end_sessions(db, found)
            _keep_an_archivist(db, _is_the_last(found))
        return changed

    def remove(self, account: AnyAccount) -> None:
        """Remove an account, with its sessions and tokens. What it wrote stays, under its name."""
        with self._database.write() as db:
            found = find_account(db, account)
            db.execute("DELETE FROM accounts WHERE id = ?", [found.id])
            _keep_an_archivist(db, _is_the_last(found))

    def sign_in(self, name: str, password: str, *, address: str = "") -> str:
        """Start a session, and return its secret. Failures are throttled by name and `address`."""
        from findsight.tasks.accounts import passwords

        key = name_key(" ".join(name[: 2 * MAX_NAME_CHARACTERS].split()))
        with self._throttle.attempt(key, address):
            with self._database.read() as db:
                known = scalar(db, "SELECT password FROM accounts WHERE key = ?", [key])
            if passwords.matches(password[: passwords.MAX_CHARACTERS + 1], known):
                if self._passing:
                    return self._passing.issue(known)
                with self._database.write() as db:
                    # It may have been changed while it was checked.
                    if id := scalar(db, "SELECT id FROM accounts WHERE password = ?", [known]):
                        return credentials.issue(db, find_account(db, id), None)
            raise SignInError("the name or the password is wrong")

    def sign_out(self, secret: str) -> None:
        """End the session with this secret, if there is one."""
        if self._passing:
            self._passing.end(secret)
            return
        with self._database.read() as db:
            if credentials.holder_of(db, secret) is None:
                return
        with self._database.write() as db:
            credentials.end_session(db, secret)

    def identify(self, secret: str | None) -> Account | None:
        """Whose session or token this is, or else `VISITOR`. None while there are no accounts."""
        holder_of = self._passing.holder_of if self._passing else credentials.holder_of
        with self._database.read() as db:
            if secret and (account := holder_of(db, secret)):
                return account
            return VISITOR if scalar(db, "SELECT 1 FROM accounts") else None

    def tokens(self, account: AnyAccount | None = None) -> builtins.list[Token]:
        """The API tokens of one account or of all, without their secrets, which are not kept."""
        with self._database.read() as db:
            return credentials.tokens_of(db, None if account is None else find_account(db, account))

    def create_token(self, account: AnyAccount, label: str) -> Token:
        """Make a token for the header `Authorization: Bearer`. Its `secret` is given only now."""
        with self._database.write() as db:
            found = find_account(db, account)
            labels = {token.id: token.label for token in credentials.tokens_of(db, found)}
            if len(labels) >= MAX_TOKENS:
                raise LimitError(f"an account can have at most {MAX_TOKENS} tokens")
            secret = credentials.issue(db, found, new_name(label, labels, "a token"))
            return replace(credentials.tokens_of(db, found)[-1], secret=secret)

    def revoke_token(self, token: Token | int, *, of: AnyAccount | None = None) -> None:
        """Revoke a token. With `of`, only if it is that account's."""
        labels = {own.id: own.label for own in self.tokens(of)}
        id = id_of(token.id if isinstance(token, Token) else token, labels, "token")
        with self._database.write() as db:
            db.execute("DELETE FROM credentials WHERE id = ?", [id])


def find_account(db: sqlite3.Connection, account: AnyAccount) -> Account:
    id = id_of(account.id if isinstance(account, Account) else account, _names(db), "account")
    return Account(*db.execute("SELECT id, name, role FROM accounts WHERE id = ?", [id]).fetchone())


def _names(db: sqlite3.Connection) -> dict[int, str]:
    return dict(db.execute("SELECT id, name FROM accounts"))


def _check(role: Role) -> Role:
    if role not in ROLES:
        raise InputError(f"a role is one of {', '.join(ROLES)}")
    return role


def _hashed(password: str | None) -> str | None:
    from findsight.tasks.accounts import passwords

    return None if password is None else passwords.hashed(password)


def _keep_an_archivist(db: sqlite3.Connection, problem: str) -> None:
    """Its error rolls the transaction back."""
    if not scalar(db, "SELECT 1 FROM accounts WHERE role = 'archivist'"):
        raise InputError(problem)


def _is_the_last(account: Account) -> str:
    return f"{account.name} is the last archivist; make another one first"
