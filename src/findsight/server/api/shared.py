"""What all routes share."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from fastapi import Body, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute

from findsight.core.accounts import Account, Role
from findsight.core.plain import to_json
from findsight.core.progress import OnProgress
from findsight.ingest.background import Background
from findsight.library import Library
from findsight.server.bodies import ExplainBody, SearchBody
from findsight.server.downloads import Downloads
from findsight.server.identity import account_of, address_of
from findsight.server.turns import Turns
from findsight.server.uploads import Uploads

_SECONDS_BETWEEN_LOOKS = 0.25  # at whether a client still waits


@dataclass(frozen=True)
class Served:
    library: Library
    background: Background
    uploads: Uploads
    downloads: Downloads = field(default_factory=Downloads)
    turns: Turns = field(default_factory=Turns)
    account: Account | None = None  # None where there is no login
    _shelves: dict[Account, tuple[Uploads, Downloads]] = field(default_factory=dict)

    def seen_by(self, account: Account) -> "Served":
        """With that account's view of the library, and the uploads and downloads of its role."""
        uploads, downloads = self._shelves.setdefault(account, (Uploads(), Downloads()))
        library = self.library.seen_by(account)
        return replace(self, library=library, uploads=uploads, downloads=downloads, account=account)

    def require(self, role: Role) -> None:
        """For a route that needs a higher role only for some requests."""
        if self.account:
            self.account.require(role)

    def arguments_of(self, body: SearchBody | ExplainBody) -> dict[str, Any]:
        """The body as the library's verb takes it."""
        part = body.query
        query = part if isinstance(part, str | None) else part.to_query(self.uploads)
        return vars(body) | {"query": query}


@dataclass(frozen=True)
class AtLeast:
    """Refuses lower roles, and gives the route a library that shows what the account may see."""

    role: Role

    async def __call__(self, request: Request) -> AsyncIterator[Served]:
        here = await run_in_threadpool(self.admit, request)
        is_guest = here.account is not None and here.account.role == "guest"
        async with here.turns.of(address_of(request)) if is_guest else nullcontext():
            yield here

    def admit(self, request: Request) -> Served:
        served: Served = request.app.state.served
        account = request.state.account = account_of(request)
        if account is None:
            return served
        account.require(self.role)
        return served.seen_by(account)


# Each route names the least role that may use it. A turn ends before the reply is sent.
Here = Annotated[Served, Depends(AtLeast("guest"), scope="function")]
AsEditor = Annotated[Served, Depends(AtLeast("editor"), scope="function")]
AsArchivist = Annotated[Served, Depends(AtLeast("archivist"), scope="function")]


class RoleFirst(APIRoute):
    """FastAPI reads and parses a body before it asks the dependencies. This refuses sooner."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        calls = (dependency.call for dependency in self.dependant.dependencies)
        least = next((call for call in calls if isinstance(call, AtLeast)), None)
        if not (self.body_field and least and least.role != "guest"):
            return handle

        async def admit_and_handle(request: Request) -> Response:
            await run_in_threadpool(least.admit, request)
            return await handle(request)

        return admit_and_handle


async def _while_awaited(request: Request) -> OnProgress:
    loop, due = asyncio.get_running_loop(), time.monotonic()

    def stop_if_abandoned(_: object) -> None:
        nonlocal due
        if time.monotonic() >= due:
            if asyncio.run_coroutine_threadsafe(request.is_disconnected(), loop).result():
                raise HTTPException(499, "the client has left")
            due = time.monotonic() + _SECONDS_BETWEEN_LOOKS

    return stop_if_abandoned


WhileAwaited = Annotated[OnProgress, Depends(_while_awaited)]
"""As the `progress` of long work, it cancels that when the client closes the connection."""


class Json(Response):
    """The same text as the command's --json."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return to_json(content).encode()


class Jpeg(Response):
    media_type = "image/jpeg"


class Png(Response):
    media_type = "image/png"


File = Annotated[bytes, Body(media_type="application/octet-stream")]

# With `v`, such as the item's sha256, the address changes whenever the picture does.
Version = Annotated[str | None, Query(alias="v", description="Any text; allows caching")]


def jpeg(content: bytes, version: str | None = None) -> Response:
    return Jpeg(
        content, headers={"Cache-Control": "private, max-age=600" if version else "no-store"}
    )
