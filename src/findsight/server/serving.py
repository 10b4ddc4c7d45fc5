"""Running the server on loopback."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from findsight.core.errors import FindsightError, InputError
from findsight.library import Library
from findsight.server.api.shared import Served
from findsight.server.app import create_app
from findsight.server.uploads import Uploads

USUAL_PORT = 8642

_HOST = "127.0.0.1"


def serve(library: Library, port: int | None, on_ready: Callable[[str], None]) -> None:
    """Serve until interrupted. Without a `port` it takes the usual one, or any free one."""
    with _listen(port) as listener, library.watch() as background:
        app = create_app(Served(library, background, Uploads()))
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)
        on_ready(f"http://{_HOST}:{listener.getsockname()[1]}/")
        threading.Thread(target=_warm_up, args=[library], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(f"port {port} is taken or not allowed; choose another") from error


def _warm_up(library: Library) -> None:
    """Load the text model and the scan while the user is still typing."""
    with suppress(FindsightError):
        library.search("a photo", k=1)
