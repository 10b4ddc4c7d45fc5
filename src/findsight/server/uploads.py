"""Pictures that were sent as examples. Only their previews are kept, and only in memory."""

import hashlib

from findsight.search.preview import Preview
from findsight.server.shelf import Shelf


class Uploads(Shelf[Preview]):
    def __init__(self) -> None:
        super().__init__(64, if_gone="that uploaded picture is no longer kept; send it again")

    def put(self, preview: Preview) -> str:
        """The same picture always gets the same name."""
        content = ascii((preview.date, preview.camera)).encode() + preview.jpeg
        return self._keep(hashlib.sha256(content).hexdigest()[:32], preview)
