"""Pictures that were sent as examples. Only their previews are kept, and only in memory."""

import hashlib
import threading

from findsight.core.errors import NotFoundError
from findsight.search.query import Preview

_KEPT = 64


class Uploads:
    def __init__(self) -> None:
        self._previews: dict[str, Preview] = {}
        self._lock = threading.Lock()

    def put(self, preview: Preview) -> str:
        name = hashlib.sha256(preview.jpeg + repr(preview.size).encode()).hexdigest()[:32]
        with self._lock:
            self._previews.pop(name, None)
            self._previews[name] = preview
            if len(self._previews) > _KEPT:
                del self._previews[next(iter(self._previews))]
        return name

    def get(self, name: str) -> bytes:
        return self.preview(name).jpeg

    def preview(self, name: str) -> Preview:
        if (preview := self._previews.get(name)) is None:
            raise NotFoundError("that uploaded picture is no longer kept; send it again")
        return preview
