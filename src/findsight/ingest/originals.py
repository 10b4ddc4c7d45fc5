"""Reading an item's own file again, for someone who wants more than its preview."""

from pathlib import Path

from findsight.core.cloud import is_in_cloud
from findsight.core.errors import InputError, LimitError, NotFoundError
from findsight.core.items import Item
from findsight.ingest.listing import identity_at

MAX_SIZE = 8192


def local_file(item: Item) -> Path:
    if not item.file.is_file() or is_in_cloud(item.file):
        raise NotFoundError(f"the file of item {item.id} is not on this computer now")
    return item.file


def is_as_read(path: Path, identity: str) -> bool:
    """Whether it is on this computer, and unchanged since indexing gave it that `identity`.

    Some drives number their files anew at each mount, so the inode does not count.
    """
    now = identity_at(path) or ""
    return now.partition(":")[2] == identity.partition(":")[2] and not is_in_cloud(path)


def render_item(item: Item, size: int) -> bytes | None:
    """None where the file cannot be read now."""
    from findsight.media.pictures import Fit
    from findsight.media.reading import decode_item

    if not 1 <= size <= MAX_SIZE:
        raise LimitError(f"size must lie between 1 and {MAX_SIZE} pixels")
    try:
        local_file(item)
        return decode_item(item, Fit.within(size)).jpeg()
    except (InputError, NotFoundError, OSError):
        return None
