"""From the columns of a table to records."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, islice
from pathlib import Path
from unicodedata import is_normalized

from findsight.catalogue.edits import MAX_FIELDS, MAX_VALUES
from findsight.catalogue.file_names import FileNames, looks_like_file
from findsight.core.errors import InputError, LimitError
from findsight.core.fields import KNOWN_FIELDS, Fields, Value, field_named
from findsight.core.imports import ImportColumn, ImportOptions
from findsight.core.text import name_key
from findsight.interchange.cells import SEPARATOR, exported_values_in, holds_lists, values_in
from findsight.interchange.importing import headings, own_exports
from findsight.interchange.importing.batch import Batch
from findsight.interchange.importing.cleaning import clean
from findsight.interchange.importing.file_column import file_column, names_in
from findsight.interchange.importing.sheets import Sheet, read_sheets
from findsight.interchange.records import Record
from findsight.interchange.standards.values import timed

_EXAMPLES = 3
_GROUPED_BY_POINT = re.compile(r"\d{0,3}|[1-9]\d{0,2}\.\d{3}")

Column = list[list[Value]]
"""The values of each row. Rows with the same cell share one list."""


def read_table(batch: Batch, path: Path, files: FileNames, options: ImportOptions) -> None:
    """Fill `batch` from the sheets that name files, or else from the largest."""
    sheets, doubt = read_sheets(path, batch.name, options.encoding)
    batch.is_clean = True
    batch.report.notices += [doubt] if doubt else []
    batch.report.sheets = [sheet.name for sheet in sheets if sheet.name]
    if options.sheet is not None:
        sheets = [
            sheet for sheet in sheets if name_key(sheet.name or "") == name_key(options.sheet)
        ]
        if not sheets:
            raise InputError(
                f"{batch.name} has no sheet {options.sheet[:80]!r} with a table; "
                f"it has {', '.join(batch.report.sheets) or 'no sheets'}"
            )
    every_heading = [heading for sheet in sheets for heading in sheet.headings]
    for heading in (*options.columns, *[options.match] * bool(options.match)):
        if not headings.columns_headed(every_heading, heading or ""):
            raise headings.no_such_column(batch.name, heading or "", every_heading)
    matches = [(sheet, _matching(sheet, files, options.match)) for sheet in sheets]
    chosen = [pair for pair in matches if pair[1] is not None]
    chosen = chosen or [max(matches, key=lambda pair: len(pair[0].lines))]
    for sheet, match in matches:
        if any(sheet is other for other, _ in chosen):
            batch.records += _records(batch, sheet, match, files, options)
        else:
            batch.report.notices.append(f"The sheet {sheet.name} names no files, and is left out.")


def _matching(sheet: Sheet, files: FileNames, heading: str | None) -> int | None:
    if heading is None:
        return 1 if own_exports.is_export(sheet) else file_column(sheet, files)
    return next(iter(headings.columns_headed(sheet.headings, heading) if heading else []), None)


def _records(
    batch: Batch, sheet: Sheet, match: int | None, files: FileNames, options: ImportOptions
) -> list[Record]:
    batch.is_export = is_export = own_exports.is_export(sheet)
    if len(sheet.headings) > MAX_FIELDS and not is_export:  # whose rows each fill only a few
        raise LimitError(f"{batch.name}: a table can have at most {MAX_FIELDS} columns")
    chosen = own_exports.fields_of(sheet) if is_export else {}
    if match is not None and _holds_file_names(sheet, match):
        chosen[match] = None
    chosen |= {
        column: field
        for heading, field in options.columns.items()
        for column in headings.columns_headed(sheet.headings, heading)
    }
    fields = headings.fields_of(sheet.headings, chosen)
    reported = {column.heading for column in batch.report.columns}
    batch.report.columns += (
        ImportColumn(heading, field, number == match, _examples(cells))
        for number, (heading, field, cells) in enumerate(
            zip(sheet.headings, fields, sheet.columns, strict=True)
        )
        if heading not in reported
    )
    columns: dict[str, Column] = {}
    for field, cells in zip(fields, sheet.columns, strict=True):
        for name, column in _read(batch, sheet, field, cells, options.day_first) if field else ():
            columns[name] = list(map(_both, columns[name], column)) if name in columns else column
    # Each row has only the fields that it fills.
    filled = zip(*columns.values(), strict=True) if columns else [()] * len(sheet.lines)
    rows = [dict(compress(zip(columns, row), row)) for row in filled]  # noqa: B905
    blank = ("",) * len(rows)
    if is_export and match == 1:
        named = own_exports.files_of(sheet)
    else:
        named = [
            names_in(cell, files) for cell in (blank if match is None else sheet.columns[match])
        ]
    keys = sheet.columns[fields.index("identifier")] if "identifier" in fields else blank
    keys = sheet.columns[0] if is_export else keys
    records = [
        Record(row, key or None, names, origin=sheet.origin(number))
        for number, (row, key, names) in enumerate(zip(rows, keys, named, strict=True))
    ]
    return _nested(batch, sheet, list(map(timed, records)) if is_export else records)


def _holds_file_names(sheet: Sheet, column: int) -> bool:
    first = next(filter(None, sheet.columns[column]), "")
    return headings.names_files(sheet.headings[column]) or looks_like_file(first)


def _examples(cells: Iterable[str]) -> list[str]:
    return [cell[:80] for cell in dict.fromkeys(islice(filter(None, cells), 50))][:_EXAMPLES]


def _read(
    batch: Batch, sheet: Sheet, field: str, cells: tuple[str, ...], day_first: bool | None
) -> Iterator[tuple[str, Column]]:
    """One column's values, and any that are set aside. Each distinct cell is read once."""
    distinct, split = (
        dict.fromkeys(cells).keys(),
        exported_values_in if batch.is_export else values_in,
    )
    read = _read_plainly(distinct, holds_lists(field)) if field_named(field).type == "text" else {}
    if field not in KNOWN_FIELDS and (grouped := _with_points_for_thousands(distinct)):
        batch.report.notices.append(
            f"In {field}, {grouped} is compared as a fraction; for thousands, leave the point out."
        )
    if len(read) == len(cells):
        yield field, list(read.values())
        return
    aside: defaultdict[str, Fields] = defaultdict(dict)
    problems = {}
    for cell in distinct - read.keys() if len(read) < len(distinct) else ():
        try:
            fields, problem = clean(field, split(field, cell), day_first)
        except LimitError as error:
            raise LimitError(f"{batch.name}, {sheet.origin(cells.index(cell))}: {error}") from None
        read[cell] = fields.pop(field, [])
        for name, values in fields.items():
            aside[name][cell] = values
        if problem:
            problems[cell] = problem
    for number, cell in enumerate(cells if problems else ()):
        if cell in problems:
            kind, message = problems[cell]
            batch.report.problems.append(batch.problem(kind, sheet.origin(number), message))
    yield field, list(map(read.__getitem__, cells))
    for name, kept in aside.items():
        yield name, [kept.get(cell, []) for cell in cells]


