import pytest

from findsight.media.sidecars import match_sidecars, sidecar_subtitles

SRT = "1\r\n00:00:01,000 --> 00:00:02,500\r\n{}\r\n\r\n"


def read(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(line.start, line.end, line.text) for line in sidecar_subtitles(folder / name)]


@pytest.mark.parametrize(
    ("name", "encoding", "text"),
    [
        ("a.srt", "utf-8-sig", "Zażółć gęślą"),
        ("a.srt", "utf-16", "東京タワー"),
        ("a.srt", "utf-16-le", "Grüße"),
        ("a.srt", "utf-16-be", "Grüße"),
        ("a.srt", "cp1252", "¿Dónde está el niño? Ça a été déjà vu."),
        ("a.pl.srt", "cp1250", "Łódź jest piękna"),
        ("a.srt", "cp1251", "Здравствуйте, сегодня мы поедем на поезде в большой город."),
        ("a.jpn.srt", "cp932", "今日は"),
    ],
)
def test_encodings_are_recognised(tmp_path, name, encoding, text):
    assert read(tmp_path, name, SRT.format(text).encode(encoding)) == [(1, 2.5, text)]


def test_srt_loses_its_markup_and_survives_missing_blank_lines(tmp_path):
    text = (
        '1\n0:00:01,5 --> 00:00:02.000 X1:0\n{\\an8}<font color="red"><i>One</i></font>\n2 < 3\n'
        "2\n00:00:03,000 --> 00:00:04,000\n1984\n"
    )
    assert read(tmp_path, "a.srt", text) == [(1.5, 2, "One 2 < 3"), (3, 4, "1984")]


def test_vtt_loses_notes_names_and_the_rows_that_roll_up(tmp_path):
    text = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 line:80%\n"
        "<v Ann>Fish<00:01.500><c> &amp; chips</c>\n\nNOTE secret\n\n"
        "00:02.000 --> 00:02.010\nFish &amp; chips\n\n"
        "next\n00:02.010 --> 01:00:03.000\nFish &amp; chips\nfor two\n"
    )
    assert read(tmp_path, "a.vtt", text) == [(1, 2, "Fish & chips"), (2.01, 3603, "for two")]


def test_ass_loses_overrides_comments_drawings_and_layers(tmp_path):
    event = "0:00:01.50,0:00:03.00,Default,,0,0,0,,"
    text = (
        f"[Script Info]\n[Events]\nComment: 0,{event}no\nDialogue: 0,{event}{{\\p1}}m 0 0 l 9 9\n"
        f"Dialogue: 0,{event}{{\\i1}}Well,\\Nyes{{aside}}\nDialogue: 1,{event}Well,\\Nyes\n"
    )
    assert read(tmp_path, "a.ass", text) == [(1.5, 3, "Well, yes")]


def test_subtitles_go_to_the_recording_with_the_longest_name_that_fits():
    names = "film.mkv film.jpg film.2.mp4 film.3.srt Film.SRT film.en.forced.srt film_eng.ass"
    names += " film.2.pt-BR.vtt film.mkv.srt filmed.srt"
    assert match_sidecars(names.split()) == {
        "film.mkv": ["Film.SRT", "film_eng.ass", "film.mkv.srt", "film.en.forced.srt"],
        "film.2.mp4": ["film.2.pt-BR.vtt"],
    }
