"""Whose request this is: by its API token, or by the cookie of a browser's session."""

from fastapi import Request, Response

from findsight.core.accounts import VISITOR, Account
from findsight.core.errors import ForbiddenError, SignInError
from findsight.core.paths import digest_of
from findsight.library import Library
from findsight.tasks.accounts.credentials import SESSION_SECONDS

_BY_A_PROXY = ("forwarded", "x-forwarded-for", "x-real-ip")


def account_of(request: Request) -> Account | None:
    """None where there is no login, because the library has no accounts."""
    if getattr(request.state, "is_foreign", False):
        return VISITOR
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    has_token = scheme.lower() == "bearer"
    account = _library(request).accounts.identify(
        token.strip() if has_token else session_of(request)
    )
    if has_token and account == VISITOR:
        raise SignInError("that token is wrong, or has been revoked")
    is_remote = request.app.state.addresses.is_public or any(
        name in request.headers for name in _BY_A_PROXY
    )
    if account is None and is_remote:
        raise ForbiddenError("a library without accounts is served only to its own computer")
    return account


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


def session_of(request: Request) -> str | None:
    return request.cookies.get(_cookie_name(request))


def set_session(request: Request, response: Response, secret: str | None) -> None:
    """None makes the browser forget it."""
    response.set_cookie(
        _cookie_name(request),
        secret or "",
        max_age=SESSION_SECONDS if secret else 0,
        secure=request.headers.get("origin", str(request.url)).startswith("https:"),
        httponly=True,
        samesite="strict",
    )


def _cookie_name(request: Request) -> str:
    """Browsers do not tell ports apart, and one computer may serve several libraries."""
    return f"findsight_{digest_of(_library(request).path).hex()[:8]}"


def _library(request: Request) -> Library:
    library: Library = request.app.state.served.library
    return library
