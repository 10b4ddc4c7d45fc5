"""These share one cluster, which the last test takes down."""

import os
import pkgutil
from contextlib import closing

import dask
import numpy as np
import pytest

from benchmarks.synthetic import write_library
from findsight import ClusterError, Example, Library, Text
from findsight.cluster import connection, crew, shard, shards, spreading, steps
from findsight.descriptors.registry import descriptor_named
from findsight.encoders.siglip import MODEL_ID
from findsight.ingest.job import Job
from findsight.store import columns
from findsight.store.folder import Store
from tests.support import MODELLED, eventually, listed, save

ITEMS = 33_000  # a smaller library is not scanned at all
SEGMENT = 9_000


def deadly(name, is_fatal):
    """The function of this name, but a worker dies in it if `is_fatal` says so of its input."""
    here = os.getpid()

    def stand_in(*arguments):
        if os.getpid() != here and is_fatal(arguments[-1]):
            os._exit(1)
        return pkgutil.resolve_name(name)(*arguments)

    return stand_in


def once(fuse):
    fuse.touch()

    def is_first(_):
        try:
            os.remove(fuse)
        except OSError:
            return False
        return True

    return is_first


def contents(library):
    items = sorted(library.search(k=1000), key=lambda item: item.id)
    rows = [library.vectors(name) for name in ("colour_grid", "palette", "fingerprint")]
    return (
        [(item.id, item.path, item.fields, library.preview(item.id)) for item in items],
        [(ids.tolist(), vectors.tobytes()) for ids, vectors in rows],
    )


@pytest.mark.usefixtures("without_models")
def test_adding_gives_what_one_machine_does_though_a_worker_is_killed(
    cluster, library, photos, tmp_path, monkeypatch
):
    for seed in range(40):
        save(photos / f"{seed}.jpg", seed, date="2020:01:01 00:00:00")
    (photos / "broken.jpg").write_bytes(b"no picture")
    with Library(tmp_path / "alone") as alone:
        alone.descriptors.disable(*MODELLED, wait=False)
        expected = alone.add(photos), contents(alone)

    before, fuse = cluster.worker_addresses(), tmp_path / "fuse"
    monkeypatch.setattr(steps, "describe", deadly("findsight.cluster.steps:describe", once(fuse)))
    assert (library.add(photos, cluster=cluster.address), contents(library)) == expected
    assert not fuse.exists()
    assert len(before & cluster.worker_addresses()) == 1

    (photos / "7.jpg").rename(photos / "seven.jpg")
    report = library.add(cluster=cluster.address)
    assert (report.added, report.moved, report.gone) == (0, 1, 0)


@pytest.mark.usefixtures("without_models")
def test_a_file_that_keeps_killing_workers_costs_only_itself(cluster, library, photos, monkeypatch):
    for seed, name in enumerate("abc"):
        save(photos / f"{name}.jpg", seed)

    def is_fatal(files):
        return any(file.entry.path.name == "b.jpg" for file in files)

    with monkeypatch.context() as patch:
        patch.setattr(steps, "open_files", deadly("findsight.cluster.steps:open_files", is_fatal))
        [(path, reason)] = library.add(photos, cluster=cluster.address).skipped
    assert path.name == "b.jpg"
    assert reason == "it crashed the cluster's workers again and again"
    assert listed(library) == ["a.jpg", "c.jpg"]
    assert library.status().undescribed == 0
    assert library.add().added == 1


@pytest.mark.usefixtures("without_models")
def test_a_picture_that_no_worker_describes_is_named(cluster, library, photos, monkeypatch):
    save(photos / "a.jpg", 0)
    with monkeypatch.context() as patch:
        patch.setattr(steps, "describe", lambda *_: [None])  # as for a piece that is given up
        notice = library.add(photos, cluster=cluster.address).notice
    assert notice.startswith(f"Not described: {photos / 'a.jpg'}, which crashed")
    assert (listed(library), library.status().undescribed) == (["a.jpg"], 1)
    assert library.add(cluster=cluster.address).notice is None
    assert library.status().undescribed == 0


def test_work_is_taken_no_faster_than_its_results(cluster, library):
    pieces = iter(range(10_000))
    with connection.connected(cluster.address) as connected:
        spreader = spreading.Spreader(connected)
        with closing(spreader.map(Job(library._store, None), list, pieces, 3)) as results:
            assert [next(results) for _ in range(5)] == [(n, n) for n in range(5)]
    assert next(pieces) < 40


def test_unfit_workers_are_named(cluster, library, photos, monkeypatch):
    save(photos / "a.jpg", 0)
    # Workers have another working folder, so this path leads nowhere for them.
    monkeypatch.chdir(photos.parent)
    with pytest.raises(ClusterError, match=r"the worker tls://127\S+ cannot see photos; mount"):
        crew.hired(cluster.address, None, ["photos"]).__enter__()

    monkeypatch.setattr("findsight.cluster.calls.BUILD", "Findsight 99 with another model")
    with pytest.raises(ClusterError, match=r"the worker \S+ runs Findsight .* is Findsight 99"):
        library.add(photos, cluster=cluster.address)


