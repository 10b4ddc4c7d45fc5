"""From chains of copies to families, in which every picture is a copy of one: the hub.

Without this, a slow time lapse would be one family, and so would the photos in a collage.
"""

from collections import deque
from collections.abc import Iterator

import numpy as np

from findsight.tasks.duplicates.comparison import HOPELESS, Verdict
from findsight.tasks.duplicates.judge import Judge
from findsight.tasks.duplicates.records import Member
from findsight.tasks.duplicates.sheets import Pose, area_of, frame_of, intersection, moved

Links = dict[int, dict[int, Verdict]]
"""For a picture, those that were found to be its copies."""

_LEAST_CORE = 0.04  # of the hub, that all of a family show


def families_in(chain: list[int], links: Links, judge: Judge) -> list[Member]:
    """The picture with the most pixels takes those that it can, and so on among the rest."""
    contents = {picture: next(iter(links[picture].values())).contents[0] for picture in chain}
    free, members = set(chain), []
    for hub in sorted(chain, key=lambda p: (-contents[p] * np.prod(judge.size(p)), p)):
        if hub in free:
            free.remove(hub)
            if family := list(_gather(hub, free, links, judge)):
                members += [Member(hub, hub, np.eye(3), contents[hub], False), *family]
    return members


def _gather(hub: int, free: set[int], links: Links, judge: Judge) -> Iterator[Member]:
    """Follow the links, but not past a picture that fails. Members are taken out of `free`."""
    core = frame_of(judge.size(hub))
    least = _LEAST_CORE * area_of(core)
    reached: deque[tuple[int, Pose]] = deque([(hub, np.eye(3))])
    seen = {hub}
    while reached:
        parent, from_hub = reached.popleft()
        for picture, verdict in links[parent].items():
            if picture in seen or picture not in free:
                continue
            seen.add(picture)
            if parent != hub:
                verdict = judge.verdict(hub, picture, (verdict.pose @ from_hub).copy)
            if verdict.misfit > HOPELESS:
                continue
            to_hub = np.linalg.inv(verdict.pose)
            shared = intersection(core, moved(frame_of(judge.size(picture)), to_hub))
            if area_of(shared) >= least:
                # Thousands of slivers would round the core off into thousands of corners.
                core = shared if area_of(shared) < 0.95 * area_of(core) else core
                free.remove(picture)
                reached.append((picture, verdict.pose))
                yield Member(picture, hub, to_hub, verdict.contents[1], verdict.retoned)
