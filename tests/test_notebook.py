import pickle
import re
from base64 import b64decode

import numpy as np
import pytest

from findsight import InputError
from findsight.descriptors.vectors import VectorDescriptor
from tests.support import save


def test_hits_show_as_thumbnails_with_their_text_escaped(library, photos, without_models):
    library.add(save(photos / "a.jpg", 1).parent)
    item = library.edit(library.search()[0].id, {"title": "<b>A</b>", "score": "high"})
    hits = library.search()
    html = hits[:1]._repr_html_()
    assert "&lt;b&gt;A" in html
    assert b64decode(re.search('base64,(.*?)"', html)[1]) == library.preview(item.id)
    assert pickle.loads(pickle.dumps(hits)) == hits
    row = hits.to_frame().loc[item.id]
    assert (row["score"], row["field_score"], row["path"]) == (1, "high", item.path)
    assert library.search(where="title:other").to_frame().empty


def test_a_redefined_descriptor_is_applied_afresh(library, photos, without_models, own_descriptors):
    library.add(save(photos / "a.jpg", 1).parent)
    for number in (1, 2):

        class Constant(VectorDescriptor):
            name = label = "constant"
            shape = (1,)
            row = np.array([number])

            def describe(self, picture):
                return self.row

        library.descriptors.enable(Constant)
        assert library.vectors("constant")[1].tolist() == [[number]]
    Constant.name = "subject"
    with pytest.raises(InputError, match="name"):
        library.descriptors.enable(Constant)
