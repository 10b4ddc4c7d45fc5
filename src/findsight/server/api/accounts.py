"""Signing in and out, accounts and their tokens."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from pydantic import Field

from findsight.core.accounts import VISITOR, Account, Role, Token
from findsight.core.errors import InputError, SignInError
from findsight.search.parts import Body
from findsight.server.api.shared import AsArchivist, Here, Json, RoleFirst, Served
from findsight.server.identity import address_of, session_of, set_session
from findsight.tasks.accounts.accounts import Accounts

router = APIRouter(route_class=RoleFirst)


class SignInBody(Body):
    name: str
    password: str


class PasswordBody(Body):
    current: str
    new: str


class AccountBody(Body):
    name: str
    password: str | None = Field(None, description="Without one, it can only use tokens")
    role: Role = "editor"


class AccountChangeBody(Body):
    role: Role | None = None
    password: str | None = None


class TokenBody(Body):
    label: str
    account: str | None = Field(None, description="For an archivist; by default, one's own")


@dataclass(frozen=True)
class Session:
    account: Account | None  # with the id 0 for a visitor; None where there is no login


@router.get("/session")
def session(here: Here) -> Session:
    """Tell who the server takes you for."""
    return Session(here.account)


@router.post("/session", response_model=Session)
def sign_in(here: Here, request: Request, body: SignInBody) -> Response:
    """Start a browser's session, in a cookie. Programs use tokens."""
    _viewer(here)
    return _sign_in(request, body.name, body.password)


@router.delete("/session", status_code=204)
def sign_out(here: Here, request: Request, response: Response) -> None:
    """End this browser's session."""
    _accounts(request).sign_out(session_of(request) or "")
    set_session(request, response, None)


@router.put("/session/password", response_model=Session)
def change_own_password(here: Here, request: Request, body: PasswordBody) -> Response:
    """Change your password. It signs your other browsers out."""
    own, accounts = _signed_in(here), _accounts(request)
    accounts.sign_out(accounts.sign_in(own.name, body.current, address=address_of(request)))
    accounts.change(own, password=body.new)
    return _sign_in(request, own.name, body.new)


@router.get("/accounts")
def accounts(here: AsArchivist) -> list[Account]:
    """List the accounts, by name."""
    return here.library.accounts.list()


@router.post("/accounts")
def add_account(here: AsArchivist, body: AccountBody) -> Account:
    """Add an account. The first must be an archivist, and turns the login on."""
    return here.library.accounts.add(body.name, body.password, role=body.role)


@router.patch("/accounts/{id}")
def change_account(here: AsArchivist, id: int, body: AccountChangeBody) -> Account:
    """Give an account another role or password."""
    return here.library.accounts.change(id, role=body.role, password=body.password)


@router.delete("/accounts/{id}", status_code=204)
def remove_account(here: AsArchivist, id: int) -> None:
    """Remove an account, with its sessions and tokens."""
    here.library.accounts.remove(id)


@router.get("/tokens")
def tokens(here: Here, request: Request) -> list[Token]:
    """List your API tokens. An archivist gets everybody's."""
    return _accounts(request).tokens(_owner(here))


@router.post("/tokens")
def create_token(here: Here, request: Request, body: TokenBody) -> Token:
    """Make an API token. Its secret is in this reply only; send it as a bearer token."""
    here.require("archivist" if body.account else "guest")
    return _accounts(request).create_token(body.account or _signed_in(here), body.label)


@router.delete("/tokens/{id}", status_code=204)
def revoke_token(here: Here, request: Request, id: int) -> None:
    """Revoke one of your tokens. An archivist can revoke any."""
    _accounts(request).revoke_token(id, of=_owner(here))


def _accounts(request: Request) -> Accounts:
    """For what everybody may do about their own account."""
    served: Served = request.app.state.served
    return served.library.accounts


def _viewer(here: Served) -> Account:
    if here.account is None:
        raise InputError("this library has no accounts, so nobody signs in")
    return here.account


def _signed_in(here: Served) -> Account:
    if (account := _viewer(here)) == VISITOR:
        raise SignInError("sign in to do this")
    return account


def _owner(here: Served) -> Account | None:
    """Whose tokens these are about. None is everybody's."""
    return _signed_in(here) if here.account and here.account.role != "archivist" else None


def _sign_in(request: Request, name: str, password: str) -> Response:
    accounts = _accounts(request)
    secret = accounts.sign_in(name, password, address=address_of(request))
    accounts.sign_out(session_of(request) or "")
    response = Json(Session(accounts.identify(secret)))
    set_session(request, response, secret)
    return response
