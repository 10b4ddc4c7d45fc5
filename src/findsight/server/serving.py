"""Running the server."""

import errno
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from findsight.core.errors import FindsightError, InputError
from findsight.ingest.rehearsal import rehearsing
from findsight.library import Library
from findsight.server.addresses import Addresses
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads

USUAL_PORT = 8642


def require_login(library: Library, addresses: Addresses) -> None:
    if addresses.is_public and library.accounts.identify(None) is None:
        raise InputError(
            "other computers could reach this library, so it needs an archivist first: "
            "findsight accounts add NAME --role archivist"
        )


def serve(
    library: Library, addresses: Addresses, port: int | None, on_ready: Callable[[str], None]
) -> None:
    """Serve until interrupted. Without a `port` it takes the usual one, or any free one."""
    require_login(library, addresses)
    # Whoever reaches it from elsewhere counts on its port.
    port = USUAL_PORT if port is None and addresses.is_public else port
    with (
        _listen(addresses.host, port) as listener,
        library.watch() as background,
        rehearsing(library.status),
    ):
        # Or each reply's body waits 40 ms for the receipt of its headers. Connections inherit it.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(Served(library, background, Uploads()), addresses)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
        on_ready(addresses.url(listener.getsockname()[1]))
        threading.Thread(target=_warm_up, args=[library], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) not in (errno.EADDRINUSE, errno.EACCES):
            raise InputError(f"{host[:200]!r} is not an address of this computer") from error
        if port is None:
            return _listen(host, 0)
        raise InputError(f"port {port} is taken or not allowed; choose another") from error


def _warm_up(library: Library) -> None:
    """Load the text model and the scan while the user is still typing."""
    with suppress(FindsightError):
        library.search("a photo", k=1)
