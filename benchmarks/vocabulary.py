"""The time of importing a large thesaurus, and of searching and browsing with it.

`rows` is the number of concepts, each with four labels. Four times as many items have two tags
each. The peer is rdflib loading the same Turtle file into a graph, which stores nothing on disk.
"""

import time
from collections.abc import Callable

import numpy as np
from rdflib import Graph

from benchmarks.setting import Result, Setting
from benchmarks.synthetic import write_library
from findsight import Library
from findsight.catalogue.many_values import set_many_fields
from findsight.catalogue.values import Source
from findsight.core.terms import Concept, Label
from findsight.descriptors.registry import descriptor_named
from findsight.interchange.skos.writing import write_skos

ROWS = 50_000

_BRANCHING = 8
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def run(setting: Setting) -> Result:
    random, items = np.random.default_rng(0), 4 * setting.rows
    concepts = [_concept(number, random) for number in range(setting.rows)]
    thesaurus = setting.scratch / "terms.ttl"
    thesaurus.write_bytes(b"".join(write_skos(concepts, "turtle")))
    folder, small = setting.scratch / "library", descriptor_named("colour_layout")
    write_library(folder, {small.name: np.zeros((items, *small.shape), small.dtype)})
    with Library(folder) as library:
        used = random.choice([concept.name for concept in concepts], setting.rows // 10)
        tags = enumerate(random.choice(used, (items, 2)).tolist(), 1)
        with library._store.catalogue.write() as db:
            set_many_fields(db, Source.FILE, {node: {"tag": own} for node, own in tags})
        terms, top = library.vocabulary, concepts[0].name
        seconds = _seconds(lambda: terms.import_skos(thesaurus))
        again = _seconds(lambda: terms.import_skos(thesaurus))
        export = _seconds(lambda: terms.export_skos(setting.scratch / "out.rdf"))
        steps = {
            "filter by a top term": lambda: library.search(where=f'tag:"{top}"'),
            "filter by a narrow term": lambda: library.search(where=f'tag:"{used[0]}"'),
            "top terms with counts": lambda: terms.narrower(used=True),
            "suggest for one letter": lambda: terms.suggest("b"),
            "suggest for a word": lambda: terms.suggest(top.split()[1]),
        }
        times = {name: min(_seconds(step) for _ in range(3)) for name, step in steps.items()}
    peer = _seconds(lambda: Graph().parse(thesaurus))
    return {
        "ratio": round(peer / seconds, 2),
        "rows": setting.rows,
        "import_seconds": round(seconds, 2),
        "peer_seconds": round(peer, 2),
        "import_again_seconds": round(again, 2),
        "export_seconds": round(export, 2),
        "ms": {name: round(1000 * taken, 1) for name, taken in times.items()},
    }


def _concept(number: int, random: np.random.Generator) -> Concept:
    words = ["".join(word) for word in random.choice(_SYLLABLES, (8, 3))]
    name, german, *others = (" ".join(words[n : n + 2]) for n in range(0, 8, 2))
    labels = {Label(name, "preferred", "en"), Label(german, "preferred", "de"), *map(Label, others)}
    above = number // _BRANCHING - 1
    broader = {f"http://example.org/{above}"} if above >= 0 else set()
    return Concept(f"http://example.org/{number}", name, labels, broader=broader)


def _seconds(step: Callable[[], object]) -> float:
    start = time.perf_counter()
    step()
    return time.perf_counter() - start
