import numpy as np

from benchmarks.synthetic import write_library
from findsight import Library
from findsight.catalogue.keywords import match_keywords

COUNT = 200


def test_common_and_rare_words_count_once_by_their_length(tmp_path):
    write_library(tmp_path, {"palette": np.zeros((COUNT, 288), np.uint8)})
    long = "w" * 300  # more than a byte can count
    captions = dict.fromkeys(range(1, 50), "the sea, the sea") | {50: "the heron", 51: long}
    with Library(tmp_path) as library:
        for node, caption in captions.items():
            library.edit(node, {"caption": caption, "tag": ["sea"] * (node == 1)})
        library.comments.add(60, "the heron")
        with library._catalogue.view() as view:
            # The second query meets values that the first has read.
            for words in (["the"], ["sea", "heron", "the", long]):
                matches = match_keywords(view, " ".join(words))
                assert {node: n for node, n in enumerate(matches.found.tolist()) if n} == {
                    node: length
                    for node, text in (captions | {60: "the heron"}).items()
                    if (length := sum(len(word) for word in words if word in text))
                }
