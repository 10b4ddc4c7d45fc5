"""Pictures that were sent as examples. Only their previews are kept, and only in memory."""

import hashlib
import threading

from findsight.core.errors import NotFoundError

_KEPT = 64


class Uploads:
    def __init__(self) -> None:
        self._previews: dict[str, bytes] = {}
        self._lock = threading.Lock()

    def put(self, preview: bytes) -> str:
        name = hashlib.sha256(preview).hexdigest()[:32]
        with self._lock:
            self._previews.pop(name, None)
            self._previews[name] = preview
            if len(self._previews) > _KEPT:
                del self._previews[next(iter(self._previews))]
        return name

    def get(self, name: str) -> bytes:
        if (preview := self._previews.get(name)) is None:
            raise NotFoundError("that uploaded picture is no longer kept; send it again")
        return preview
