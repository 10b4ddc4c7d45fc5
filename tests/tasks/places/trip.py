"""Photos with a time, a camera and a position, and tracks."""

import numpy as np
from PIL import Image, ImageDraw
from PIL.ExifTags import IFD, Base

from tests.support import save

BASEL = 47.5564, 7.5925


def street(seed):
    """A picture with keypoints that differ for each seed."""
    random = np.random.default_rng(seed)
    image = Image.new("RGB", (320, 240), "silver")
    for _ in range(150):
        corners = random.uniform(0, image.size) + random.uniform(-25, 25, (4, 2))
        colour = tuple(random.integers(0, 256, 3).tolist())
        ImageDraw.Draw(image).polygon(corners.ravel().tolist(), colour)
    return image


def photo(path, image, time=None, camera=None, position=None):
    exif = Image.Exif()
    if time:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"2024:07:01 {time}:00"
    if camera:
        exif[Base.Model] = camera
    if position:
        north, east = position
        exif[IFD.GPSInfo] = {
            1: "NS"[north < 0],
            2: (abs(north), 0.0, 0.0),
            3: "EW"[east < 0],
            4: (abs(east), 0.0, 0.0),
        }
    return save(path, image, exif=exif)


def gpx(*segments):
    """Each segment is a list of (time in UTC, latitude, longitude)."""
    point = '<trkpt lat="{1}" lon="{2}"><time>2024-07-01T{0}:00Z</time></trkpt>'
    body = "".join(f"<trkseg>{''.join(point.format(*p) for p in s)}</trkseg>" for s in segments)
    return (
        '<?xml version="1.0" encoding="ISO-8859-1"?>'
        '<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">'
        f"<trk><name>Münster</name>{body}</trk></gpx>"
    ).encode("latin-1")
