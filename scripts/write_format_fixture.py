"""Write the small library that every later release must open whole.

Usage: python -m scripts.write_format_fixture

Run it once for each version of the format, just before its release. What it wrote for a released
version is never written again. tests/faults/test_format.py says what the library must hold.
"""

import shutil
import tempfile
import zipfile
from pathlib import Path

from findsight import Example, Library
from findsight.store.migrations import FORMAT_VERSION
from tests.annotators.documents import write_pdf, write_srt
from tests.reels import write_reel
from tests.support import save, shape, write_xmp

TARGET = Path(__file__).parents[1] / f"tests/faults/formats/{FORMAT_VERSION}.zip"


def write_files(folder: Path) -> None:
    save(folder / "Łódź/circle.jpg", shape("red", "circle"), date="2019:05:21 10:45:52")
    save(folder / "Łódź/square.png", shape("blue", "square"))
    write_xmp(folder / "Łódź/square.xmp", "From a sidecar")
    shutil.copy(folder / "Łódź/circle.jpg", folder / "copy.jpg")
    write_pdf(folder / "letter.pdf", [["Dear harbour master"], ["Yours faithfully"]])
    write_reel(folder / "film.mp4", [shape("green", "triangle"), 2], sound=True)
    write_srt(folder / "film.srt", (1.2, 1.8, "All aboard"))
    (folder / "broken.jpg").write_bytes(b"\xff\xd8\xff and no more")


def enter_work(library: Library, folder: Path) -> None:
    circle, square, copy = (
        library.search(where=f"name:{name}")[0] for name in ("circle", "square", "copy")
    )
    (table := folder.with_name("catalogue.csv")).write_text(
        "file,title,mine\ncircle.jpg,Imported title,Anaconda\nlost.jpg,Awaited,Alice\n"
    )
    library.import_metadata(table)
    library.vocabulary.add("Vessels")
    library.vocabulary.add("Boats", broader="Vessels", synonyms="Ships", note="Small ones")
    library.edit(circle.id, {"title": "Old harbour", "tag": "Boats", "rating": 5})
    library.edit(square.id, {"caption": "A mistake"})
    library.history.undo()
    library.albums.create("Best", [square, circle])
    fonds = library.units.create("Port authority", "fonds", fields={"creator": "The port"})
    library.units.file([square], library.units.create("Cranes", "series", parent=fonds))
    library.comments.add(circle, "The old crane", box=(10, 20, 30, 40))
    library.searches.save("Rated", where="rating:5")
    library.searches.save("Round", Example(shape("red", "circle")))
    library.accounts.add("ada", "a long enough password", role="archivist")
    library.accounts.add("eddy", None, role="editor")
    library.access.publish("Best")
    library.access.restrict(library.albums.create("Closed", [copy]))


with tempfile.TemporaryDirectory(prefix="findsight-") as scratch:
    pictures = Path(scratch, "pictures")
    write_files(pictures)
    with Library(Path(scratch, "library")) as written:
        assert written.add(pictures).notice is None
        enter_work(written, pictures)
        written.snapshots.clear()
        written.snapshots.take("daily")
    TARGET.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(TARGET, "w", zipfile.ZIP_LZMA) as archive:
        for path in sorted(written.path.rglob("*")):
            if path.is_file() and path.suffix != ".lock":
                archive.write(path, path.relative_to(written.path))
print(f"{TARGET}: {TARGET.stat().st_size:,} bytes")
