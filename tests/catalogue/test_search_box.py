import pytest


@pytest.mark.parametrize(
    ("line", "words", "where"),
    [
        ("dog and cat (not a toy)", "dog and cat (not a toy)", ""),
        ("dog date:2019 on a beach", "dog on a beach", "date:2019"),
        ('dog AND title:"old harbour" NOT tag:work', "dog", 'title:"old harbour" NOT tag:work'),
        ("tag:a OR tag:b dog -has:gps", "dog", "(tag:a OR tag:b) -has:gps"),
        ("harbour (1920) date:1920", "harbour (1920)", "date:1920"),
        ("(dog OR cat) OR NOT (tag:x) AND sea", "(dog OR cat) sea", "NOT (tag:x)"),
        ("dog titel:x", "dog", "titel:x"),
        ("mine:anaconda", "", "mine:anaconda"),
        ("Portrait: Anna at 12:30 MS:42", "Portrait: Anna at 12:30 MS:42", ""),
    ],
)
def test_filters_are_told_from_words(shapes, line, words, where):
    split = shapes.split(line)
    assert (split.words, split.where) == (words, where)
