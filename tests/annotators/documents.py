"""Pages, signs and subtitled videos for the annotators to read."""

import av
from PIL import Image, ImageDraw, ImageFont


def found(library, where):
    """The name and the page or shot of each match."""
    hits = library.search(where=where, k=100)
    return sorted((hit.path.name, hit.page or hit.fields.get("shot")) for hit in hits)


def write_pdf(path, pages, turn=0):
    """Each page is a list of lines, set in 10 points from (72, 720) down on 612 × 792."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        stream = "BT /F 10 Tf 12 TL 72 720 Td " + " ".join(f"({x}) Tj T*" for x in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Rotate {turn}"
            f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252"))
    return path


def sign(text, at=(40, 60), size=(320, 160)):
    image = Image.new("RGB", size, "#e8e2d0")
    ImageDraw.Draw(image).text(at, text, "#202020", ImageFont.load_default(28))
    return image


def write_srt(path, *cues):
    """Each cue is a start and an end, in seconds under a minute, and a text."""
    blocks = (
        f"{n}\n00:00:{start:06.3f} --> 00:00:{end:06.3f}".replace(".", ",") + f"\n{text}\n\n"
        for n, (start, end, text) in enumerate(cues, 1)
    )
    path.write_text("".join(blocks), encoding="utf-8")
    return path


def merge(path, *sources):
    """A file with the first stream of each source."""
    inputs = [av.open(source) for source in sources]
    with av.open(path, "w") as output:
        streams = [output.add_stream_from_template(source.streams[0]) for source in inputs]
        for source, stream in zip(inputs, streams, strict=True):
            for packet in source.demux(source.streams[0]):
                if packet.size:
                    packet.stream = stream
                    output.mux(packet)
            source.close()
    return path
