import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from findsight import FilterError, InputError, LimitError
from tests.support import listed


@pytest.mark.parametrize(
    ("where", "stems"),
    [
        ("tag:work", "DSC0042 a1"),
        ("TAGS: WORK", "DSC0042 a1"),
        ("tag:fire*", "a2"),
        ("tag:lodz", "a1"),
        ('title:"harbour"', "a1 a2"),
        ("title:=harbour", "a2"),
        ('title:"harbour at"', "a1"),
        ("title:\u201charbour at\u201d", "a1"),
        ('title:"at harbour"', ""),
        ("caption:東京", "b1"),
        ("caption:konigstrasse", "b1"),
        ('mine:"anaconda mine"', "b1"),
        ("name:0042", "DSC0042"),
        ("folder:2019", "a1 a2"),
        ('path:"pictures/2021 trip"', "DSC0042 b1"),
        ("path:2019/a2.jpg", "a2"),
        ("anaconda", "b1"),
        ("date:2019", "a1 a2"),
        ("date:2019-12", "a2"),
        ("date:2019-05-21T10:45", "a1"),
        ("date:2019..2021", "a1 a2 b1"),
        ("date:2020..", "b1"),
        ("date:..2019-05-21", "DSC0042 a1"),
        ("date:>2019", "b1"),
        ("date:>=2019-12-31", "a2 b1"),
        ("date:<2019", "DSC0042"),
        ("date:1895", "DSC0042"),
        ('date:"c. 1903"', "DSC0042"),
        ("rating:5", "a1"),
        ("rating:<5", "a2"),
        ("rating>=2", "a1 a2"),
        ("width:321..1000 format:png", "b1"),
        ("format:jpg folder:2019", "a1 a2"),
        ("NOT kind:page NOT has:date", "c1"),
        ("size:>1MB", ""),
        ("has:title", "a1 a2"),
        ("NOT has:date", "c1"),
        ("date:2019..2021 AND NOT tag:work", "a2 b1"),
        ("date:2019..2021 and not tag:work", "a2 b1"),
        ("date:2019 -tag:work", "a2"),
        ("has:mine OR tag:work rating:5", "a1 b1"),
        ("(has:mine OR tag:work) rating:5", "a1"),
        ("NOT (tag:work OR tag:fireworks)", "b1 c1"),
        ('title:"\' OR 1=1 --"', ""),
        ('title:"a\\" OR \\"harbour"', ""),
    ],
)
def test_a_filter_lists_its_matches(shapes, where, stems):
    assert [name.split(".")[0] for name in listed(shapes, where)] == stems.split()


def test_folders_are_found_only_by_naming_their_kind(shapes):
    assert listed(shapes, "kind:folder") == ["2019", "2021 trip", "pictures"]


@pytest.mark.parametrize(
    ("where", "position", "message"),
    [
        ("rating:5 titel:x", 9, "no field 'titel'; did you mean title?"),
        ("mien:x", 0, "did you mean mine?"),
        ("has:dat", 4, "did you mean date?"),
        ("kind:pictures", 5, "did you mean picture?"),
        ("date:2019..soon", 11, "'soon' is not a date"),
        ("date:01/02/2024", 5, "is not a date"),
        ("date:2021..2019", 0, "ends before it starts"),
        ("rating:>many", 8, "not a number"),
        ('title:"harbour', 6, "never closed"),
        ("(tag:a OR tag:b", 15, "bracket is never closed"),
        ("tag:a)", 5, "closes nothing"),
        ("tag:a AND", 9, "missing at the end"),
        ("tag:a OR OR tag:b", 9, "missing before OR"),
        ("title:", 6, "needs a value"),
        ("rating:>", 8, "needs a value"),
    ],
)
def test_an_error_points_at_its_place(shapes, where, position, message):
    with pytest.raises(FilterError) as caught:
        shapes.search(where=where)
    assert message in str(caught.value)
    assert caught.value.position == position


@pytest.mark.parametrize("where", ["NOT " * 4000 + "a", "(a " * 2000 + ")" * 2000, "a " * 20_000])
def test_a_filter_past_the_limits_is_refused(shapes, where):
    with pytest.raises(LimitError):
        shapes.search(where=where)


PIECES = [*'():"*<>=-\\ \0\ud800é', "..", "tag", "date", "id", "has", "path", "AND", "NOT", "9999"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PIECES, "tag:", "date:", "id:", "path:", "size:"])).map("".join))
def test_any_text_gives_hits_or_an_input_error(shapes, text):
    try:
        shapes.split(text)
        assert len(shapes.search(where=text)) <= 5
    except InputError as error:
        message = str(error)
        assert message.encode().count(b"\n") == 0
