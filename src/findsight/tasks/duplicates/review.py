"""A group side by side: which copy is best, and how the others differ from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from findsight.catalogue.items import load_items
from findsight.catalogue.view import View
from findsight.core.items import Item
from findsight.store.database import scalar
from findsight.tasks.duplicates import records
from findsight.tasks.duplicates.results import Copy, CopyGroup, Edit
from findsight.tasks.duplicates.sheets import Pose, area_of, frame_of, moved

MOST_SHOWN = 200  # copies of a group


class _Placed(NamedTuple):
    item: Item
    size: tuple[int, int]
    pose: Pose
    content: float
    retoned: bool
    chosen: bool

    @property
    def pixels(self) -> float:
        return self.size[0] * self.size[1] * self.content

    @property
    def scene(self) -> float:
        """How much it shows."""
        return area_of(moved(frame_of(self.size), self.pose)) * self.content


def best_first(view: View, nodes: Sequence[int]) -> list[Item]:
    return [placed.item for placed in _ranked(view, nodes)]


def group_of(view: View, nodes: Sequence[int], dismissed: set[int]) -> CopyGroup:
    # What was dismissed comes early, so that it can be restored however large the group is.
    best, *others = sorted(_ranked(view, nodes), key=lambda placed: placed.item.id in dismissed)
    others.sort(key=lambda placed: placed.item.id not in dismissed)
    copies = [Copy(best.item, [], None, best.item.id in dismissed)]
    for other in others[: MOST_SHOWN - 1]:
        pose = np.linalg.inv(best.pose) @ other.pose
        edits = _edits(best, other, pose)
        corners = moved(frame_of(other.size), pose) / frame_of(best.size)[2]
        outline = [(round(x, 3), round(y, 3)) for x, y in corners.tolist()]
        copies.append(
            Copy(
                other.item,
                edits,
                outline if "cropped" in edits else None,
                other.item.id in dismissed,
            )
        )
    return CopyGroup(min(nodes), len(nodes), copies, best.chosen)


def _ranked(view: View, nodes: Sequence[int]) -> list[_Placed]:
    """By resolution and scene, of which a little less is no loss; then the nearest to a camera."""
    copies = [_placed(view, item) for item in load_items(view, nodes)]
    pixels, scene = max(c.pixels for c in copies), max(c.scene for c in copies)

    def rank(copy: _Placed) -> tuple[float, ...]:
        fields = copy.item.fields
        size = fields.get("size", 0)
        return (
            not copy.chosen,
            "damage" in fields,
            -min(copy.pixels / pixels, 0.85),
            -min(copy.scene / scene, 0.92),
            -round(copy.content, 1),
            "camera" not in fields,
            "date" not in fields,
            -size if isinstance(size, int) else 0,
            -len(fields),
            len(copy.item.file.name),  # "a.jpg" before "a copy.jpg"
            copy.item.id,
        )

    return sorted(copies, key=rank)


def _placed(view: View, item: Item) -> _Placed:
    picture = view.picture_of(item.id)
    size = view.db.execute("SELECT width, height FROM pictures WHERE id = ?", [picture]).fetchone()
    chosen = scalar(view.db, "SELECT 1 FROM links WHERE source = ? AND type = 'best'", [item.id])
    _, _, pose, content, retoned = records.member(view.db, picture)
    return _Placed(item, size, pose, content, retoned, bool(chosen))


def _edits(best: _Placed, other: _Placed, pose: Pose) -> list[Edit]:
    if (other.item.sha256, other.item.page) == (best.item.sha256, best.item.page):
        return ["identical"]
    determinant = np.linalg.det(pose)
    zoom = max(other.size) / max(best.size) / np.sqrt(abs(determinant))
    angle = np.degrees(np.arctan2(-pose[0, 1], pose[1, 1]))  # of the vertical, which a mirror keeps
    is_tilted = abs((angle + 45) % 90 - 45) > 0.5
    found: dict[Edit, bool] = {
        "smaller": zoom < 0.98,
        "larger": zoom > 1.02,
        "cropped": other.scene < 0.92 * best.scene,
        "wider": best.scene < 0.92 * other.scene,
        "border": other.content < best.content - 0.04 and not is_tilted,
        "mirrored": determinant < 0,
        "turned": abs(angle) > 45,
        "tilted": is_tilted,
        "tones": best.retoned or other.retoned,
    }
    return [edit for edit, applies in found.items() if applies]
