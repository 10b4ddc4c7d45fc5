"""Pictures and processes for tests to work with."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageOps

COMMAND = [sys.executable, "-m", "findsight"]
MODELLED = "subject", "layout", "instance", "patches"  # the descriptors that need a model


def shape(colour="red", form="circle", size=(320, 240)):
    image = Image.new("RGB", size, "white")
    x, y, r = size[0] / 2, size[1] / 2, min(size) / 3
    draw = ImageDraw.Draw(image)
    if form == "circle":
        draw.circle((x, y), r, colour)
    else:
        draw.regular_polygon((x, y, r), {"triangle": 3, "square": 4}[form], fill=colour)
    return image


def outline(form="circle"):
    """The same shape as a line drawing."""
    edges = shape("black", form).convert("L").filter(ImageFilter.FIND_EDGES)
    return ImageOps.invert(
        ImageOps.expand(ImageOps.crop(edges, 1), 1).filter(ImageFilter.MaxFilter())
    )


def blotches(seed):
    """A picture that differs for each seed."""
    pixels = np.random.default_rng(seed).integers(0, 256, (4, 5, 3), np.uint8)
    return Image.fromarray(pixels).resize((80, 64), Image.Resampling.BICUBIC)


def save(path, image, *, date=None, **options):
    """`image` may be a seed. `date` is as Exif writes it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    exif = Image.Exif()
    if date:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = date
        options["exif"] = exif
    (blotches(image) if isinstance(image, int) else image).save(path, **options)
    return path


def write_xmp(path, title):
    path.write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:title><rdf:Alt><rdf:li>{title}</rdf:li></rdf:Alt></dc:title>"
        "</rdf:Description></rdf:RDF></x:xmpmeta>",
        encoding="utf-8",
    )


def with_only(library, *descriptors):
    """The library, with all other descriptors switched off."""
    switched_on = {each.name for each in library.descriptors.list() if each.enabled}
    library.descriptors.disable(*switched_on - set(descriptors), wait=False)
    library.descriptors.enable(*descriptors, wait=False)
    return library


def names(hits):
    return [hit.path.name for hit in hits]


def listed(library, where=None):
    return sorted(names(library.search(where=where, k=10_000)))


def ids_by_name(library):
    return {hit.path.name: hit.id for hit in library.search(k=10_000)}


def findsight(*arguments, env=None, check=True):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=os.environ | (env or {}),
        timeout=600,
    )
    assert not check or done.returncode == 0, done.stderr
    return done


def findsight_json(*arguments, **options):
    return json.loads(findsight(*arguments, "--json", **options).stdout)


def eventually(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def bytes_below(folder):
    return b"".join(path.read_bytes() for path in Path(folder).rglob("*") if path.is_file())
