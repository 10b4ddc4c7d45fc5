"""What every request passes first: a check of where it comes from, and of its size."""

import re

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from findsight.core.errors import ForbiddenError
from findsight.server.addresses import Addresses
from findsight.server.identity import account_of
from findsight.server.tiles import TileService

MAX_BODY_BYTES = 4_000_000
MAX_GUEST_BYTES = 25_000_000
MAX_UPLOAD_BYTES = 200_000_000

OWN_KEY = "own"
"""Other sites may read IIIF, as visitors, under any key but this one."""

_OPEN_PATH = re.compile(f"/api/iiif/(?!{OWN_KEY}/)")
_READING = ("GET", "HEAD", "OPTIONS")
_UPLOAD_PATHS = (
    "/api/import",
    "/api/uploads",
    "/api/lines",
    "/api/places/track",
    "/api/vocabulary/skos",
)
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:{tiles}; media-src 'self' blob:;"
    " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_OPEN_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Headers": "Accept, Content-Type, Range",
    "Access-Control-Allow-Private-Network": "true",
    "Cross-Origin-Resource-Policy": "cross-origin",
}


class SameOriginOnly:
    """Keeps other web sites from using a browser's session, or a server that has no login."""

    def __init__(self, app: ASGIApp, tiles: TileService | None, addresses: Addresses) -> None:
        self._app = app
        self._addresses = addresses
        policy = _POLICY.format(tiles=f" {tiles.origin}" if tiles else "")
        self._headers = _HEADERS | {"Content-Security-Policy": policy}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_open = scope["method"] in _READING and bool(_OPEN_PATH.match(scope["path"]))

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers | (_OPEN_HEADERS if is_open else {}))
                if is_open or scope["path"].startswith("/api/"):
                    # What one viewer was sent must not be kept for the next.
                    headers.setdefault("Cache-Control", "no-store")
                    headers.add_vary_header("Authorization, Cookie, Origin, Sec-Fetch-Site")
            await send(message)

        return await self._answerer(scope, is_open)(scope, receive, send_guarded)

    def _answerer(self, scope: Scope, is_open: bool) -> ASGIApp:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._addresses.answers_to(host):
            problem = "this server does not answer to that name; `serve --url` can make it do so"
            return JSONResponse({"error": problem}, 403)
        # An <img> of another site sends no Origin. A link from one may still open the page.
        is_foreign = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site") and scope["path"] != "/"
        ) or not (origin is None or self._addresses.is_own(origin.lower(), host, scope["scheme"]))
        if is_foreign and not is_open:
            return JSONResponse({"error": "requests from other web sites are refused"}, 403)
        scope.setdefault("state", {})["is_foreign"] = is_foreign
        return Response(status_code=204) if is_open and scope["method"] == "OPTIONS" else self._app


class LimitGuests:
    """A route that is open to guests reads the body before it asks who sent it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            before, size = size, size + len(message.get("body", b""))
            if before <= MAX_GUEST_BYTES < size and await run_in_threadpool(_is_guest, scope):
                raise HTTPException(403, f"a guest can send at most {MAX_GUEST_BYTES // 10**6} MB")
            return message

        await self._app(scope, receive_within_limit, send)


class ExplainTooLarge:
    """Starlette refuses a large body without naming the limit."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = False

        async def send_unless_refused(message: Message) -> None:
            nonlocal is_refused
            is_refused = is_refused or message.get("status") == 413
            if not is_refused:
                await send(message)

        await self._app(scope, receive, send_unless_refused)
        if is_refused:
            limit = MAX_UPLOAD_BYTES if scope["path"] in _UPLOAD_PATHS else MAX_BODY_BYTES
            problem = {"error": f"this request can have at most {limit // 10**6} MB"}
            await JSONResponse(problem, 413)(scope, receive, send)


def _is_guest(scope: Scope) -> bool:
    try:
        account = account_of(Request(scope))
    except ForbiddenError:
        return True
    return account is not None and account.role == "guest"
