"""What every request passes first: a check of where it comes from, and of its size."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from findsight.server.tiles import TileService

MAX_BODY_BYTES = 4_000_000
MAX_UPLOAD_BYTES = 200_000_000

_UPLOAD_PATHS = ("/api/uploads", "/api/lines", "/api/places/track")
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:{tiles}; media-src 'self' blob:;"
    " object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class SameOriginOnly:
    """Keeps other web sites away from a server that has no login."""

    def __init__(self, app: ASGIApp, tiles: TileService | None) -> None:
        self._app = app
        policy = _POLICY.format(tiles=f" {tiles.origin}" if tiles else "")
        self._headers = _HEADERS | {"Content-Security-Policy": policy}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(self._headers)
            await send(message)

        problem = scope["type"] == "http" and _objection(Headers(scope=scope), scope["path"])
        app = JSONResponse({"error": problem}, 403) if problem else self._app
        await app(scope, receive, send_guarded)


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


def _objection(headers: Headers, path: str) -> str | None:
    host = headers.get("host", "").lower()
    name, colon, port = host.rpartition(":")
    # A foreign name that resolves to this computer is how DNS rebinding reads a local server.
    if (name if colon and port.isdecimal() else host) not in _LOOPBACK_NAMES:
        return "this server answers only to localhost and 127.0.0.1"
    # An <img> of another site sends no Origin. A link from one may still open the page.
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site") and path != "/"
    if is_foreign or headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return "requests from other web sites are refused"
    return None
