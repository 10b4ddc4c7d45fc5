"""`library.manifestations`."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from findsight.catalogue.manifestations import files_of, hand_over, set_work
from findsight.catalogue.view import View
from findsight.core.cloud import is_in_cloud
from findsight.core.errors import ForbiddenError, InputError, LimitError, NotFoundError
from findsight.core.items import Item
from findsight.core.paths import PathLike
from findsight.tasks.collecting.albums import Member, Members
from findsight.tasks.collecting.names import new_name
from findsight.tasks.describing.units import whole_files
from findsight.tasks.workspace import Workspace

MAX_FILES = 100

_FILES = """
    SELECT files.node, folders.path, name, role, present FROM json_each(?) AS listed
    CROSS JOIN files ON files.node = listed.value JOIN folders ON folders.node = folder
    LEFT JOIN manifestations ON manifestations.node = files.node ORDER BY listed.key
"""


@dataclass(frozen=True)
class Manifestation:
    id: int
    path: Path
    role: str | None  # such as "master" or "derivative"
    present: bool


File: TypeAlias = Manifestation | Item | int | PathLike
"""One of an item's files, or its id, path or name."""


class Manifestations:
    """Several files that are one item, and so one hit. The first of them is the one shown.

    Each change returns the item's files. What people choose here outlasts every rescan.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def of(self, item: Member) -> list[Manifestation]:
        """An item's files, beginning with the one that is shown."""
        with self._workspace.catalogue.view() as view:
            [shown] = whole_files(view, item)
            files = list(filter(view.allows, files_of(view.db, shown)))
            rows = view.db.execute(_FILES, [json.dumps(files)])
            return [
                Manifestation(id, Path(os.fsdecode(folder), os.fsdecode(name)), role, bool(present))
                for id, folder, name, role, present in rows
            ]

    def join(self, items: Members) -> list[Manifestation]:
        """Make one item of several.

        The first stays in sight, and gains their comments, and the fields and albums that it lacks.
        """
        with self._workspace.catalogue.view() as view:
            shown = whole_files(view, items)
            _require_all_files(view, shown[: MAX_FILES + 1])
        if len(shown) < 2:
            raise InputError("joining takes two files or more")
        with self._workspace.changing(f"Joined {len(shown):,} items as one") as change:
            files = [file for item in shown[: MAX_FILES + 1] for file in files_of(change.db, item)]
            if len(files) > MAX_FILES:
                raise LimitError(f"an item can have at most {MAX_FILES} files")
            set_work(change.db, files)
            hand_over(change.db, shown, shown[0])
        return self.of(shown[0])

    def part(self, item: Member, file: File) -> list[Manifestation]:
        """Make `file` an item of its own again. The others keep the description."""
        files, leaving = self._find(item, file)
        staying = [other for other in files if other != leaving]
        if not staying:
            raise InputError(f"{leaving.path.name} is the only file of its item")
        heir = next((other.id for other in staying if other.present), None)
        with self._workspace.changing(f"Parted {leaving.path.name} from its item") as change:
            if heir and leaving == files[0]:
                hand_over(change.db, [leaving.id], heir)
            set_work(change.db, [other.id for other in staying])
            set_work(change.db, [leaving.id])
        return self.of(heir or leaving.id)

    def show(self, item: Member, file: File) -> list[Manifestation]:
        """Let `file` stand for the item. It takes over the description, under its own id."""
        files, chosen = self._find(item, file)
        if not chosen.present:
            raise InputError(f"{chosen.path.name} has gone, and cannot be shown")
        with self._workspace.changing(f"Chose to show {chosen.path.name}") as change:
            set_work(change.db, [chosen.id, *(other.id for other in files if other != chosen)])
            hand_over(change.db, [files[0].id], chosen.id)
        return self.of(chosen.id)

    def set_role(self, item: Member, file: File, role: str | None) -> list[Manifestation]:
        """Say what a file is to its item.

        Any word will do, such as "master", "derivative" or "raw".
        """
        files, chosen = self._find(item, file)
        role = new_name(role, {}, "a role") if role and role.strip() else None
        with self._workspace.changing(f"Set the role of {chosen.path.name}") as change:
            set_work(change.db, [other.id for other in files])
            change.db.execute(
                "UPDATE manifestations SET role = ? WHERE node = ?", [role, chosen.id]
            )
        return self.of(files[0].id)

    def original(self, item: Member, file: File) -> Path:
        """The path of one of an item's files, if it can be read without a download."""
        found = _among(self.of(item), file)
        if not (found.present and found.path.is_file()) or is_in_cloud(found.path):
            raise NotFoundError(f"{found.path.name} is not on this computer now")
        return found.path

    def _find(self, item: Member, file: File) -> tuple[list[Manifestation], Manifestation]:
        files = self.of(item)
        with self._workspace.catalogue.view() as view:
            _require_all_files(view, [files[0].id])
        return files, _among(files, file)


def _require_all_files(view: View, items: list[int]) -> None:
    if not all(view.allows(file) for item in items for file in files_of(view.db, item)):
        raise ForbiddenError("only an archivist can change the files of this item")


def _among(files: list[Manifestation], file: File) -> Manifestation:
    if isinstance(file, str | os.PathLike):
        steps = Path(file).parts
        found = [one for one in files if one.path.parts[-len(steps) :] == steps]
    else:
        file = file.id if isinstance(file, Manifestation | Item) else int(file)
        found = [one for one in files if one.id == file]
    if not found:
        raise NotFoundError(f"{str(file)[-200:]} is not a file of item {files[0].id}")
    if len(found) > 1:
        raise InputError(f"{len(found)} files of the item are called {file}; give an id")
    return found[0]
