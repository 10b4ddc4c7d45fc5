"""What all routes share."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from fastapi import Body, Depends, Query, Request, Response

from findsight.core.accounts import Account, Role
from findsight.core.plain import to_json
from findsight.ingest.background import Background
from findsight.library import Library
from findsight.server.bodies import ExplainBody, SearchBody
from findsight.server.downloads import Downloads
from findsight.server.identity import account_of
from findsight.server.uploads import Uploads


@dataclass(frozen=True)
class Served:
    library: Library
    background: Background
    uploads: Uploads
    downloads: Downloads = field(default_factory=Downloads)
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

    def __call__(self, request: Request) -> Served:
        served: Served = request.app.state.served
        account = request.state.account = account_of(request)
        if account is None:
            return served
        account.require(self.role)
        return served.seen_by(account)


# Each route names the least role that may use it.
Here = Annotated[Served, Depends(AtLeast("guest"))]
AsEditor = Annotated[Served, Depends(AtLeast("editor"))]
AsArchivist = Annotated[Served, Depends(AtLeast("archivist"))]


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
