from findsight.catalogue.keywords import match_keywords


def ids(library, where):
    return sorted(hit.id for hit in library.search(where=where))


def by_words(library, words):
    """The items that hold every word, which is told without the model."""
    with library._catalogue.view() as view:
        matches = match_keywords(view, words)
    return (matches.found == matches.length).nonzero()[0].tolist()
