import ir_measures
import pytest
from PIL import Image

from findsight import Colour, Example, InputError
from tests.support import outline, save


def test_measures_follow_from_the_ranks(kept):
    query = Colour("red")
    hits = kept.search(query)
    judged = {hits[0].id: 0, hits[1]: 1, hits[3].id: 2, "lost.jpg": 1}
    evaluation = kept.evaluate({1: query}, {1: judged}, measures=["P@2", "R@4"])
    [topic] = evaluation.runs[0].topics
    assert (topic.topic, topic.relevant, topic.rank) == ("1", 3, 2)
    expected = {"AP": (1 / 2 + 2 / 4) / 3, "P@2": 1 / 2, "R@4": 2 / 3}
    assert topic.measures == evaluation.means == pytest.approx(expected)
    assert "missed, being unknown or ambiguous: 1." in evaluation.notice

    nothing = kept.evaluate({1: query}, {1: [hits[0]]}, where="rating:5").runs[0]
    assert (nothing.topics[0].rank, nothing.means["AP"], nothing.curve) == (None, 0, [0] * 11)


def test_files_give_measures_a_plot_and_a_run_that_trec_tools_agree_with(kept, pictures, tmp_path):
    save(tmp_path / "drawn/circle.png", outline("circle"))
    (topics := tmp_path / "topics.csv").write_text(
        "topic;text;example;sketch\n"
        "1;a green triangle\n2;;2020/a.jpg\n3;;;drawn\\circle.png\n4;dog\n"
    )
    (qrels := tmp_path / "qrels.txt").write_text(
        "1 0 東京%20tower 1\n2 0 MS%207/1 1\n3 0 2019/A.JPG 1\n3 0 book.tif#page=1 1\n"
        "3 0 a.jpg 1\n3 0 42 0\n5 0 0042 1\n",
        encoding="utf-8",
    )
    plot, run = tmp_path / "plot.png", tmp_path / "hits.run"
    evaluation = kept.evaluate(
        topics, qrels, compare={"$old$": {"where": "date:2019"}}, plot=plot, run=run
    )
    default, old = evaluation.runs
    # The example of topic 2 is in the library, and would otherwise come first.
    assert [topic.rank for topic in default.topics] == [1, 1, 1]
    assert [(u.kind, u.name) for u in evaluation.unmatched] == [
        ("ambiguous", "a.jpg"),
        ("unknown", "42"),
        ("unjudged", "4"),
        ("unasked", "5"),
    ]
    assert (old.difference.better, old.difference.worse) == (0, 3)
    assert old.difference.p_value == pytest.approx(2 / 2**3, abs=0.02)
    with Image.open(plot) as image:
        assert image.width == 1500

    judged = [q for q in ir_measures.read_trec_qrels(qrels.read_text("utf-8")) if q[0] != "5"]
    hits = ir_measures.read_trec_run(run.read_text("utf-8"))
    outside = ir_measures.calc_aggregate([ir_measures.AP], judged, hits)
    assert outside[ir_measures.AP] == pytest.approx(default.means["AP"])


@pytest.mark.parametrize(("encoding", "misread"), [("cp1250", "Dvoøák"), ("mac_roman", "cafŽ")])
def test_an_encoding_that_had_to_be_assumed_is_pointed_out(kept, ids, encoding, misread):
    word = misread.encode("cp1252").decode(encoding)
    topics, judgements = f"topic,where,note\n1,name:0042,{word}\n", {1: [ids["square"]]}
    assert f"“{misread}”" in kept.evaluate(topics.encode(encoding), judgements).notice
    assert kept.evaluate(topics.encode(encoding), judgements, encoding=encoding).notice is None
    assert kept.evaluate(topics.encode(), judgements).notice is None


@pytest.mark.parametrize("grade", [2**62, 0.5, "yes"])
def test_a_relevance_that_is_no_small_whole_number_is_refused(kept, ids, grade):
    with pytest.raises(InputError, match="whole number"):
        kept.evaluate({1: Colour("red")}, {1: {ids["circle"]: grade}})


def test_a_document_counts_once_and_numbers_are_ids_only_on_request(kept, ids):
    topics, qrels = {"t": Example(ids["page2"])}, f"t 0 {ids['book']} 1".encode()
    with pytest.raises(InputError, match="if they are ids"):
        kept.evaluate(topics, qrels)
    evaluation = kept.evaluate(topics, qrels, documents="id", measures=["NumRet"])
    assert evaluation.means == {"AP": 1, "NumRet": 5}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"measures": ["P@0"]}, "not a measure"),
        ({"measures": ["nDCG(gains={1:99999999999})"]}, "not a measure"),
        ({"measures": ["P"]}, "not a measure"),
        ({"compare": {"x": {"using": "layout"}}}, "applies to none"),
        ({"k": 3}, "not one of the settings"),
        ({"using": "nonsense"}, "topic 1: there is no descriptor"),
    ],
)
def test_settings_that_cannot_work_are_refused(kept, ids, options, message):
    with pytest.raises(InputError, match=message):
        kept.evaluate({1: Colour("red")}, {1: ids["circle"]}, **options)
