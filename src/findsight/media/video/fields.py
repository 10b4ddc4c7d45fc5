"""What a recording says of itself."""

import re
from datetime import datetime

from findsight.core.fields import Fields
from findsight.media.formats import LIVE_SECONDS
from findsight.media.metadata.gps import position
from findsight.media.metadata.layers import overlay
from findsight.media.metadata.values import camera_name, tidy
from findsight.media.video.recording import Recording

_PREFIXES = re.compile(r"^com\.(?:apple\.quicktime|android|samsung\.android)\.")
_ISO_6709 = re.compile(r"([-+]\d{1,2}(?:\.\d+)?)([-+]\d{1,3}(?:\.\d+)?)([-+]\d+(?:\.\d+)?)?")
_UNSET_CLOCKS = ("1904-01-01", "1970-01-01")
_FORMATS = {"matroska": "mkv", "mpegts": "ts", "mpegvideo": "mpeg", "asf": "wmv"}


def fields_of(recording: Recording) -> Fields:
    """A `date` that ends in Z is in UTC, and has yet to be made local."""
    main, tags = recording.video or recording.audio, _tags_of(recording)
    fields = tidy(
        format=_format_of(recording, tags),
        codec=main.cctx.codec.canonical_name,
        frame_rate=(recording.video and round(float(recording.video.average_rate or 0), 3)) or None,
        title=tags.get("title"),
        caption=[tags.get(name) for name in ("description", "synopsis", "comment")],
        creator=[tags.get(name) for name in ("artist", "author")],
        rights=tags.get("copyright"),
        tag=tags.get("keywords", "").split(","),
        camera=camera_name(tags.get("make") or tags.get("manufacturer"), tags.get("model")),
    )
    return overlay(fields, _position_in(tags)) | _date_in(tags)


def is_live_photo(recording: Recording) -> bool:
    """The few seconds that an iPhone records around a still."""
    return "content.identifier" in _tags_of(recording) and 0 < recording.duration <= LIVE_SECONDS


def _tags_of(recording: Recording) -> dict[str, str]:
    tags = (recording.video or recording.audio).metadata | recording.container.metadata
    return {_PREFIXES.sub("", name.lower()): value for name, value in tags.items()}


def _format_of(recording: Recording, tags: dict[str, str]) -> str:
    name = recording.container.format.name.partition(",")[0]
    if name == "mov" and not tags.get("major_brand", "qt").startswith("qt"):
        return "mp4" if recording.video else "m4a"
    if name == "matroska":
        with recording.path.open("rb") as file:
            if b"webm" in file.read(64):
                return "webm"
    return _FORMATS.get(name, name)


def _position_in(tags: dict[str, str]) -> Fields:
    if match := _ISO_6709.match(tags.get("location.iso6709") or tags.get("location", "")):
        return position(float(match[1]), float(match[2]), float(match[3] or 0) or None)
    return {}


def _date_in(tags: dict[str, str]) -> Fields:
    """Local times come first. A mere year, as in a film's tags, says more than its encoding."""
    for name in ("creationdate", "date", "date_recorded", "creation_time", "modification_date"):
        written = tags.get(name, "").partition(";")[0].strip()  # FFmpeg joins repeated tags
        if written.startswith(_UNSET_CLOCKS) or not (fields := tidy(date=written)):
            continue
        if written.endswith("Z") and "T" in str(local := fields["date"][0]):
            try:
                zone = datetime.strptime(tags.get("utc_offset", ""), "%z").tzinfo
                local = datetime.fromisoformat(written).astimezone(zone).isoformat()[:19]
            except (ValueError, OverflowError):
                local = f"{local}Z"
            return {"date": [local]}
        return fields
    return {}
