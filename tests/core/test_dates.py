from datetime import datetime, timedelta

import pytest

from findsight.core.dates import parse_date


def moment(seconds):
    return (datetime.min + timedelta(seconds=seconds - 86_400)).isoformat(" ")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("1850", "1850-01-01", "1851-01-01"),
        ("2020-02", "2020-02-01", "2020-03-01"),
        ("2019:05:21 10:45:52", "2019-05-21 10:45:52", "2019-05-21 10:45:53"),
        ("2019-05-21T23:30:00-07:00", "2019-05-21 23:30:00", "2019-05-21 23:30:01"),
        ("20190521", "2019-05-21", "2019-05-22"),
        ("1890s", "1890-01-01", "1900-01-01"),
        ("c. 1900", "1895-01-01", "1906-01-01"),
        ("[1900?]", "1895-01-01", "1906-01-01"),
        ("1891-1895", "1891-01-01", "1896-01-01"),
        ("1891-03 to 1891-05-02", "1891-03-01", "1891-05-03"),
        ("19th century", "1800-01-01", "1900-01-01"),
        ("March 24, 1891", "1891-03-24", "1891-03-25"),
        ("24 Mar. 1891", "1891-03-24", "1891-03-25"),
    ],
)
def test_a_date_is_the_range_that_it_names(text, start, end):
    span = parse_date(text)
    assert moment(span.start).startswith(start)
    assert moment(span.end).startswith(end)


@pytest.mark.parametrize(
    "text", ["", "0000:00:00 00:00:00", "01/02/2024", "2019-02-30", "1895-1891", "soon"]
)
def test_what_is_not_clearly_a_date_stays_unknown(text):
    assert parse_date(text) is None
