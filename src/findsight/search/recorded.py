"""Examples that are heard or watched: a shot, a sound file or a video."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from findsight.catalogue.filter_syntax import narrowed
from findsight.catalogue.filters import filter_mask
from findsight.catalogue.items import load_item
from findsight.catalogue.node_table import Mask
from findsight.catalogue.nodes import KINDS
from findsight.catalogue.timeline import length_of
from findsight.catalogue.view import View
from findsight.core.cloud import is_in_cloud
from findsight.core.errors import InputError, NotFoundError
from findsight.core.excerpt import Excerpt
from findsight.core.items import Item
from findsight.descriptors.base import Descriptor
from findsight.descriptors.recorded import RecordedDescriptor
from findsight.search.comparison import Comparison
from findsight.search.preview import Preview
from findsight.search.query import Example


def resolved(view: View, example: Example, source: Any) -> Example:
    """`example` with a recording read only once. Of a sound file, the sound is meant."""
    from findsight.media.previews import recording_kind

    if isinstance(source, int):
        view.require(source)
        kind: str | None = KINDS[view.table.kind[source]]
    else:
        kind = source.recording_kind if isinstance(source, Preview) else recording_kind(source)
        source = Preview.of(source) if kind else source
    if kind is None:
        return example
    using = "sound" if kind == "audio" and example.using is None else example.using
    return replace(example, source=source, using=using)


def row_of(view: View, descriptor: Descriptor, source: Any) -> NDArray[Any]:
    """For an example that has no row in the descriptor's column."""
    assert isinstance(descriptor, RecordedDescriptor)
    excerpt = source.excerpt if isinstance(source, Preview) else None
    if isinstance(source, int) and (item := load_item(view, source)).kind != "picture":
        excerpt = _read(view, item, descriptor.reads)
    if excerpt is None:
        raise InputError(f"a still picture has no {descriptor.name}; give a shot or a recording")
    if descriptor.reads == "frames" and not len(excerpt.frames):
        raise InputError(f"a sound file has no {descriptor.name}; give a shot or a video")
    return descriptor.describe_excerpt(excerpt)


def with_sound_files(
    view: View, comparisons: Iterable[Comparison], where: str | None, mask: Mask
) -> Mask:
    """A search for a sound also finds sound files, unless the filter rules them out."""
    if not any(comparison.descriptor.reads == "sound" for comparison in comparisons):
        return mask
    return mask | filter_mask(view, narrowed(where, "kind:audio"))


def backlog(view: View, comparisons: Iterable[Comparison]) -> str | None:
    """Only shots count, since stills never get such rows."""
    for comparison in (c for c in comparisons if c.descriptor.reads != "preview"):
        held = comparison.column.holds(view.table.picture[view.table.shots & view.visible])
        if not held.all():
            return (
                f"the {comparison.descriptor.name} of {(~held).sum():,} shots is not yet described"
            )
    return None


def _read(view: View, item: Item, reads: str) -> Excerpt | None:
    from findsight.media.video.excerpts import excerpts_of

    if not (length := length_of(view, item.id)):
        return None
    try:
        if is_in_cloud(item.file):  # opening it would start a download
            raise FileNotFoundError(item.file)
        [excerpt] = excerpts_of(item.file, [(item.start or 0, item.end or length, [reads])])
    except OSError:
        raise NotFoundError(f"item {item.id} is not yet described; connect its drive") from None
    return excerpt
