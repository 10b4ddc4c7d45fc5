"""Exif as fields."""

import re
from io import BytesIO

from PIL.ExifTags import GPS, IFD, Base

from findsight.core.fields import Fields
from findsight.media.metadata.directories import Directory, TagFile
from findsight.media.metadata.gps import degrees, position
from findsight.media.metadata.values import camera_name, number, text, tidy

_RATING = 0x4746


def exif_directory(block: bytes | None) -> Directory:
    """The main directory of an Exif block, with or without JPEG's prefix."""
    return TagFile(BytesIO((block or b"").removeprefix(b"Exif\0\0"))).first()


def exif_fields(
    main: Directory, photo: Directory | None = None, gps: Directory | None = None
) -> Fields:
    """`photo` and `gps` are for containers that keep those directories apart from the main one."""
    if not main:
        return {}
    photo = photo or main.child(IFD.Exif) or main
    camera = camera_name(main.get(Base.Make), main.get(Base.Model))
    # DateTime is when the file was last saved. From an editor, it says nothing about the capture.
    is_from_editor = main.get(Base.Software) and not camera.strip()
    saved = None if is_from_editor else main.get(Base.DateTime)
    creators = text(main.get(Base.Artist)) or _windows_text(main, Base.XPAuthor)
    return _position(gps or main.child(IFD.GPSInfo)) | tidy(
        title=_windows_text(main, Base.XPTitle),
        caption=[
            _description(main, camera),
            _windows_text(main, Base.XPComment),
            _windows_text(main, Base.XPSubject),
            _user_comment(photo),
        ],
        tag=_windows_text(main, Base.XPKeywords).split(";"),
        creator=creators.split(";"),
        rights=main.get(Base.Copyright),
        rating=main.get(_RATING),
        date=[photo.get(Base.DateTimeOriginal), main.get(Base.DateTimeOriginal)],
        fallback_date=[photo.get(Base.DateTimeDigitized), saved],
        utc_offset=_hours(text(photo.get(Base.OffsetTimeOriginal))),
        camera=camera,
        lens=photo.get(Base.LensModel),
        iso=photo.get(Base.ISOSpeedRatings),
        aperture=photo.get(Base.FNumber),
        exposure=photo.get(Base.ExposureTime),
        focal_length=photo.get(Base.FocalLength),
    )


def _hours(offset: str) -> float | None:
    match = re.fullmatch(r"([-+])([01]\d):([0-5]\d)", offset)
    return int(f"{match[1]}1") * (int(match[2]) + int(match[3]) / 60) if match else None


def _position(gps: Directory) -> Fields:
    if not gps:
        return {}
    return position(
        degrees(gps.get(GPS.GPSLatitude), gps.get(GPS.GPSLatitudeRef)),
        degrees(gps.get(GPS.GPSLongitude), gps.get(GPS.GPSLongitudeRef)),
        number(gps.get(GPS.GPSAltitude)),
        below_sea=gps.integer(GPS.GPSAltitudeRef) == 1,
    )


def _description(main: Directory, camera: str) -> str | None:
    """Not the camera's own name, nor the settings that scientific software keeps here."""
    words = text(main.get(Base.ImageDescription))
    is_settings = words.startswith(("<?xml", "<OME", "{", "ImageJ="))
    return None if is_settings or f" {words.lower()} " in f" {camera.lower()} " else words


def _windows_text(main: Directory, tag: int) -> str:
    return main.data(tag).decode("utf-16-le", errors="ignore")


def _user_comment(photo: Directory) -> bytes | str | None:
    data = photo.data(Base.UserComment)
    charset, comment = data[:8], data[8:]
    if charset == b"UNICODE\0":
        # Writers disagree on the byte order. Latin letters give it away by their zero bytes.
        even, odd = comment[::2].count(0), comment[1::2].count(0)
        is_big = photo.file.order == "big" if even == odd else even > odd
        return comment.decode("utf-16-be" if is_big else "utf-16-le", errors="ignore")
    return comment if charset == b"ASCII\0\0\0" else None  # the rest is cameras' private data
