"""The formats that Findsight exports."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from findsight.core.errors import InputError
from findsight.interchange import (
    clips,
    contact_sheet,
    edit_list,
    listings,
    originals,
    sidecars,
    trec,
)
from findsight.interchange.job import Job
from findsight.interchange.outlining import tree_of
from findsight.interchange.standards import (
    didl,
    dublin_core_writing,
    ead_writing,
    json_lines,
    mpeg7_writing,
)
from findsight.interchange.standards.trees import Tree


class Format(NamedTuple):
    write: Callable[[Job], Iterator[bytes]]
    suffixes: tuple[str, ...]
    media_type: str
    check: Callable[[Job], None] = lambda _: None  # refuses before the first byte is sent
    has_units: bool = False  # it lists what has no picture too: description units, and sound
    lacks_comments: bool = False  # although it holds the rest of what people wrote


def _standard(write: Callable[[Tree], Iterator[bytes]], *suffixes: str, **choices: bool) -> Format:
    media_type = "application/xml" if ".xml" in suffixes else "application/jsonl"
    return Format(
        lambda job: write(tree_of(job, **choices)),
        suffixes,
        media_type,
        has_units=True,
        lacks_comments="comments" not in choices,
    )


_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
FORMATS: dict[str, Format] = {
    "csv": Format(listings.write_csv, (".csv",), "text/csv", has_units=True, lacks_comments=True),
    "xlsx": Format(
        listings.write_workbook,
        (".xlsx",),
        _WORKBOOK,
        listings.check_workbook,
        has_units=True,
        lacks_comments=True,
    ),
    "json": Format(listings.write_json, (".json",), "application/json", lacks_comments=True),
    "zip": Format(originals.write_zip, (".zip",), "application/zip"),
    "pdf": Format(
        contact_sheet.write_sheet, (".pdf",), "application/pdf", contact_sheet.check_sheet
    ),
    "trec": Format(trec.write_run, trec.RUN_SUFFIXES, "text/plain"),
    "edl": Format(edit_list.write_edit_list, (".edl",), "text/plain", edit_list.check_edit_list),
    "clips": Format(clips.write_clips, (".zip",), "application/zip", clips.check_clips),
    "jsonl": _standard(json_lines.write, ".jsonl", ".ndjson", comments=True, timed=True),
    "xmp": Format(sidecars.write_zip, (".xmp.zip", ".zip"), "application/zip", lacks_comments=True),
    "dc": _standard(dublin_core_writing.write, ".dc.xml", ".xml"),
    "ead": _standard(ead_writing.write, ".ead.xml", ".xml"),
    "mpeg7": _standard(
        mpeg7_writing.write, ".mp7.xml", ".mpeg7.xml", ".xml", files_first=True, timed=True
    ),
    "didl": _standard(didl.write, ".didl.xml", ".xml"),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of(path: Path) -> str:
    """By the longest ending that fits. Where several formats have it, the first is meant."""
    fits = [
        (suffix, name)
        for name, format in FORMATS.items()
        for suffix in format.suffixes
        if path.name.lower().endswith(suffix) and suffix != ".xml"
    ]
    if fits:
        return max(fits, key=lambda fit: len(fit[0]))[1]
    suffixes = ", ".join(dict.fromkeys(format.suffixes[0] for format in FORMATS.values()))
    raise InputError(f"end the file's name in one of {suffixes}, or name its format")
