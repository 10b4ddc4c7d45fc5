"""The right results for input that the generated tests once found fault with."""

import pytest

from findsight import InputError, NotFoundError
from findsight.core.errors import FilterError
from findsight.media.subtitles.parsing import parse_subtitles
from tests.hardening.excesses import workbook
from tests.interchange.importing.looking import titles


def test_a_message_is_one_short_line_whatever_it_quotes():
    assert str(NotFoundError("no a\nb\x1b[2J")) == r"no a\nb\x1b[2J"
    assert str(FilterError("a\nb", 0)) == r"filter, character 1: a\nb"
    message = str(InputError(f"the name {'a' * 10**6} is taken"))
    assert message == f"the name {'a' * 491} … {'a' * 491} is taken"


def test_an_address_in_an_old_encoding_is_reported_and_the_rest_imported(scans):
    item = '<c><did><unittitle>{0}</unittitle><dao href="{0}.jpg"/></did></c>'.format
    aid = f"<ead><archdesc><dsc>{item('a')}{item('caf%E9')}</dsc></archdesc></ead>"
    report = scans.import_upload(aid.encode(), "aid.xml")
    assert [miss.message for miss in report.unmatched] == ["caf\ufffd.jpg"]
    assert titles(scans) == ["a"]


def test_empty_columns_do_not_count_and_a_stray_last_row_does_no_harm(scans):
    table = f"file{',' * 500}title,\na.jpg{',' * 500}Harbour,far\nb.jpg"
    report = scans.import_upload(table.encode(), "a.csv")
    assert [column.heading for column in report.columns] == ["file", "title", "column 502"]
    assert titles(scans) == ["Harbour"]
    scans.import_upload(workbook('<row r="1048576"/>', '"PG-"000'), "b.xlsx")
    assert titles(scans) == ["PG-001"]


def test_a_quotation_mark_that_is_never_closed_leaves_later_filters_alone(scans):
    line = scans.split(r'5" disk \"old tag:work')
    assert (line.words, line.where) == (r'5" disk \"old', "tag:work")


def test_an_impossible_character_reference_costs_only_itself():
    [line] = parse_subtitles(f"00:01,0 --> 00:02,0\n&eacute;&#{'9' * 5000};&#33;", "a.srt")
    assert line.text == "é\ufffd!"


def test_numbers_too_large_for_the_database_mean_what_they_say(scans):
    first, second = (scans.units.create(title, "fonds").id for title in "AB")
    scans.units.reorder(first, 10**400)
    assert [branch.id for branch in scans.browse.tree(of="units").branches] == [second, first]
    assert scans.history.list(before=10**400) == scans.history.list()
    assert scans.history.list(before=-(10**400)) == []
    with pytest.raises(InputError, match="time span"):
        scans.import_upload(b'{"fields": {}, "start": 1%s}\n' % (b"0" * 400), "a.jsonl")
