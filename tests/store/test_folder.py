from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest

from findsight import Library, StorageError


@pytest.mark.parametrize("file_system", ["nfs4", "cifs", "smbfs", "fuse.sshfs"])
def test_a_library_on_a_network_share_is_refused(tmp_path, monkeypatch, file_system):
    share = SimpleNamespace(mountpoint=str(tmp_path.resolve()), fstype=file_system, opts="rw")
    local = psutil.disk_partitions(all=True)
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [*local, share])
    with pytest.raises(StorageError, match=r"network share.*local disk, such as"):
        Library(tmp_path / "library")
    assert not (tmp_path / "library").exists()


def test_a_file_cannot_be_a_library(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match="cannot create a library"):
        Library(tmp_path / "file")


def test_many_can_create_one_library_at_once(tmp_path):
    def count(_):
        with Library(tmp_path / "new") as library:
            return len(library.search())

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(count, range(8))) == [0] * 8
