"""`library.comments`: remarks on an item, a region, a time span or words of a transcription."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal

from findsight.catalogue.comments import writing
from findsight.catalogue.comments.reading import comment_ids, load_comment, load_comments
from findsight.catalogue.items import load_item
from findsight.catalogue.view import View
from findsight.core.checks import require_count
from findsight.core.comments import Comment, Mark
from findsight.core.errors import ForbiddenError, InputError
from findsight.core.items import Item
from findsight.tasks.collecting.albums import Member, nodes_of
from findsight.tasks.workspace import Workspace


class Comments:
    """An item is given as an item, an id or a path, and a comment as a comment or an id."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._catalogue = workspace.catalogue

    def list(
        self, item: Member | None = None, *, k: int = writing.MAX_COMMENTS, offset: int = 0
    ) -> builtins.list[Comment]:
        """An item's comments, with those of its document or recording. Else all, newest first."""
        require_count("k", k, most=writing.MAX_COMMENTS)
        require_count("offset", offset)
        with self._catalogue.view() as view:
            found = None if item is None else _item(view, item)
            ids = comment_ids(view, found)[offset : offset + k]
            return load_comments(view, ids, found.id if found else 0)

    def get(self, comment: Comment | int) -> Comment:
        """The comment with this id, as it is now."""
        with self._catalogue.view() as view:
            return load_comment(view, comment.id if isinstance(comment, Comment) else comment)

    def add(
        self,
        item: Member,
        text: str = "",
        *,
        box: Sequence[float] | None = None,
        start: float | None = None,
        end: float | None = None,
        quote: str | None = None,
        field: str | None = None,
        offset: int | None = None,
        mark: Mark | None = None,
        name: str | None = None,
    ) -> Comment:
        """Comment on the item, on a `box` in pixels, on the seconds from `start` to `end`, or on a
        `quote` from its transcription.

        Where the quote occurs more than once, `field` and `offset` say which is meant. `mark` says
        that it is a person, place, institution or date, and `name` gives that in its usual form.
        """
        if quote is None and (field is not None or offset is not None):
            raise InputError("a field and an offset belong to a quote")
        if quote is not None and (start is not None or end is not None):
            raise InputError("a quote has the time at which it is spoken; give no other")
        columns = writing.wording(text, mark, name, quote)
        with self._catalogue.view() as view:
            found = _item(view, item)
            if found.kind == "folder":
                raise InputError(
                    "a folder takes no comments, since it has no identity but its path"
                )
            if box is not None:
                columns |= writing.region(view, found, box)
            if quote is None:
                columns |= writing.time_span(view, found, start, end)
            else:
                columns |= writing.quotation(view, found, quote, field, offset)
        columns |= {"author": self._workspace.author, "created": _now()}
        with self._workspace.changing(f"Commented on {found.name}") as change:
            id = writing.insert_comment(change.db, columns)
        return self.get(id)

    def edit(
        self,
        comment: Comment | int,
        text: str | None = None,
        *,
        mark: Mark | Literal[""] | None = None,
        name: str | None = None,
    ) -> Comment:
        """Change the words of your own comment.

        What is not given stays. An empty `mark` takes the mark and its name away.
        """
        old = self.get(comment)
        if self._workspace.author not in (None, old.author):
            raise ForbiddenError("only its author can change the words of a comment")
        columns = writing.wording(
            old.text if text is None else text,
            old.mark if mark is None else mark or None,
            old.name if name is None and mark != "" else name,
            old.span.quote if old.span else None,
        )
        columns["edited"] = _now()
        settings = ", ".join(f"{column} = :{column}" for column in columns)
        with self._workspace.changing("Changed a comment") as change:
            change.db.execute(
                f"UPDATE comments SET {settings} WHERE id = :id", columns | {"id": old.id}
            )
        return self.get(old)

    def delete(self, comment: Comment | int) -> None:
        """Delete a comment. Only its author or an archivist may."""
        old = self.get(comment)
        if self._workspace.role != "archivist" and self._workspace.author != old.author:
            raise ForbiddenError("only its author or an archivist can delete a comment")
        with self._workspace.changing("Deleted a comment") as change:
            change.db.execute("DELETE FROM comments WHERE id = ?", [old.id])


def _item(view: View, item: Member) -> Item:
    return load_item(view, nodes_of(view, item)[0])


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
