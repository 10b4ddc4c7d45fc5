import pytest

from findsight import InputError
from findsight.interchange.label_files import read_code_tree
from findsight.tasks.labels.hierarchies import Codes, Paths, hierarchy_of
from findsight.tasks.labels.irma import CodeTree
from findsight.tasks.labels.known import known_labels
from findsight.tasks.labels.labels import Labels
from findsight.tasks.labels.validation import trials
from findsight.tasks.labels.voting import Poll

LEFT_HAND, RIGHT_HAND, CHEST = "1121-110-414-700", "1121-110-415-700", "1123-127-500-000"
AXES = [
    ["0", "1", "10", "11", "112", "1121", "1123", "2"],
    ["0", "1", "11", "110", "12", "127"],
    ["0", "4", "41", "414", "415", "5"],
    ["0", "7", "a"],
]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([LEFT_HAND, RIGHT_HAND], "1121-110-41*-700"),
        ([LEFT_HAND, RIGHT_HAND, CHEST], "112*-1**-***-***"),
        (["1121-11*-414-700", LEFT_HAND], "1121-11*-414-700"),
        (["a/b/c", "a/b/d", "a/b"], "a/b/*"),
        (["a > b", "a > b"], "a > b"),
        (["a|b", "c|b"], "*"),
    ],
)
def test_a_supercode_keeps_what_all_start_with(labels, expected):
    assert Labels.supercode(labels) == expected


def test_labels_have_levels_only_where_most_look_so():
    assert hierarchy_of(["AC/DC", "Queen", "Abba"], None) is None
    assert hierarchy_of(["AC/DC", "Queen", "Abba"], "path") == Paths("/")
    assert isinstance(hierarchy_of([LEFT_HAND], None), Codes)
    with pytest.raises(InputError, match="'hand' is not a code"):
        hierarchy_of([LEFT_HAND, CHEST, "hand"], None)


@pytest.mark.parametrize(
    ("votes", "expected"),
    [
        ({"a/x": 0.4, "b/y": 0.3, "b/z": 0.3}, ("b/*", 0.6)),
        ({"b": 0.7, "b/y": 0.3}, ("b", 0.7)),
        ({"b/*": 0.7, "b/y": 0.3}, ("b/*", 1)),
        ({"a/x": 0.4, "b/y": 0.3, "c/z": 0.3}, ("*", 0)),
    ],
)
def test_each_level_needs_a_majority(votes, expected):
    poll = Poll([[label] for label in votes], [1] * len(votes), list(votes.values()))
    label, confidence = Paths().backed_off(poll.labels, poll.confidence_in, 0.5)
    assert (label, round(confidence, 6)) == expected


def test_an_unsure_label_backs_off(clusters):
    clusters.label("irma", LEFT_HAND, RIGHT_HAND, CHEST)
    clusters.label("animal", "bird/owl", "bird/hawk", "fish/trout")

    def labels(field, **choices):
        return [clusters.classify(id, field=field, **choices).label for id in (6, 31, 32)]

    assert labels("irma", sure=0.75) == [LEFT_HAND, "1121-110-41*-700", "****-***-***-***"]
    assert labels("animal", sure=0.75) == ["bird/owl", "bird/*", "*"]
    assert "*" not in "".join(labels("animal", hierarchy="flat"))
    assert labels("irma", supercode=6)[0] == "1121-110-41*-700"
    assert labels("irma", supercode=6, supercode_below=0.5)[0] == LEFT_HAND
    assert clusters.labels.accept(clusters.classify(32, field="animal")).written == []


@pytest.mark.parametrize(
    ("label", "error"),
    {"318a": 0, "318*": 0.024, "3187": 0.049, "31**": 0.082, "3177": 0.165, "32**": 0.687}.items(),
)
def test_the_error_is_that_of_the_published_example(label, error):
    digits = "0123456789abcdef"
    branches = {"": 10, "3": 3, "31": 9, "318": 16}
    tree = CodeTree([[start + one for start, b in branches.items() for one in digits[:b]]])
    assert tree.error("318a", label) == pytest.approx(error, abs=0.0006)
    assert tree.error("318a", "1000") == pytest.approx(1)


