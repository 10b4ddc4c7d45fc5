import pytest

from findsight import InputError


@pytest.mark.parametrize("field", ["two words", "width", "\ud800"])
def test_a_field_that_cannot_be_written_is_refused_before_any_work(library, field):
    with pytest.raises(InputError, match="cannot"):
        library.labels.accept({}, field=field)
