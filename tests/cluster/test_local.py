from contextlib import suppress

import psutil
import pytest

from findsight import InputError
from findsight.cluster import connection, crew, steps
from findsight.ingest.entries import Entry, State
from findsight.ingest.listing import identity_at
from findsight.ingest.reading import Opened
from tests.support import eventually, save, shape


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_local_workers_describe_with_the_models_on_loopback_and_then_end(library, photos):
    save(photos / "a.png", shape("red", "circle"))
    save(photos / "b.png", shape("blue", "square"))
    earlier, started, hosts = set(psutil.Process().children(recursive=True)), set(), set()

    def look(_):
        if not started:
            started.update(set(psutil.Process().children(recursive=True)) - earlier)
            for process in started:
                with suppress(psutil.NoSuchProcess):  # a decoder may come and go
                    hosts.update(socket.laddr.ip for socket in process.net_connections())

    report = library.add(photos, cluster="local", progress=look)
    assert (report.added, report.notice, library.status().undescribed) == (2, None, 0)
    assert library.search("a blue square")[0].path.name == "b.png"
    assert len(started) >= 3
    assert hosts == {"127.0.0.1"}
    eventually(lambda: not any(map(is_alive, started)), seconds=20)


@pytest.mark.parametrize("address", ["", "head", "inproc://a:1", "http://a:1", "tls://:1", True])
def test_what_is_no_address_is_refused_before_dask_can_guess(library, address):
    with pytest.raises(InputError, match="a cluster is `local`, or"):
        library.add(cluster=address)


def test_the_missing_extra_is_named(library, monkeypatch):
    monkeypatch.setattr(connection, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"install '.\[cluster\]"):
        library.add(cluster="local")


def test_a_file_keeps_the_inode_number_that_the_writer_sees(photos):
    entry = Entry(1, 1, save(photos / "a.jpg", 0), [])
    identity = identity_at(entry.path)
    inode, size, time = map(int, identity.split(":"))

    def seen_as(theirs):
        opened = Opened(entry, b"", theirs, {}, None)
        return crew._as_seen_here(steps.File(entry, identity, {}), opened)

    assert seen_as(f"{inode + 1}:{size}:{time - 999}").identity == identity
    assert seen_as(f"{inode + 1}:{size + 1}:{time}").state == State.BLOCKED
