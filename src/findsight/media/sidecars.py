"""Find the XMP, Google Takeout and subtitle files that belong to a file, and apply them."""

import os.path
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from findsight.core.annotations import Annotation
from findsight.core.fields import Fields
from findsight.core.text import readable
from findsight.media.formats import AUDIO_SUFFIXES, RAW_SUFFIXES, VIDEO_SUFFIXES, suffix_of

MAX_SIDECAR_BYTES = 16 * 2**20

_CAMERA_JPEG_SUFFIXES = {".jpg", ".jpeg", ".heic", ".heif", ".hif"}
_RECORDING_SUFFIXES = VIDEO_SUFFIXES | AUDIO_SUFFIXES | {".ts"}
# What players and downloaders add to a subtitle file's name: .en, .pt-br, _eng, [sdh], (English).
_LABEL = re.compile(r"(?:\.[a-z][^.]*|[-_ ]+[a-z]{2,3}| ?[(\[][a-z ]+[)\]])$")
_TAKEOUT_NAME_LENGTH = 46  # what Takeout keeps of a name, before the counter and ".json"
_COUNTER = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(
    r"-(?:edited|effects|smile|mix|bearbeitet|bewerkt|edytowane|modificato|modifié|editado|editat"
    r"|ha editado|redigerad|redigeret|redigert|muokattu|upraveno|измененный|編集済み)(?=\(|$)"
)

_Key = tuple[str, str, str]
"""What a sidecar's name claims: the kind of claim, the name described, and Takeout's counter."""


def is_sidecar(name: str) -> bool:
    return name.lower().endswith((".xmp", ".json")) or is_subtitles(name)


def is_subtitles(name: str) -> bool:
    return name.lower().endswith((".srt", ".vtt", ".ass", ".ssa"))


def match_sidecars(names: Collection[str]) -> dict[str, list[str]]:
    """For each file of one folder that has sidecars, their names, weakest first."""
    claims: defaultdict[_Key, list[str]] = defaultdict(list)
    sidecars = sorted(filter(is_sidecar, names))
    recordings = _recordings(names) if any(map(is_subtitles, sidecars)) else set()
    for sidecar in sidecars:
        for key in _claims_of(_fold(sidecar), recordings):
            claims[key].append(sidecar)
    if not claims:
        return {}
    matches = {name: _sidecars_of(_fold(name), claims) for name in names if not is_sidecar(name)}
    return {name: sidecars for name, sidecars in matches.items() if sidecars}


def with_sidecars(embedded: Fields, paths: Sequence[Path]) -> Fields:
    """A file's fields with its sidecars laid over them. A broken one is noted in `damage`.

    Raises OSError where one has gone or its drive fails, since that says nothing of the sidecar.
    """
    from findsight.media.metadata.layers import overlay
    from findsight.media.metadata.takeout import takeout_fields
    from findsight.media.metadata.values import tidy
    from findsight.media.metadata.xmp import xmp_fields

    fields = dict(embedded)
    for path in paths:
        try:
            if is_subtitles(path.name):  # only checked here, since an annotator aligns them
                sidecar_subtitles(path)
                continue
            data = _content(path)
            is_xmp = suffix_of(path.name) == ".xmp"
            layer = xmp_fields(data) if is_xmp else takeout_fields(data, fields)
        except PermissionError as error:
            layer = tidy(damage=f"sidecar {path.name}: {error.strerror}")
        except (ValueError, RecursionError) as error:
            layer = tidy(damage=f"sidecar {path.name}: {error}")
        fields = overlay(fields, layer)
    return fields


def sidecar_subtitles(path: Path) -> list[Annotation]:
    from findsight.media.subtitles.charsets import decode_text
    from findsight.media.subtitles.parsing import parse_subtitles

    labels = re.split(r"[\W_]", path.stem.lower())[1:][-2:]
    return parse_subtitles(decode_text(_content(path), labels), readable(path.name))


def _content(path: Path) -> bytes:
    if path.stat().st_size > MAX_SIDECAR_BYTES:
        raise ValueError(f"larger than {MAX_SIDECAR_BYTES >> 20} MB")
    if not path.is_file():  # opening a named pipe would wait for ever
        raise ValueError("not a regular file")
    return path.read_bytes()


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


def _recordings(names: Collection[str]) -> set[str]:
    """The names of what may be videos and sound files, with and without their suffixes."""
    others = [_fold(name) for name in names if suffix_of(name) in _RECORDING_SUFFIXES]
    return {*others, *(os.path.splitext(name)[0] for name in others)}


def _claims_of(sidecar: str, recordings: set[str]) -> Iterator[_Key]:
    described, suffix = os.path.splitext(sidecar)
    if is_subtitles(sidecar):
        # The longest name that fits: film.2.en.srt belongs to film.2.mkv, not to film.mkv.
        while described not in recordings and (label := _LABEL.search(described)):
            described = described[: label.start()]
        yield "subtitles", described, ""
        return
    if suffix == ".json":
        described, counter = _split_counter(described)
        yield "takeout", _without_supplemental(described), counter
        return
    yield "xmp", described, ""
    capture, suffix = os.path.splitext(described)
    if suffix in RAW_SUFFIXES:
        yield "raw", capture, ""


def _sidecars_of(name: str, claims: dict[_Key, list[str]]) -> list[str]:
    stem, suffix = os.path.splitext(name)
    of_raw = claims.get(("raw", stem, ""), []) if suffix in _CAMERA_JPEG_SUFFIXES else []
    takeout = next((claims[key] for key in _takeout_keys(stem, suffix) if key in claims), [])
    by_stem, by_name = claims.get(("xmp", stem, ""), []), claims.get(("xmp", name, ""), [])
    named = (stem, name) if suffix in _RECORDING_SUFFIXES else ()
    subtitles = sorted((s for n in named for s in claims.get(("subtitles", n, ""), [])), key=len)
    return list(dict.fromkeys(of_raw + takeout + by_stem + by_name + subtitles))


def _takeout_keys(stem: str, suffix: str) -> Iterator[_Key]:
    """The names that Takeout may have given to a file's record, likeliest first."""
    for original in dict.fromkeys((stem, _EDITED.sub("", stem))):
        # The record of IMG(1).jpg is IMG(1).jpg.json, or else IMG.jpg(1).json.
        for base, counter in dict.fromkeys(((original, ""), _split_counter(original))):
            name = base + suffix
            for described in (name, name[:_TAKEOUT_NAME_LENGTH], base):
                yield "takeout", _without_supplemental(described), counter


def _split_counter(stem: str) -> tuple[str, str]:
    match = _COUNTER.fullmatch(stem)
    return (match[1], match[2] or "") if match else (stem, "")


def _without_supplemental(name: str) -> str:
    """Drop ".supplemental-metadata", which Takeout cuts off at any letter."""
    head, dot, tail = name.rpartition(".")
    return head if dot and "supplemental-metadata".startswith(tail) else name
