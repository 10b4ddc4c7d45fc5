"""Whatever is written is read again as it was, as far as the format can hold it."""

from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from findsight.interchange.records import Record, every
from findsight.interchange.standards import (
    didl,
    dublin_core,
    dublin_core_writing,
    ead,
    ead_writing,
    json_lines,
    mpeg7,
    mpeg7_writing,
)
from findsight.interchange.standards.trees import Tree
from findsight.media.geotags.xmp import EMPTY
from findsight.media.metadata.xmp import xmp_fields
from findsight.media.metadata.xmp_writing import with_fields

WORDS = ["Łódź", "東京", "0042", "<b>&amp;", "]]>", '"it\'s"', "=1+1", "a  b", "<?parts ?>", "😀"]
NAMES = ["title", "identifier", "caption", "tag", "person", "creator", "place", "city", "rights"]
NAMES += ["note", "type", "container", "language", "internal_note", "mine", "höhe (m) & <mehr>"]
DATES = ["1891", "2019-05-21T10:45:52", "circa 1900", "1890s", "1900/1906", "May 1942", "undated"]
LEVELS = ["fonds", "item", "programme", "news item"]
FILES = ["/scans/a b#1.jpg", "50%.tif", "C:/Fotos/é.png", "https://example.org/a%20b.jpg?x=1&y"]


def some(values):
    return st.lists(values, min_size=1, max_size=2, unique=True)


words = st.sampled_from(WORDS)
gaps = st.sampled_from([" ", "\t", "\n", "\n\n", "\n\n\n", " \n   ", "\t\n\n\t"])
texts = words | st.tuples(words, gaps, words).map("".join)
fields = st.builds(
    dict.__or__,
    st.dictionaries(st.sampled_from(NAMES), some(texts), max_size=5),
    st.fixed_dictionaries(
        {},
        optional={
            "date": some(st.sampled_from(DATES)),
            "level": st.sampled_from([[level] for level in LEVELS]),
            "rating": st.sampled_from([[1], [5]]),
            "altitude": st.sampled_from([[-3.25], [1e-05]]),
        },
    ),
)
pictures = st.builds(Record, fields, files=some(st.sampled_from([*FILES, "/a.pdf#page=2"])))
spans = st.builds(
    lambda said, start: Record(said, files=["/a.mp4"], start=start, end=round(start + 2.5, 3)),
    fields,
    st.sampled_from([0, 0.089, 3725.5, 90_000]),
)
files = pictures | st.builds(
    Record, fields, files=st.just(["/a.mp4"]), parts=st.lists(spans, max_size=2)
)


def holding(units):
    parts = st.builds(list.__add__, st.lists(files, max_size=2), st.lists(units, max_size=2))
    return st.builds(Record, fields, parts=parts)


forests = st.lists(files | holding(holding(st.builds(Record, fields))), min_size=1, max_size=2)
seeded = settings(
    max_examples=40, derandomize=True, deadline=None, database=None, phases=[Phase.generate]
)


def untimed(records):
    """The spans that say something stand beside their recording."""
    held = []
    for record in records:
        held.append(replace(record, parts=[] if record.files else untimed(record.parts)))
        held += [span for span in record.parts if record.files and span.fields]
    return held


def flat(records, above=None):
    held = []
    for record in untimed(records):
        said = (above or {}) | record.fields
        passed_on = {name: said[name] for name in said.keys() - {"identifier", "level"}}
        held += [replace(record, fields=said, parts=[]), *flat(record.parts, passed_on)]
    return held


FORMATS = {
    "jsonl": (json_lines.write, json_lines.read, list),
    "dc": (dublin_core_writing.write, dublin_core.read, flat),
    "ead": (ead_writing.write, ead.read, untimed),
    "mpeg7": (mpeg7_writing.write, mpeg7.read, list),
    "didl": (didl.write, didl.read, untimed),
}


def through(format, records, folder):
    write, read, _ = FORMATS[format]
    (path := folder / format).write_bytes(b"".join(write(Tree.of(records))))
    again = list(read(path))
    for record in every(again):
        record.origin, record.key = "", None
    return again


@seeded
@given(forests)
def test_every_format_gives_back_what_it_can_hold(tmp_path_factory, records):
    for format, (_, _, held) in FORMATS.items():
        assert through(format, records, tmp_path_factory.getbasetemp()) == held(records), format


@seeded
@given(fields, fields)
def test_xmp_gives_back_every_field_and_keeps_the_others(earlier, later):
    earlier |= {"latitude": [46.5], "longitude": [-112.25]}
    packet = with_fields(with_fields(EMPTY, earlier), later)
    assert xmp_fields(packet) == earlier | later
    assert with_fields(packet, later) == packet


@pytest.mark.parametrize("format", ["dc", "ead", "mpeg7", "didl"])
def test_characters_that_xml_forbids_do_not_spoil_the_file(format, tmp_path):
    record = Record({"title": ["a\x0bb\ud800"], "o\x00wn": ["x"]}, files=["/caf\udce9.jpg"])
    [again] = through(format, [record], tmp_path)
    assert again.fields == {"title": ["a b\ufffd"], "o wn": ["x"]}
    assert again.files == record.files


@pytest.mark.parametrize(
    ("format", "element"),
    [
        ("dc", "<dc:creator>"),
        ("ead", "<origination>"),
        ("mpeg7", "<GivenName>"),
        ("didl", "<dc:creator>"),
    ],
)
def test_a_spreadsheets_photographer_is_the_standards_creator(format, element, tmp_path):
    said = {"photographer": ["Watkins"], "description": ["Ore"], "subject": ["Butte", "Mines"]}
    record = Record(said, files=["/a.jpg"])
    assert through(format, [record], tmp_path) == [record]
    assert f"{element}Watkins<" in (tmp_path / format).read_text(encoding="utf-8")


def test_a_line_of_json_without_its_whole_keeps_what_it_inherited(tmp_path):
    fonds = Record({"creator": ["Watkins"], "level": ["fonds"]}, parts=[Record(files=["a.jpg"])])
    (path := tmp_path / "a.jsonl").write_bytes(list(json_lines.write(Tree.of([fonds])))[1])
    assert [record.fields for record in json_lines.read(path)] == [{"creator": ["Watkins"]}]
