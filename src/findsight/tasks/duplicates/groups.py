"""From families of pictures to groups of items, with what people have said about them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from findsight.catalogue.filter_syntax import narrowed
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.node_table import Ids
from findsight.catalogue.view import View
from findsight.core.errors import InputError
from findsight.tasks.duplicates import records


@dataclass(frozen=True)
class Grouping:
    """The items that have company. A group's key is its lowest id; both arrays go by key."""

    nodes: Ids
    keys: Ids

    @classmethod
    def by(cls, nodes: Ids, labels: Ids) -> "Grouping":
        """Of ascending `nodes`, those with the same label belong together."""
        _, firsts, which, counts = np.unique(labels, True, True, True)
        kept = counts[which] > 1
        nodes, keys = nodes[kept], nodes[firsts][which][kept]
        order = np.argsort(keys, kind="stable")
        return cls(nodes[order], keys[order])

    def members(self, key: int) -> list[int]:
        start, end = np.searchsorted(self.keys, [key, key + 1])
        return list(self.nodes[start:end].tolist())

    def company_of(self, node: int) -> list[int]:
        """The whole group that `node` is in."""
        if not len(places := np.flatnonzero(self.nodes == node)):
            raise InputError(f"item {node} is in no group of duplicates")
        return self.members(self.keys[places[0]])


def as_found(view: View, where: str | None = None) -> Grouping:
    """Whatever people have said."""
    # Shots resemble each other within any film, so recordings are compared as whole files.
    mask = filter_mask(view, where) & ~view.table.shots
    mask |= filter_mask(view, narrowed(where, "kind:video OR kind:audio"))
    nodes = np.flatnonzero(mask & (view.table.picture > 0))
    pictures = view.table.picture[nodes]
    # A document's or a video's picture is only one of many, so only the same file is its copy.
    labels = np.where(view.table.leaves[nodes], records.hubs_of(view.db, pictures), -pictures)
    return Grouping.by(nodes, labels)


def as_marked(view: View, where: str | None = None) -> Grouping:
    """Split, so that no group holds two items that are marked as distinct."""
    found, rivals = as_found(view, where), defaultdict(set)
    for source, target in view.db.execute(
        "SELECT source, target FROM links WHERE type = 'distinct'"
    ):
        rivals[source].add(target)
        rivals[target].add(source)
    labels, dismissed = np.zeros(len(view.table), np.int64), set(dismissed_ids(view).tolist())
    labels[found.nodes] = found.keys
    for key in np.unique(found.keys[np.isin(found.nodes, list(rivals))]):
        members = sorted(found.members(key), key=lambda n: (n not in rivals, n in dismissed))
        for part in _split(view, members, rivals):
            labels[list(part)] = min(part)
    nodes = np.sort(found.nodes)
    return Grouping.by(nodes, labels[nodes])


def dismissed_ids(view: View) -> Ids:
    return view.ids("SELECT DISTINCT source AS node FROM links WHERE type = 'distinct'")


def _split(view: View, members: Sequence[int], rivals: dict[int, set[int]]) -> list[set[int]]:
    """Each joins the first part that will have it, or rather one that holds the same file."""
    parts: list[set[int]] = []
    homes: dict[int, set[int]] = {}
    for node in members:
        picture = int(view.table.picture[node])
        choices = [homes[picture], *parts] if picture in homes else parts
        part = next((part for part in choices if part.isdisjoint(rivals.get(node, ()))), None)
        if part is None:
            parts.append(part := set())
        part.add(node)
        homes.setdefault(picture, part)
    return parts