def test_a_client_without_a_certificate_is_told_so(cluster, library):
    absent = {"distributed.comm.tls.ca-file": None, "distributed.comm.require-encryption": None}
    absent["distributed.comm.tls.client"] = {"cert": None, "key": None}
    with dask.config.set(absent), pytest.raises(ClusterError, match="names no certificates"):
        library.add(cluster=cluster.address)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Its subjects lie in groups of 100, so that bounds rule out most rows but not all."""
    folder, random = tmp_path_factory.mktemp("large"), np.random.default_rng(0)
    subjects = random.standard_normal((ITEMS // 100, 768), np.float32).repeat(100, axis=0)
    subjects += random.random(subjects.shape, np.float32) - 0.5
    subjects /= np.linalg.norm(subjects, axis=1, keepdims=True)
    moments = descriptor_named("colour_moments")
    rows = {
        "subject": descriptor_named("subject").quantise(random.permutation(subjects)),
        "colour_moments": (50 * random.random((ITEMS, *moments.shape))).astype(moments.dtype),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(columns, "CAPACITY", SEGMENT)
        write_library(folder, rows)
    with Library(folder) as library:
        library.descriptors.enable("colour_moments", wait=False)
        library.edit(77, {"title": "Lighthouse"})
        yield library


def like(item, using="subject"):
    return Example(item, using=using)


SEARCHES = [
    (like(5), {}),
    (like(5), {"k": 600}),  # so many that the first shortlists fall short
    (like(6), {"where": "width:8000..20000", "offset": 10}),
    (like(7), {"min_score": 0.5, "sort": "width", "where": "width:..30000"}),
    (Text("lighthouse"), {}),
    (like(8) | like(9), {"k": 150}),
    (like(8) - like(9), {"where": "width:100.."}),
    (like(8), {"relevant": [9, 10], "irrelevant": [11]}),
    (like(12, "colour_moments"), {"where": "width:..25000"}),
]


def answers(library, searches=SEARCHES):
    found = (library.search(query, **options) for query, options in searches)
    return [(hits.total, [(hit.id, hit.score) for hit in hits]) for hits in found]


def test_a_sharded_scan_finds_the_same_hits_as_the_library_changes(cluster, large):
    layout = descriptor_named("subject").layout(MODEL_ID)
    everything, missing = np.arange(1, ITEMS + 1), np.arange(10_000, 13_000)
    with closing(Store(large.path)) as store, Library(large.path) as alone:
        rows = store.columns.open(layout).rows(missing)
        kept = np.setdiff1d(everything, missing)
        changes = [
            (lambda: None, ITEMS),
            (lambda: store.columns.compact(layout, kept, tolerated=0), len(kept)),
            (lambda: store.columns.append(layout, missing, rows), ITEMS),
        ]
        with large.sharded(cluster.address) as held:
            for change, count in changes:
                change()
                expected = answers(alone)
                assert answers(large) == expected  # while the workers are behind
                held.settle()
                assert set(held.rows()) == cluster.worker_addresses()
                assert sum(held.rows().values()) == ITEMS + count
                held.scans.clear()
                assert answers(large) == expected
                assert set(held.scans) == cluster.worker_addresses()
    assert expected[4][1][0][0] == 77


def test_searches_answer_while_a_worker_and_then_the_whole_cluster_is_killed(
    cluster, large, library, tmp_path, monkeypatch
):
    few = SEARCHES[:3]
    expected, fuse = answers(large, few), tmp_path / "fuse"
    with large.sharded(cluster.address) as held:
        answers(large, few[:1])
        held.settle()
        before = set(held.rows())
        with monkeypatch.context() as patch:
            name = f"{shard.__name__}:answer_all"
            patch.setattr(shards, "answer_all", deadly(name, once(fuse)))
            assert answers(large, few) == expected
        assert not fuse.exists()
        assert held.scans[""]

        eventually(lambda: sum(held.rows().values()) == ITEMS)  # the others have taken over
        assert len(before & set(held.rows())) == 1
        held.scans.clear()
        assert answers(large, few) == expected
        assert not held.scans[""]

        cluster.kill_workers()
        assert answers(large, few) == expected
        eventually(lambda: not cluster.worker_addresses())
        monkeypatch.setattr(connection, "SECONDS_FOR_A_WORKER", 0)
        with pytest.raises(ClusterError, match="has no workers"):
            library.add(cluster=cluster.address)

        cluster.client.close()
        cluster.kill_scheduler()
        assert answers(large, few) == expected
        monkeypatch.setattr(connection, "SECONDS_TO_CONNECT", 0.3)
    with pytest.raises(ClusterError, match=r"cannot reach a scheduler at tls://127.*refused"):
        library.add(cluster=cluster.address)
