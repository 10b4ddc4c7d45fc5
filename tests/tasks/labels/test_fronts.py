import pytest

from findsight import InputError
from tests.fronts import api_of, invoke, printed
from tests.support import save, shape

CODES = "1121-110-414-700", "1121-110-415-700", "1123-127-500-000"


def test_the_command_and_http_label_one_picture_alike(sorted_shapes, tmp_path):
    [item] = sorted_shapes.search(where='name:"circle blue"')
    choices = {"among": "path:forms", "using": "distortion"}
    flags = [item.path, *(f"--{name}={value}" for name, value in choices.items())]
    label, _, path = printed(sorted_shapes, "classify", *flags).split("\t")
    assert (label, path) == ("round", f"{item.path}\n")
    example = save(tmp_path / "example.png", shape("grey", "triangle"))
    with api_of(sorted_shapes) as http:
        upload = http.post("/uploads", content=example.read_bytes()).json()["id"]
        reply = http.post("/classify", json={"item": item.id, **choices}).json()
        assert reply == printed(sorted_shapes, "classify", *flags, "--json")
        reply = http.post("/classify", json={"upload": upload, **choices}).json()
        assert (reply["label"], reply["item"]) == ("pointed", None)
        assert http.post("/classify", json={}).status_code == 400
        assert http.post("/classify", json={"item": 999}).status_code == 404
    with pytest.raises(InputError, match="may be an original"):
        invoke(sorted_shapes, "cross-validate", "--plot", item.path, "--overwrite")


def test_the_command_saves_only_when_asked(clusters, tmp_path):
    clusters.label("irma", *CODES)
    assert len(printed(clusters, "classify", "--field", "irma").splitlines()) == 18
    assert clusters.search(where="has:irma").total == 15
    done = invoke(clusters, "classify", "--field=irma", "--where=id:21..30", "--accept=0.5")
    assert "Saved 5 labels" in done.stderr
    assert clusters.item(30).fields["irma"] == CODES[2]
    (tree := tmp_path / "codes.csv").write_text("\n".join(CODES))
    report = printed(clusters, "cross-validate", "--field", "irma", "--tree", tree)
    assert "100.00% of 20" in report
    assert "IRMA error   0.00" in report


def test_labels_are_suggested_checked_accepted_and_withdrawn_over_http(clusters, tmp_path):
    clusters.label("irma", *CODES)
    (tree := tmp_path / "codes.csv").write_text("\n".join(CODES))
    with api_of(clusters) as http:

        def post(route, **body):
            return http.post(f"/labels/{route}", json={"field": "irma", **body})

        assert [one["name"] for one in http.get("/labels/fields").json()] == ["irma"]
        page = post("suggest", limit=2, after=6).json()
        labels = {one["item"]["id"]: one["label"] for one in page["suggestions"]}
        assert (labels, page["total"]) == ({7: CODES[0], 8: CODES[0]}, 18)
        assert post("accept", labels=labels | {1: "x"}).json() == {"written": [7, 8], "kept": [1]}
        assert post("withdraw", labels=labels).json()["written"] == [7, 8]
        assert post("cross-validate", tree=tree.read_text()).json()["irma_error"] == 0
        assert post("cross-validate", tree=str(tree)).status_code == 400  # text, and never a path
        assert post("plot").content.startswith(b"\x89PNG")
        assert post("suggest", limit=5000).status_code == 422