def test_a_wildcard_is_free_where_the_truth_is_unspecified():
    tree = CodeTree(AXES)
    assert tree.error(CHEST, "1123-127-5**-***") == 0
    assert tree.error(CHEST, "1123-***-500-700") == pytest.approx((0.5 + 1) / 4)
    with pytest.raises(InputError, match="lacks 416 on axis 3"):
        tree.error("1121-110-416-700", CHEST)


@pytest.mark.parametrize(
    "files",
    [
        "".join(
            "* Axis\n" + "".join(f"{'  ' * len(code)}[{code}] a name\n" for code in axis)
            for axis in AXES
        ).encode(),
        [
            ("code;name\r\n" + "".join(f"{c.upper()};é\r\n;\r\n" for c in axis)).encode("utf-16")
            for axis in AXES
        ],
    ],
    ids=["one outline", "a table for each axis"],
)
def test_a_tree_is_read_as_people_have_it(files):
    label = "112*-12*-415-a00"
    assert read_code_tree(files).error(LEFT_HAND, label) == CodeTree(AXES).error(LEFT_HAND, label)


def test_a_table_of_whole_codes_is_a_tree_too():
    table = f"id,code\n0,{LEFT_HAND}\n1,{RIGHT_HAND}\n2,{CHEST}\n".encode()
    assert read_code_tree(table).error(LEFT_HAND, RIGHT_HAND) == pytest.approx(1 / 7 / 4)
    with pytest.raises(InputError, match="found 1 of 4 axes"):
        read_code_tree(b"0 unspecified\n1 x-ray\n")


def test_cross_validation_finds_a_wrong_label_and_plots_it(clusters, tmp_path):
    clusters.label("irma", LEFT_HAND, RIGHT_HAND, CHEST)
    clusters.edit(6, {"irma": CHEST})
    clusters.edit(7, {"irma": "1121-110-41*-700"})
    tree, plot = CodeTree(AXES), tmp_path / "plot.svg"
    result = clusters.labels.cross_validate(field="irma", tree=tree, plot=plot, vote="plain", k=5)
    assert (result.tested, result.accuracy) == (16, 15 / 16)
    assert [(one.id, one.truth, one.label) for one in result.mistakes] == [(6, CHEST, LEFT_HAND)]
    assert result.irma_error == pytest.approx(tree.error(CHEST, LEFT_HAND) / 16)
    assert sum(pair.count for pair in result.confusions) == 16
    assert "93.8% of 16" in plot.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="exists"):
        clusters.labels.cross_validate(field="irma", plot=plot)


def test_cross_validation_hides_whole_folds_and_identical_copies(clusters):
    clusters.labels.accept({1: "a", 33: "a", 11: "b", 12: "b", 21: "c", 22: "c"}, field="pair")
    assert clusters.labels.cross_validate(field="pair", folds=2).accuracy == 1
    assert clusters.labels.cross_validate(field="pair", sample=4).tested == 4
    held_out = clusters.labels.cross_validate(field="pair", where="pair:c", among="NOT pair:c")
    assert (held_out.tested, held_out.accuracy) == (2, 0)
    with clusters._store.catalogue.write() as db:
        db.execute("UPDATE nodes SET picture = 1 WHERE id = 33")
    assert {one.id for one in clusters.labels.cross_validate(field="pair").mistakes} == {1, 33}


def test_a_picture_gets_no_vote_from_its_own_fold(clusters):
    clusters.label("animal", "owl", "hawk")
    with clusters._catalogue.view() as view:
        known = known_labels(view, "animal")
        trial = trials(view, known, known.nodes, folds=5)
        folds = {frozenset(trial(node).barred.tolist()) for node in known.nodes}
    assert sorted(node for fold in folds for node in fold) == known.nodes.tolist()
    assert all(sorted(node // 10 for node in fold) == [0, 1] for fold in folds)
