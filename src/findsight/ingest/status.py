"""What a library holds, and how far indexing has come."""

import os
from pathlib import Path

from findsight.catalogue.nodes import LEAF_KINDS, revision_of
from findsight.core.paths import IN_SUBTREE, is_within, subtree
from findsight.core.progress import Progress
from findsight.core.reports import Root, Status
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.entries import count_skipped, count_unread
from findsight.ingest.listing import is_vacant
from findsight.ingest.scope import Scope
from findsight.store.database import get_setting, scalar
from findsight.store.folder import Store

_FILES = "SELECT count(*) FROM folders JOIN files ON folder = folders.node WHERE present"


def status(store: Store, undescribed: int) -> Status:
    with store.catalogue.read() as db:
        scope = Scope(db)
        roots = [
            Root(
                Path(root),
                files=int(os.path.exists(root))
                if is_file
                else scalar(db, f"{_FILES} AND {IN_SUBTREE}", subtree(root)),
                offline=is_vacant(os.path.dirname(root) if is_file else root),
                excludes=[pattern for base, pattern in scope.exclusions if is_within(base, root)],
            )
            for root, is_file in scope.roots.items()
        ]
        progress = get_setting(db, "progress")
        return Status(
            library=store.folder,
            model=MODEL_ID,
            roots=roots,
            items=scalar(db, f"SELECT count(*) FROM nodes WHERE shown AND kind IN {LEAF_KINDS}"),
            undescribed=undescribed,
            unread=count_unread(db),
            skipped=count_skipped(db),
            gone=scalar(db, "SELECT count(*) FROM files WHERE NOT present"),
            removed=scalar(db, "SELECT count(*) FROM removed"),
            revision="{}.{}".format(*revision_of(db)),
            progress=Progress(**progress) if progress and store.job_lock.is_held() else None,
            notice=get_setting(db, "notice"),
        )
