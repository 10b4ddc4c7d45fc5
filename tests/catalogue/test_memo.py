"""What a long-running process keeps across commits must equal what a new one would read."""

import random
import threading
from contextlib import closing
from functools import partial

import numpy as np
import pytest

from benchmarks.synthetic import write_library
from findsight import Library
from findsight.catalogue import memo
from findsight.catalogue.field_arrays import intervals_of, numbers_of, values_of
from findsight.catalogue.keywords import match_keywords
from findsight.catalogue.nodes import delete_file
from findsight.catalogue.values import Source, set_fields
from findsight.catalogue.view import Catalogue
from findsight.store.folder import Store

COUNT = 40
CHOICES = {
    "tag": [["Work"], ["work", "WORK"], ["old boats", "sea"], "", None],
    "title": ["Old harbour", "Boats at sea", "sea", "", None],
    "date": ["1890s", "2019-05-21", "2021", None],
    "aperture": [1, 4.5, None],
}
FILTERS = [
    "tag:work",
    "tag:=sea",
    "boat*",
    '"old harbour"',
    "date:1895",
    "aperture:>2",
    "has:title",
]


@pytest.fixture
def folder(tmp_path):
    write_library(tmp_path, {"palette": np.zeros((COUNT, 288), np.uint8)})
    return tmp_path


def answers(library):
    with library._catalogue.view() as view:
        words = [vars(match_keywords(view, text)) for text in ("old sea", "Old harbour")]
    return (
        [[hit.id for hit in library.search(where=where, k=COUNT)] for where in FILTERS],
        [hit.id for hit in library.search(sort="-aperture", k=COUNT)],
        library.search(facets=list(CHOICES)).facets,
        library.browse.dates(),
        [{name: np.asarray(column).tolist() for name, column in found.items()} for found in words],
        library.status().items,
    )


def test_a_library_that_stays_open_answers_like_one_just_opened(folder, monkeypatch):
    monkeypatch.setattr(memo, "_CHEAPER_THAN_ALL", 0)  # so small a library would be read anew
    dice, found = random.Random(0), []
    with Library(folder) as running:
        for turn in range(12):
            with Library(folder) as other:
                for _ in range(4):
                    changes = {name: dice.choice(values) for name, values in CHOICES.items()}
                    other.edit(dice.randint(1, 10), changes)
                if turn == 8:
                    with other._store.catalogue.write() as db:
                        delete_file(db, COUNT)
                now = answers(running)
                assert now == answers(other)
                found.append(now[0])
    assert all(map(any, zip(*found, strict=True)))  # each filter has matched at times


def test_only_the_nodes_that_changed_are_read_again(folder):
    read = []

    def widths(view):
        def select(reading):
            rows = view.db.execute(f"SELECT node, low FROM {reading.fields} WHERE name = 'width'")
            read.append(np.array(rows.fetchall(), np.int64))
            return tuple(read[-1].T)

        return dict(zip(*memo.followed(view.db, view.table, "widths", select), strict=True))

    with closing(Store(folder)) as store:
        catalogue = Catalogue(store.catalogue)
        with catalogue.view() as early:
            before = widths(early)
            with store.catalogue.write() as db:
                db.execute("INSERT INTO nodes (id, kind) VALUES (99, 'picture')")
                set_fields(db, 99, Source.FILE, {"width": [7]})
            with catalogue.view() as late:
                assert widths(late) == before | {99: 7}
            assert widths(early) == before  # which knows no node 99
    assert [len(rows) for rows in read] == [COUNT, 1]


def test_catching_up_takes_no_more_steps_in_a_larger_library(tmp_path):
    def steps(count):
        write_library(folder := tmp_path / str(count), {"palette": np.zeros((count, 288), "u1")})
        taken = []
        with closing(Store(folder)) as store:
            catalogue = Catalogue(store.catalogue)
            for width in (5, 6):
                with store.catalogue.write() as db:
                    set_fields(db, 1, Source.PERSON, {"width": [width]})
                with catalogue.view() as view:
                    taken.clear()
                    view.db.set_progress_handler(lambda: taken.append(1), 1)
                    memo.followed_nodes(view.db, view.table, "wins AND name = ?", ["width"])
                    for read in (numbers_of, intervals_of, values_of):
                        read(view, "width")
                    view.db.set_progress_handler(None, 1)
        return len(taken)

    assert 0 < steps(1000) == steps(100)


def test_what_is_kept_is_bounded(folder, monkeypatch):
    monkeypatch.setattr(memo, "_KEPT_BYTES", 2.5 * memo._ENTRY_BYTES)
    asked = []

    def read(key, _):
        asked.append(key)
        return (np.arange(3),)

    with closing(Store(folder)) as store, Catalogue(store.catalogue).view() as view:
        for key in "abacab":
            memo.followed(view.db, view.table, key, partial(read, key))
    assert asked == list("abcb")


def test_threads_that_ask_together_share_the_work(folder):
    made, together = [], threading.Barrier(8)
    with closing(Store(folder)) as store, Catalogue(store.catalogue).view() as view:

        def make():
            made.append(view.db.execute("SELECT count(*) FROM fields, nodes").fetchone())

        def ask():
            together.wait()
            memo.once(view.table, "key", make)

        threads = [threading.Thread(target=ask) for _ in range(8)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    assert len(made) == 1
