import findsight


def test_every_public_name_is_exported_once():
    public = {name for name in dir(findsight) if name[0].isupper() and not name.isupper()}
    assert sorted(public) == findsight.__all__
    assert all(getattr(findsight, name).__name__ == name for name in public)
