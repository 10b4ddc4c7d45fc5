"""Input past each stated limit, and small input that could take a long time or much memory.

Run as a program, it tries all of them on a library under caps, and prints how each ended.
"""

import json
import signal
import sys
import time
import zipfile
from contextlib import suppress
from functools import reduce
from io import BytesIO
from pathlib import Path

import psutil
from openpyxl import Workbook

from findsight import Colour, Example, Library, Sketch, Text
from findsight.core.errors import FindsightError, InputError
from findsight.media.sidecars import with_sidecars
from tests.fronts import client_of
from tests.media.samples import png_claiming

MOST_SECONDS = 4  # of processor time, for one case
MOST_BYTES = 10**9  # of address space, above what the process has before the first case

N = 100_000
ANY = "any result or refusal"


def cases(library, http, folder):
    """Each has a name, words that its refusal must have, and a call."""
    item = library.search(k=1)[0].id
    search, edit, stroke = library.search, library.edit, [(0, 0), (1, 1)]
    names = [f"n{number}" for number in range(N)]

    def imported(content):
        return library.import_upload(content.encode() if type(content) is str else content, "x")

    def huge(name, start, size=2 * MOST_BYTES):
        """A sparse file where there are such, or else one that is just past every limit."""
        with (folder / name).open("wb") as file:
            file.write(start)
            file.truncate(size if sys.platform != "win32" else min(size, 201_000_000))
        return folder / name

    def posted(path, body):
        reply = http.post(path, content=body, headers={"Content-Type": "application/json"})
        if reply.is_client_error:
            raise InputError(reply.json()["error"])

    def sidecar(name, text):
        (folder / name).write_text(text)
        return with_sidecars({}, [folder / name])

    def topics(text):
        return library.evaluate(text.encode(), b"1 0 a.jpg 1")

    def sketch(strokes=(stroke,), canvas=(9, 9), **options):
        return search(Sketch(strokes, canvas=canvas, using="edge_histogram", **options))

    def dc(text, prolog=""):
        return f'{prolog}<r xmlns:d="http://purl.org/dc/terms/"><d:title>{text}</d:title></r>'

    def chain(count):
        line = '{{"line": {}, "parent": {}, "fields": {{"title": "x"}}}}\n'
        return "".join(line.format(number + 1, number) for number in range(count))

    def iiif(**more):
        return json.dumps({"@context": "x", "type": "Collection", **more})

    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    laughs = f'<!DOCTYPE r [<!ENTITY e0 "ha">{laughs}]>'
    nested = reduce(lambda inner, _: {"type": "Collection", "items": [inner]}, range(30), {})
    far_cell = '<row><c r="XFD1"><v>1</v></c></row>'
    # fmt: off
    return [
        ("words", "10,000", lambda: search("a" * 10**7)),
        ("parts", "256", lambda: reduce(Text.__or__, map(Text, names))),
        ("depth", "16", lambda: reduce(lambda q, n: q & Text(n) | Text(n), names, Text("a"))),
        ("within", "86,400", lambda: Text("a").then("b", within=10**6)),
        ("areas", "64", lambda: sketch(unknown=[(0, 0, 1, 1)] * N)),
        ("strokes", "10,000", lambda: sketch([stroke] * N)),
        ("points", "100,000", lambda: sketch([stroke * N])),
        ("canvas", "1,000,000", lambda: sketch(canvas=(10**9, 1))),
        ("colours", "16", lambda: search(Colour({f"#{n:06}": 1 for n in range(N)}))),
        ("boxes", "8", lambda: Example(item, box=[(0, 0, 9, 9)] * N)),
        ("pixels", "2,000 megapixels", lambda: library.lines(png_claiming(N, N))),
        ("k", "100,000", lambda: search(k=10**12)),
        ("marks", "2,000", lambda: search(relevant=range(N))),
        ("facets", "32", lambda: search(facets=names)),
        ("filter", "20,000", lambda: search(where="a " * 10**7)),
        ("filter's depth", "32", lambda: search(where="-" * 19_999 + "a")),
        ("path", "200", lambda: search(where="along:" + "1,1;" * 4000)),
        ("line", "20,000", lambda: library.split("a " * 10**7)),
        ("fields", "200", lambda: edit(item, dict.fromkeys(names, "a"))),
        ("values", "1,000", lambda: edit(item, {"tag": names})),
        ("characters", "100,000", lambda: edit(item, {"title": "é" * 10**7})),
        ("branches", "100,000", lambda: library.browse.tree(k=10**12)),
        ("periods", "1,000", lambda: library.browse.dates(periods=10**12)),
        ("reach", "500", lambda: library.browse.around(item, reach=10**12)),
        ("neighbours", "200", lambda: library.explore.neighbours(item, k=10**12)),
        ("judged", "20,000", lambda: library.explore.neighbours(item, judged=range(N))),
        ("links", "200", lambda: library.explore.links(range(N))),
        ("layout", "500", lambda: library.explore.layout(range(N))),
        ("name", "200", lambda: library.albums.create("a" * 10**7)),
        ("levels", "50", lambda: library.schemes.define("a", dict.fromkeys(names, ()))),
        ("comment", "10,000", lambda: library.comments.add(item, "a" * 10**7)),
        ("quote", "1,000", lambda: library.comments.add(item, "a", quote="a" * N)),
        ("label", "500", lambda: library.vocabulary.add("a" * 10**7)),
        ("note", "10,000", lambda: library.vocabulary.add("a", note="a" * 10**7)),
        ("synonyms", "1,000", lambda: library.vocabulary.add("a", synonyms=names)),
        ("terms", "1,000", lambda: library.vocabulary.narrower(k=10**12)),
        ("changes", "1,000", lambda: library.history.list(k=10**12)),
        ("voters", "500", lambda: library.classify(item, field="tag", k=10**12)),
        ("choices", "1,000", lambda: library.classify(item, words=names)),
        ("runs", "12", lambda: library.evaluate({"1": Colour("red")}, {"1": [item]},
                                                compare={name: {} for name in names})),
        ("password", "1,000", lambda: library.accounts.add("a", "a" * 10**7, role="archivist")),
        ("watermark", "80", lambda: library.access.watermark("a" * 10**7)),
        ("tile", "16,777,216", lambda: library.iiif.image(item, "full/^99999,/0/default.jpg")),
        ("track", "30 MB", lambda: library.places.match_track(huge("a.gpx", b"<gpx>"), [item])),
        ("thesaurus", "200 MB", lambda: library.vocabulary.import_skos(huge("a.ttl", b"@"))),
        ("table", "200 MB", lambda: library.import_metadata(huge("a.csv", b"file,title\n" * 99))),
        ("manifest", "50 MB", lambda: library.import_metadata(huge("a.json", iiif().encode()))),
        ("sidecar", "16 MB", lambda: library.import_metadata(huge("a.xmp", b"<xmpmeta>"))),
        ("JSON", "200 MB", lambda: library.import_metadata(huge("b.json", b'[{\n"a":\n1'))),
        ("JSON line", "200 MB", lambda: library.import_metadata(huge("a.jsonl", b'{"a":1}\n'))),
        ("columns", "2000", lambda: imported(",".join(names) + "\n" + "a,b\n" * N)),
        ("cells", "100,000,000", lambda: imported(",".join(names[:2000]) + "\na,b" * 51_000)),
        ("cell", "100,000", lambda: imported(f"file,title\na.jpg,{'a' * 10**6}")),
        ("parents in a table", "64", lambda: imported(
            "id,parent,title\n" + "".join(f"{n + 1},{n},x\n" for n in range(5000)))),
        ("parents in JSON", "64", lambda: imported(chain(5000))),
        ("collections", "20", lambda: imported(iiif(items=[nested]))),
        ("elements", "256", lambda: imported(dc("<a>" * N))),
        ("XML text", "limit", lambda: imported(dc("a" * 11_000_000))),
        ("entities", "expand", lambda: imported(dc("&e10;", laughs))),
        ("entities in SKOS", "nested", lambda: library.vocabulary.import_skos(
            dc("&e10;", laughs).encode())),
        ("packed sidecars", "200 times", lambda: imported(zipped({"a.xmp": " " * 20_000_000}))),
        ("packed workbook", "unpacks", lambda: imported(workbook(" " * 21_000_000))),
        ("workbook's rows", "rows", lambda: imported(workbook('<row r="2000000000"/>'))),
        ("workbook's cells", "cells", lambda: imported(workbook(far_cell * 5000))),
        ("request", "4 MB", lambda: posted("/api/search", " " * 5_000_000)),
        ("selection", "100000", lambda: posted("/api/albums", json.dumps(
            {"name": "a", "ids": [item] * 2 * N}))),
        ("wrong ids", ANY, lambda: posted("/api/search", json.dumps({"relevant": [""] * 9 * N}))),
        ("wrong points", ANY, lambda: posted("/api/search", json.dumps(
            {"query": {"type": "sketch", "strokes": [[[]] * 9 * N]}}))),
        ("wrong scores", ANY, lambda: posted("/api/search", json.dumps(
            {"targets": {f"{n:x}": "" for n in range(3 * N)}}))),
        ("wrong keys", "200", lambda: posted("/api/session", json.dumps(dict.fromkeys(names)))),
        ("nested request", ANY, lambda: posted("/api/search", '{"query":' + (
            '{"type":"sum","parts":[' * 200 + '{"type":"text","text":"a"}' + "]}" * 200) + "}")),
        ("empty columns", ANY, lambda: imported("file,title" + "," * N + "\n" + "a,b\n" * 5000)),
        ("dashes for a date", ANY, lambda: imported(f"file,date\na.jpg,{'-' * 99_000}x")),
        ("spaces for a date", ANY, lambda: imported(f"file,date\na.jpg,({' ' * 99_000}x")),
        ("long heading", ANY, lambda: imported(f"file,{'a(' * 40_000}\na.jpg,x")),
        ("long file name", ANY, lambda: imported(f"file,title\n{'a/.#' * 20_000}.jpg,x")),
        ("number format", "2,000", lambda: imported(workbook(None, "0" * N + "x" + "[" * N))),
        ("nested JSON", ANY, lambda: imported('[{"a":' * N)),
        ("nested label", ANY, lambda: imported(iiif(label=0).replace("0", "[" * 900 + "]" * 900))),
        ("open tags in a label", ANY, lambda: imported(iiif(label="<a " * 30_000))),
        ("entity in a label", ANY, lambda: imported(iiif(label=f"<b>&#{'9' * 5000};"))),
        ("time span", ANY, lambda: imported(f'{{"fields": {{}}, "start": 1{"0" * 400}}}\n')),
        ("digits in a filter", ANY, lambda: search(where=f"size:{'1' * 19_000}x " )),
        ("brackets", ANY, lambda: search(where="(" * 9999 + "a" + ")" * 9999)),
        ("conditions", ANY, lambda: search(where="a " * 1000)),
        ("open quotes in a line", ANY, lambda: library.split('\\"' * 9999)),
        ("spaces in a line", ANY, lambda: library.split("a:" + " " * 19_000 + ")")),
        ("unknown fields in a line", ANY, lambda: library.split("tiel:a " * 2800)),
        ("open topics", ANY, lambda: topics("<top " * 20_000)),
        ("long tag in a topic", ANY, lambda: topics("<top><" + "a" * N)),
        ("open tags in a topic", ANY, lambda: topics("<top>" + "<a" * N)),
        ("long attribute of a topic", ANY, lambda: topics(f"<top {'a' * N}>")),
        ("entity in a topic", ANY, lambda: topics(f"<top><num>&#{'9' * 5000};")),
        ("open tags in subtitles", ANY, lambda: sidecar("a.srt", "0:1 --> 0:2\n" + "<a{\\" * N)),
        ("blank subtitles", ANY, lambda: sidecar("a.srt", "0:1 --> 0:2\na" + "\n " * N)),
        ("nested sidecar", ANY, lambda: sidecar("b.xmp", "<a>" * N + "</a>" * N)),
    ]
    # fmt: on


