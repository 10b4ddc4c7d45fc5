import argon2
import pytest

from findsight.tasks.accounts import passwords
from tests.support import ids_by_name, save
from tests.tasks.accounts.planting import plant


@pytest.fixture(autouse=True, scope="package")
def _cheap_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passwords, "_HASHER", argon2.PasswordHasher(1, 8, 1))
        yield


@pytest.fixture(scope="package")
def archive(tmp_path_factory, _cheap_hashes):
    with plant(tmp_path_factory.mktemp("archive").resolve()) as planted:
        yield planted


@pytest.fixture
def boxes(library, photos, without_models):
    """Ids by name. Ada is the archivist, and Ben and Cy are editors. Only Cy sees `closed`."""
    for seed, name in enumerate(["open/a.jpg", "closed/b.jpg", "closed/inner/c.jpg"]):
        save(photos / name, seed)
    library.add(photos)
    for name, role in [("Ada", "archivist"), ("Ben", "editor"), ("Cy", "editor")]:
        library.accounts.add(name, None, role=role)
    library.access.restrict(photos / "closed", to="Cy")
    return ids_by_name(library)
