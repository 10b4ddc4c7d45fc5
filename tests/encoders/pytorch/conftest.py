"""Tiny checkpoints with random weights. They tell pictures apart, and know nothing of words."""

import string

import pytest


@pytest.fixture(scope="package")
def torch():
    pytest.importorskip("transformers")
    torch = pytest.importorskip("torch")
    torch.set_num_threads(1)  # beside other tests, its threads would only wait for each other
    return torch


@pytest.fixture(scope="package")
def checkpoints(torch, tmp_path_factory):
    import transformers

    letters = [letter + end for letter in string.ascii_lowercase for end in ("", "</w>")]
    pieces = [*letters, "<|startoftext|>", "<|endoftext|>"]
    tokenizer = transformers.CLIPTokenizer({piece: id for id, piece in enumerate(pieces)}, [])
    layers = {"num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
    text = {"vocab_size": len(pieces), "bos_token_id": 52, "eos_token_id": 53, "pad_token_id": 53}
    square = {"height": 32, "width": 32}
    folders = {}
    for family, width, more, preprocessing in (
        ("CLIP", 32, {"projection_dim": 24}, {"size": {"shortest_edge": 32}, "crop_size": square}),
        ("Siglip", 40, {}, {"size": square}),
        ("Siglip2", 16, {}, {"patch_size": 8, "max_num_patches": 16}),
    ):
        tower = layers | {"hidden_size": width}
        config = getattr(transformers, f"{family}Config")(
            text_config=tower | text,
            vision_config=tower | {"image_size": 32, "patch_size": 8},
            **more,
        )
        torch.manual_seed(0)
        folder = folders[family] = tmp_path_factory.mktemp(family, numbered=False)
        getattr(transformers, f"{family}Model")(config).save_pretrained(folder)
        getattr(transformers, f"{family}ImageProcessorPil")(**preprocessing).save_pretrained(folder)
        tokenizer.save_pretrained(folder)
    return folders
