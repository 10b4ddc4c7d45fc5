from findsight import Example
from tests.support import save, shape


def test_a_descriptor_that_is_behind_is_mentioned_only_to_searches_that_use_it(library, photos):
    library.add(picture := save(photos / "a.jpg", shape("red", "circle")))
    library.descriptors.enable("colour_moments", wait=False)
    assert library.status().undescribed == 1
    assert library.search(Example(picture, using="subject")).notice is None
    notice = library.search(Example(picture, using=["subject", "colour_moments"])).notice
    assert notice.startswith("1 of the pictures are not yet described by colour_moments")
