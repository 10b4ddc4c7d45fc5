"""Leave one out over geotagged photos in DIR/places, and whether unrelated photos are placed.

Each photo is asked for twice: as its file without GPS, and as mere pixels. The peer copies the
position of the most similar photo, and never abstains. It sees only pixels, so `ratio` is its
median error over ours from pixels, on the photos that we place.

`--rows` counts the unrelated photos.
"""

from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from PIL.ExifTags import IFD

from benchmarks.setting import Result, Setting
from findsight import Example, Library
from findsight.catalogue.positions import position_of
from findsight.core.geography import Position, distance

ROWS = 200


def run(setting: Setting) -> Result:
    with Library(setting.scratch / "library") as library:
        library.add(setting.data_set("places"))
        hits = sorted(library.search(where="has:gps", k=100_000), key=lambda hit: hit.path)
        truth = {hit.id: position_of(hit) for hit in hits}
        rows = []
        for hit in hits[1::2]:  # the thresholds were chosen on the others
            others, here = f"NOT id:{hit.id}", truth[hit.id]
            [similar] = library.search(Example(hit, using="subject"), where=others, k=1)
            answers = [library.geotag(query, where=others, k=1) for query in _queries(hit.path)]
            rows.append(
                [
                    min(distance(here, there) for id, there in truth.items() if id != hit.id),
                    distance(here, truth[similar.id]),
                    *(
                        distance(here, Position(a[0].latitude, a[0].longitude)) if a else np.nan
                        for a in answers
                    ),
                ]
            )
        unrelated = [
            *_spread(setting.data_set("captions"), setting.rows // 2),
            *_spread(setting.data_set("landmarks"), setting.rows // 2),
        ]
        placed = sum(bool(library.geotag(path)) for path in unrelated)
    nearest, peer, with_exif, pixels = np.transpose(rows)
    peer_on_placed = float(np.median(peer[~np.isnan(pixels)]))
    return {
        "ratio": round(peer_on_placed / float(np.nanmedian(pixels)), 2),
        "rows": len(nearest),
        "references": len(hits) - 1,
        "nearest_reference_m": round(float(np.median(nearest)), 1),
        **_errors("", with_exif),
        **_errors("pixels_", pixels),
        **_errors("peer_", peer),
        "peer_median_m_where_pixels_place": round(peer_on_placed, 1),
        "unrelated": len(unrelated),
        "unrelated_placed": placed,
    }


def _queries(path: Path) -> tuple[bytes, Image.Image]:
    with Image.open(path) as image:
        exif = image.getexif()
        exif.get_ifd(IFD.Exif)
        del exif[IFD.GPSInfo]
        image.save(file := BytesIO(), "JPEG", exif=exif, quality=95)
        return file.getvalue(), ImageOps.exif_transpose(image)


def _spread(folder: Path, count: int) -> list[Path]:
    """Evenly, and without every sixth, on which the thresholds were chosen."""
    paths = [path for n, path in enumerate(sorted(folder.rglob("*.jpg"))) if n % 6]
    return paths[:: max(1, len(paths) // max(count, 1))][:count]


def _errors(prefix: str, metres: np.ndarray) -> Result:
    placed = metres[~np.isnan(metres)]
    return {
        f"{prefix}placed": round(len(placed) / len(metres), 2),
        f"{prefix}median_m": round(float(np.median(placed)), 1),
        f"{prefix}worst_m": round(float(placed.max())),
    }