def zipped(members):
    with zipfile.ZipFile(file := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def workbook(rows, number_format="0"):
    """With `rows` of XML below its own two."""
    book = Workbook()
    for row in (["file", "title"], ["a.jpg", 1]):
        book.active.append(row)
    book.active["B2"].number_format = number_format
    book.save(file := BytesIO())
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace("</sheetData>", f"{rows or ''}</sheetData>")
    return zipped(members)


class TooSlow(BaseException):
    """No `except Exception` in a reader may take it for damage."""


def _stop(*_):
    raise TooSlow


def _cap():
    with suppress(ImportError, ValueError):  # Windows has no such caps, and macOS none on memory
        import resource

        signal.signal(signal.SIGPROF, _stop)
        resource.setrlimit(resource.RLIMIT_CPU, (200, 200))
        most = psutil.Process().memory_info().vms + MOST_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def _outcome(call):
    set_timer = getattr(signal, "setitimer", lambda *_: None)
    try:
        set_timer(getattr(signal, "ITIMER_PROF", 0), MOST_SECONDS)
        call()
    except FindsightError as error:
        return "refused", str(error)
    except (Exception, TooSlow) as error:
        return "failed", repr(error)[:200]
    finally:
        set_timer(getattr(signal, "ITIMER_PROF", 0), 0)
    return "accepted", ""


if __name__ == "__main__":
    with Library(sys.argv[1]) as opened, client_of(opened) as http:
        opened.descriptors.enable("edge_histogram")  # for sketches, without a model
        opened.search(Colour("red"))  # which loads the larger libraries
        http.get("/api/vocabulary/skos")
        _cap()
        for name, expected, call in cases(opened, http, Path(sys.argv[2])):
            start = time.process_time()
            outcome = _outcome(call)
            print(json.dumps([name, expected, *outcome, time.process_time() - start]), flush=True)
