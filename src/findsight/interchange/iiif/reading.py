"""Manifests and collections of IIIF Presentation 2 and 3, as records."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from findsight.core.errors import InputError, LimitError
from findsight.core.paths import start_of
from findsight.interchange.iiif.paintings import Painting, paintings_on
from findsight.interchange.iiif.properties import Resource, fields_of, id_of, resources, type_of
from findsight.interchange.iiif.ranges import Ranges, joined, require_shallow
from findsight.interchange.records import Record, every

MAX_BYTES = 50_000_000

_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_MARK = re.compile(rb'"@context"\s*:|"@?type"\s*:\s*"(?:sc:\w+|Manifest|Canvas)"')


def recognises(head: bytes) -> bool:
    """By the start of a file."""
    return bool(_OBJECT.match(head) and _MARK.search(head))


def read(path: Path) -> Iterator[Record]:
    """It fetches nothing. Pictures go by their names, and listed manifests by their labels."""
    reader = Reader()
    record = reader.record(load(path))
    for part in every([record]):
        part.files = [name for key in part.files if (name := reader.paintings[key].name)]
    yield record


def load(path: Path) -> Resource:
    if len(content := start_of(path, MAX_BYTES + 1)) > MAX_BYTES:
        raise LimitError(f"{path.name} is larger than the limit of {MAX_BYTES // 10**6} MB")
    return parse(content, path.name)


def parse(content: bytes, name: str) -> Resource:
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid JSON: {error}") from None
    kind = type_of(document) if isinstance(document, dict) else ""
    if kind not in ("Manifest", "Collection"):
        found = f", but of the type {kind[:40]}" if kind else ""
        raise InputError(f"{name} is not a IIIF manifest or collection{found}")
    resource: Resource = document
    return resource


class Reader:
    """A record's `files` are keys of `paintings`. `follow` fetches what a collection lists."""

    def __init__(self, follow: Callable[[str], Resource | None] | None = None) -> None:
        self.paintings: dict[str, Painting] = {}
        self.manifests: list[Record] = []
        self._follow = follow
        self._seen: set[str] = set()

    def record(self, resource: Resource, depth: int = 0) -> Record:
        self._seen.add(id := id_of(resource))
        record = Record(fields_of(resource), id or None, origin=id)
        if id:
            record.fields["source_url"] = [id]
        if type_of(resource) == "Collection":
            record.parts = list(self._members(resource, depth))
            return record
        self.manifests.append(record)
        sequence = next(iter(resources(resource.get("sequences"))), {})
        canvases = resources(resource.get("items") or sequence.get("canvases"))
        # Manifests share canvases, and careless ones give all their canvases one id.
        is_unique = len({*map(id_of, canvases), ""}) > len(canvases)
        leaves = {
            name: self._canvas(canvas, f"{id} {name}", f"canvas {number}")
            for number, canvas in enumerate(canvases, 1)
            for name in [id_of(canvas) if is_unique else str(number)]
        }
        record.parts = Ranges(resources(resource.get("structures")), leaves, id).arranged()
        if len(record.parts) == 1 and not record.parts[0].parts:  # it describes that one picture
            only = record.parts.pop()
            record.fields, record.files = joined(record.fields, only.fields), only.files
        elif "title" in record.fields:  # which also finds the pictures that have their own titles
            record.fields["work"] = [*record.fields["title"]]
        return record

    def _members(self, collection: Resource, depth: int) -> Iterator[Record]:
        require_shallow(depth, "collections")
        page: Resource | None = collection
        while page is not None:
            names = ("items", "members", "collections", "manifests")
            for member in (each for name in names for each in resources(page.get(name))):
                if not id_of(member) or id_of(member) not in self._seen:
                    is_whole = any(member.get(name) for name in (*names, "sequences"))
                    if is_whole or not self._follow:
                        yield self.record(member, depth + 1)
                    elif fetched := self._fetched(id_of(member)):
                        yield self.record(fetched, depth + 1)
            following = resources(page.get("first" if page is collection else "next"))
            page = self._fetched(id_of(following[0])) if following else None

    def _fetched(self, address: str) -> Resource | None:
        if address in self._seen or not self._follow:
            return None
        self._seen.add(address)
        resource = self._follow(address)
        # Under the address that lists it, it stays one record from a file's import to a fetch.
        return resource and resource | {"id": address}

    def _canvas(self, canvas: Resource, key: str, origin: str) -> Record:
        paintings = {painting.key: painting for painting in paintings_on(canvas)}
        self.paintings |= paintings
        return Record(fields_of(canvas | {"type": "Canvas"}), key, list(paintings), origin=origin)