def _with_points_for_thousands(cells: Collection[str]) -> str | None:
    """A number such as 1.200, in a column where that may stand for 1200 as it does in German."""
    if all(map(_GROUPED_BY_POINT.fullmatch, cells)):
        return next((cell for cell in cells if "." in cell), None)
    return None


def _both(first: list[Value], second: list[Value]) -> list[Value]:
    return list(dict.fromkeys(first + second))


def _read_plainly(cells: Collection[str], is_list: bool) -> dict[str, list[Value]]:
    """The values of the cells that `clean` would leave as they are, which is most."""

    def are_plain(some: Collection[str]) -> bool:
        text = "\0" + "\0".join(some)
        is_marked = "\0[" in text or ("'" if is_list else "\0'") in text
        is_short = max(map(len, some), default=0) < MAX_VALUES
        return is_short and not is_marked and is_normalized("NFC", text)

    plain = cells if are_plain(cells) else [cell for cell in cells if are_plain([cell])]
    if not is_list:
        return {cell: [cell] if cell else [] for cell in plain}
    parts = (map(str.strip, SEPARATOR.split(cell)) for cell in plain)
    return {
        cell: [*dict.fromkeys(filter(None, own))] for cell, own in zip(plain, parts, strict=True)
    }


def _nested(batch: Batch, sheet: Sheet, records: list[Record]) -> list[Record]:
    """Rows that name another row as their parent become its parts."""
    parent_column, key_columns = headings.parent_columns(sheet.headings)
    if parent_column is None or not key_columns:
        return records
    parents = sheet.columns[parent_column]
    named = set(filter(None, parents))
    keys = max((sheet.columns[c] for c in key_columns), key=lambda own: len(named & {*own}))
    by_key = {key: record for key, record in zip(keys, records, strict=True) if key}
    tops: list[Record] = []
    for record, parent in zip(records, parents, strict=True):
        (by_key[parent].parts if parent in by_key else tops).append(record)
    reached = list(tops)
    for record in reached:
        reached += record.parts
    if len(reached) < len(records):
        known = set(map(id, reached))
        looped = next(record for record in records if id(record) not in known)
        raise InputError(f"{batch.name}, {looped.origin}: its parents lead in a circle")
    return tops
