def fields_of(library, name):
    [hit] = library.search(where=f'path:"{name}"')
    return hit.fields


def titles(library, where="has:title"):
    return sorted(hit.fields["title"] for hit in library.search(where=where, k=10_000))


def kinds(report):
    return sorted(problem.kind for problem in report.problems)
