"""Any document gives a result or a refusal in one line, and a refused one changes nothing."""

import json
import math
import os
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from findsight.core.errors import FindsightError
from findsight.media.sidecars import sidecar_subtitles, with_sidecars
from findsight.store.database import scalar
from tests.hardening import documents
from tests.hardening.effort import EFFORT, Faults
from tests.hardening.mutating import mutated, mutated_text
from tests.support import ids_by_name
from tests.tasks.accounts.planting import unit_with

_EXPORTS = ("csv", "xlsx", "json", "jsonl", "xmp", "dc", "ead", "mpeg7", "didl")


@pytest.fixture
def chance():
    return random.Random(EFFORT)


@pytest.fixture
def faults():
    found = Faults()
    yield found
    found.assert_none()


def described(library):
    hits = library.search(where="kind:picture OR kind:unit", k=100_000)
    return {hit.id: hit.fields for hit in hits}


def attempt(library, verb, *arguments, **options):
    """The verb's result, or None after a proper refusal."""
    with closing(sqlite3.connect(library.path / "findsight.sqlite")) as watcher:
        version = scalar(watcher, "PRAGMA data_version")  # which any commit of a change raises
        try:
            return verb(*arguments, **options)
        except FindsightError as error:
            message = str(error)
        assert scalar(watcher, "PRAGMA data_version") == version, f"changed although {message}"
    assert "\n" not in message, f"several lines: {message}"
    assert len(message) < 2000, f"a long message: {message}"
    return None


def catalogues(library):
    """Names and contents: Findsight's own exports, other dialects, and any in FINDSIGHT_SAMPLES."""
    ids = ids_by_name(library)
    fonds = unit_with(library, "Papers")
    unit_with(library, "Plates", ids["a.jpg"], ids["c.jpg"], above=fonds)
    fields = {"title": "Łódź", "tag": ["a", "b"], "date": "1890s", "rating": 3, "own": "one\ntwo"}
    library.edit(ids["a.jpg"], fields)
    for format in _EXPORTS:
        export = library.exporting(format=format)
        yield export.filename, b"".join(export)
    yield "iiif3.json", json.dumps(library.iiif.manifest(fonds, "urn:base")).encode()
    yield from ((name, text.encode()) for name, text in documents.CATALOGUES.items())
    if samples := os.environ.get("FINDSIGHT_SAMPLES"):
        for path in sorted(Path(samples).rglob("*")):
            if path.suffix in (".xml", ".json", ".csv") and path.stat().st_size < 30_000:
                yield path.name, path.read_bytes()


def test_a_mutated_catalogue_is_refused_or_can_be_exported_and_undone(scans, chance, faults):
    originals = list(catalogues(scans))
    before, imported = described(scans), 0
    for name, content in chance.choices(originals, k=100 * EFFORT):
        content = mutated(content, chance)
        with faults.noting(name):
            report = attempt(scans, scans.import_upload, content, name)
            if report and report.change:
                imported += 1
                try:
                    assert b"".join(scans.exporting(format=chance.choice(_EXPORTS)))
                finally:
                    scans.history.undo(report.change)
                assert described(scans) == before, "not undone"
    assert imported > 25 * EFFORT


def test_a_mutated_thesaurus_is_refused_or_comes_back_from_its_export(scans, chance, faults):
    vocabulary = scans.vocabulary
    vocabulary.import_skos(documents.THESAURUS.encode())
    originals = [documents.THESAURUS.encode(), b"".join(vocabulary.skos("xml"))]
    for content in chance.choices(originals, k=30 * EFFORT):
        content = mutated(content, chance)
        with faults.noting(content):
            vocabulary.clear()
            if attempt(scans, vocabulary.import_skos, content):
                status = vocabulary.status()
                exported = b"".join(vocabulary.skos(chance.choice(["xml", "turtle"])))
                vocabulary.clear()
                vocabulary.import_skos(exported)
                assert vocabulary.status() == status


def test_a_mutated_track_is_refused_or_gives_positions_on_earth(scans, chance, faults):
    items = list(ids_by_name(scans).values())
    for _ in range(40 * EFFORT):
        content = mutated(documents.TRACK.encode(), chance)
        with faults.noting(content):
            attempt(scans, scans.places.match_track, [content], items=items, zone="UTC")
            for fields in described(scans).values():
                assert abs(fields.get("guessed_latitude", 0)) <= 90


def test_mutated_topics_and_judgements_are_refused_or_measured(scans, chance, faults):
    for _ in range(60 * EFFORT):
        files = [chance.choice(kind).encode() for kind in (documents.TOPICS, documents.JUDGEMENTS)]
        changed = chance.randrange(2)
        files[changed] = mutated(files[changed], chance)
        with faults.noting(files[changed]):
            attempt(scans, scans.evaluate, *files)


def test_a_mutated_sidecar_is_read_or_noted_as_damage(tmp_path, chance, faults):
    takeout = {"title": "a", "photoTakenTime": {"timestamp": "1"}, "geoData": {"latitude": 1.5}}
    originals = [("a.srt", text) for text in documents.SUBTITLES]
    originals += [("a.xmp", documents.CATALOGUES["a.jpg.xmp"]), ("a.json", json.dumps(takeout))]
    for name, text in chance.choices(originals, k=400 * EFFORT):
        (path := tmp_path / name).write_bytes(content := mutated(text.encode(), chance))
        with faults.noting(content):
            fields = with_sidecars({}, [path])
            json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
            if name == "a.srt" and "damage" not in fields:
                for line in sidecar_subtitles(path):
                    assert 0 <= line.start <= line.end < math.inf
                    assert line.text.encode()


def test_a_mutated_filter_or_line_is_refused_or_splits_the_library_in_two(scans, chance, faults):
    everything = scans.search().total
    scans.albums.create("Best", scans.search(k=1))
    scans.vocabulary.add("Boats")
    terms = [term for text in documents.FILTERS for term in (text, *text.split())]
    for text in chance.choices(terms, k=400 * EFFORT):
        text = mutated_text(text, chance)
        with faults.noting(text):
            if line := attempt(scans, scans.split, text):
                attempt(scans, scans.search, where=line.where)
            hits = attempt(scans, scans.search, where=text)
            is_plain = text.strip() and "kind" not in text and not text.endswith(("\\", "-"))
            if hits is not None and is_plain:
                assert hits.total + scans.search(where=f"NOT ({text})").total == everything
