"""What all routes share."""

from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Body, Depends, Query, Request, Response

from findsight.core.plain import to_json
from findsight.ingest.background import Background
from findsight.library import Library
from findsight.server.bodies import ExplainBody, SearchBody
from findsight.server.downloads import Downloads
from findsight.server.uploads import Uploads


@dataclass(frozen=True)
class Served:
    library: Library
    background: Background
    uploads: Uploads
    downloads: Downloads = field(default_factory=Downloads)

    def arguments_of(self, body: SearchBody | ExplainBody) -> dict[str, Any]:
        """The body as the library's verb takes it."""
        part = body.query
        query = part if isinstance(part, str | None) else part.to_query(self.uploads)
        return vars(body) | {"query": query}


async def _served(request: Request) -> Served:
    served: Served = request.app.state.served
    return served


# A route names the least role that may use it. Its library shows what the account may see.
Here = Annotated[Served, Depends(_served)]  # anybody, guests too
AsEditor = Annotated[Served, Depends(_served)]
AsArchivist = Annotated[Served, Depends(_served)]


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
