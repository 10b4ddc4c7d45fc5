import json
import shutil

import numpy as np
import pytest

from findsight import Library
from findsight.core.errors import FindsightError
from findsight.descriptors import equating
from findsight.descriptors.methods.subject import Subject
from findsight.encoders.models import Encoders
from findsight.encoders.other_files import pin_folder
from findsight.encoders.siglip import MODEL_ID
from tests.support import blotches


@pytest.fixture
def copy(checkpoints, tmp_path):
    return shutil.copytree(checkpoints["CLIP"], tmp_path / "copy")


@pytest.mark.parametrize("family", ["CLIP", "Siglip", "Siglip2"])
def test_embeddings_are_those_of_the_whole_model(torch, checkpoints, family):
    import transformers

    folder, picture, text = checkpoints[family], blotches(1), "a red boat"
    processor = getattr(transformers, f"{family}ImageProcessorPil").from_pretrained(folder)
    padding = {} if family == "CLIP" else {"padding": "max_length", "max_length": 64}
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, padding_side="right")
    ids = tokenizer([text], **padding)["input_ids"]
    whole = getattr(transformers, f"{family}Model").from_pretrained(folder)
    with torch.inference_mode():
        expected = whole(torch.tensor(ids), **processor(picture, return_tensors="pt"))

    encoder = Encoders(None).for_text(pin_folder(folder))
    odd = [picture.resize(size) for size in ((1, 1), (3, 1), (2000, 1))]
    found, *others = encoder.encode_pictures([picture, *odd])
    assert found.embedding == pytest.approx(expected.image_embeds[0].numpy(), abs=1e-5)
    assert encoder.encode_text(text) == pytest.approx(expected.text_embeds[0].numpy(), abs=1e-5)
    for vector in (encoder.encode_text("\udcff long " * 9999), *(o.embedding for o in others)):
        assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-5)


def test_equating_follows_a_model_whose_embeddings_crowd_together(monkeypatch):
    pictures, texts = np.random.default_rng(0).normal(size=(2, 24, 64))
    pictures, texts = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in (pictures, texts))
    monkeypatch.setattr(equating, "DEFAULT", equating.Yardsticks.of(pictures, texts))
    # Every cosine c becomes 0.64 + 0.36 c.
    found = equating.equate(*(np.insert(0.6 * v, 0, 0.8, axis=1) for v in (pictures, texts)))
    assert found.text_cosines == pytest.approx(0.64 + 0.36 * np.array(Subject.text_cosines))
    assert found.picture_cosines == pytest.approx(0.64 + 0.36 * np.array(Subject.picture_cosines))


def rewrite_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-1])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"), "can hold code"),
        (lambda f: cut_short(f / "model.safetensors"), "cut short"),
        (lambda f: rewrite_config(f, model_type="bert"), "not SigLIP or CLIP"),
        (lambda f: cut_short(f / "config.json") or cut_short(f / "config.json"), "model_type"),
        (lambda f: (f / "tokenizer.json").unlink(), "has no tokenizer.json"),
    ],
)
def test_an_unusable_checkpoint_is_refused_and_not_remembered(library, copy, spoil, message):
    spoil(copy)
    with pytest.raises(FindsightError, match=message):
        Library(library.path, model=copy)
    assert library.status().model_change is None


def test_missing_weights_are_not_made_up(library, copy, without_models):
    vision = json.loads((copy / "config.json").read_text())["vision_config"]
    rewrite_config(copy, vision_config=vision | {"num_hidden_layers": 2})
    with Library(library.path, model=copy) as chosen:
        assert "lacks the weights" in chosen.add().notice
    assert library.status().model == MODEL_ID


def test_code_that_comes_with_a_checkpoint_is_not_run(copy):
    (copy / "own.py").write_text("raise SystemExit('it ran')")
    classes = {"AutoConfig": "own.A", "AutoModel": "own.A", "AutoTokenizer": ["own.A", "own.A"]}
    rewrite_config(copy, auto_map=classes)
    settings = json.loads((path := copy / "tokenizer_config.json").read_text())
    path.write_text(json.dumps(settings | {"auto_map": classes}))
    assert Encoders(None).for_text(pin_folder(copy)).encode_text("a boat").shape == (24,)


def test_a_name_on_the_hub_is_pinned_once(checkpoints, library, tmp_path, monkeypatch):
    import huggingface_hub as hub

    from findsight.encoders.checkpoint import snapshot_of

    source, commit = checkpoints["CLIP"], "c0ffee" * 6 + "0000"
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "cache"))

    def download(repository, name, *, revision, **_):
        (folder := snapshot_of(repository, revision)).mkdir(parents=True, exist_ok=True)
        return shutil.copy(source / name, folder)  # it fails for the code and the pickle

    names = ["own.py", "pytorch_model.bin", *(path.name for path in source.iterdir())]
    metadata = hub.HfFileMetadata(commit, None, "", None, None)
    monkeypatch.setattr(hub, "get_hf_file_metadata", lambda *_, **__: metadata)
    monkeypatch.setattr(hub, "list_repo_files", lambda *_, **__: names)
    monkeypatch.setattr(hub, "hf_hub_download", download)
    with Library(library.path, model="some/clip") as chosen:
        assert chosen.add().notice is None
    monkeypatch.setattr(hub, "get_hf_file_metadata", None)  # as if the network had gone
    with Library(library.path, model="some/clip") as again:
        assert (again.status().model, again.status().model_change) == (f"some/clip@{commit}", None)
    with pytest.raises(FindsightError, match="check the name"):
        Library(library.path, model="some/other")
