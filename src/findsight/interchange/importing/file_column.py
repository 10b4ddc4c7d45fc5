"""Which column of a table names the files."""

import re
from itertools import islice

from findsight.catalogue.file_names import FileNames, looks_like_file
from findsight.interchange.importing import headings
from findsight.interchange.importing.sheets import Sheet
from findsight.interchange.tables import unshielded

_SAMPLE = 500
_LONGEST_NAME = 100  # on average; longer cells are descriptions
_BENEFIT_OF_HEADING = 1.5  # a few wrong file names are to be reported, not worked around
_SEPARATOR = re.compile(r"\s*[;|\n]\s*")
_MARK = re.compile(r"[;|\n,']")
_COMMA = re.compile(r"\s*,\s*")


def names_in(cell: str, files: FileNames) -> list[str]:
    """A comma parts names only where each has an extension, and nothing parts a file's own name."""
    if not _MARK.search(cell):
        return [cell] if cell else []
    cell = unshielded(cell)
    if _MARK.search(re.split(r"[/\\]", cell)[-1]) and files.count_known([cell]):
        return [cell]
    names = list(filter(None, _SEPARATOR.split(cell)))
    if len(names) == 1 and all(map(looks_like_file, listed := _COMMA.split(cell))):
        return listed
    return names


def file_column(sheet: Sheet, files: FileNames) -> int | None:
    """The column whose values fit most files. Before there are any, the one that looks the part."""
    merits = {}
    for number, (heading, cells) in enumerate(zip(sheet.headings, sheet.columns, strict=True)):
        filled = list(filter(None, cells))
        if not (sample := filled[:: len(filled) // _SAMPLE + 1]):
            continue
        is_headed = headings.names_files(heading)
        has_extensions = sum(map(looks_like_file, islice(sample, 50))) > min(50, len(sample)) / 2
        # Running numbers fit 1.jpg and 2.jpg by chance.
        is_counter = all(cell.isdecimal() and not cell.startswith("00") for cell in sample)
        is_identifier = headings.names_identifiers(heading)
        if not (is_headed or has_extensions) and (
            len(set(sample)) <= len(sample) / 2
            or sum(map(len, sample)) > _LONGEST_NAME * len(sample)
        ):
            continue
        is_likely = is_headed or has_extensions or (is_identifier and not is_counter)
        found = _share_found(sample, filled, files)
        if is_likely or found > min(1, len(files) / len(filled)) / 2:
            is_plain = is_headed or has_extensions
            count = found * len(filled) * (_BENEFIT_OF_HEADING if is_headed else 1)
            merits[number] = (found > 0 and is_plain, count, is_plain, is_headed, not is_counter)
    return max(merits, key=merits.__getitem__, default=None)


def _share_found(sample: list[str], cells: list[str], files: FileNames) -> float:
    """A sample may miss the few rows whose scans are there, so then all rows are tried."""
    if not len(files):
        return 0
    tried = sample if len(files) > len(cells) / 10 else cells
    return files.count_known(name for cell in tried for name in names_in(cell, files)) / len(tried)
