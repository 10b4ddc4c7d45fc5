"""The previews that a viewer gets."""

from findsight.search.probes import stored_preview
from findsight.store.database import get_setting
from findsight.tasks.workspace import Workspace


def preview_for(workspace: Workspace, node: int, moment: float | None = None) -> bytes:
    """A guest's has the watermark, if there is one. No preview has embedded metadata."""
    with workspace.catalogue.view() as view:
        preview = stored_preview(workspace.store, view, node, moment)
        text = get_setting(view.db, "watermark") if workspace.role == "guest" else None
    if not text:
        return preview
    from findsight.media.watermark import watermarked

    return watermarked(preview, text)
