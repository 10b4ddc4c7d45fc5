"""JSON Lines, with a record on each line. Findsight's JSON export and plain lists are read too."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from findsight.core.errors import InputError, LimitError
from findsight.core.fields import DERIVED, Fields, Value, canonical, field_named
from findsight.core.text import readable
from findsight.interchange.records import Record
from findsight.interchange.standards.trees import Tree
from findsight.interchange.tables import MAX_BYTES

_FILES = ("files", "file", "path", "filename", "file_name", "image")
_LARGEST = 2**63  # of the whole numbers that SQLite holds

_Object = dict[str, Any]


def write(tree: Tree) -> Iterator[bytes]:
    """Each line stands alone: it has its inherited values too, and says which those are."""
    line_of: list[int | None] = [None]
    for number, ((depth, record), inherited) in enumerate(tree.with_inherited(), 1):
        fields = record.fields | inherited
        line = {
            "line": number,
            "parent": line_of[depth],
            "key": record.key,
            "files": record.files,
            "start": record.start,
            "end": record.end,
            "fields": {name: _written(name, values) for name, values in fields.items()},
            "inherited": list(inherited),
            "comments": list(record.comments),
        }
        line_of[depth + 1 :] = [number]
        said = {name: value for name, value in line.items() if value not in (None, [])}
        # The bytes of a file name that are not UTF-8 become JSON's own escapes.
        yield f"{json.dumps(said, ensure_ascii=False)}\n".encode(errors="backslashreplace")


def read(path: Path) -> Iterator[Record]:
    """A part follows its whole. Without that whole, it keeps what it inherited as its own."""
    top: Record | None = None
    wholes: dict[str, Record] = {}
    for origin, given in _objects(path):
        if not isinstance(given, dict):
            raise InputError(f"{path.name}, {origin}: expected an object with fields")
        is_ours = isinstance(given.get("fields"), dict)
        record = _of_export(given) if is_ours else _of_plain(given)
        record.origin = origin
        if is_ours and (whole := wholes.get(str(given.get("parent")))):
            for name in _values(given.get("inherited")):
                record.fields.pop(str(name), None)
            whole.parts.append(record)
        else:
            yield from filter(None, [top])
            top, wholes = record, {}
        if is_ours and "line" in given:
            wholes[str(given["line"])] = record
    yield from filter(None, [top])


def _written(name: str, values: list[Value]) -> Value | list[Value]:
    return values[0] if len(values) == 1 and not field_named(name).many else values


def _objects(path: Path) -> Iterator[tuple[str, Any]]:
    """A list with an item on each line streams too. Any other layout is read at once."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = _lines(file, path)
            head = [line for line in (next(lines, None), next(lines, None)) if line]
            is_list = bool(head) and head[0][1] == "["
            if head and not _is_whole(head[is_list][1] if len(head) > is_list else ""):
                yield from _at_once(path)
                return
            is_closed = not is_list
            for number, line in chain(head[is_list:], lines):
                if is_list and line == "]":
                    is_closed = True
                else:
                    yield f"line {number}", _parsed(line.removesuffix(","), path, number)
            if not is_closed:
                raise InputError(f"{path.name} ends before its list does")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not in UTF-8, as JSON has to be") from None
    except OSError as error:
        raise InputError(f"cannot read {path.name}: {error.strerror}") from None


def _lines(file: TextIO, path: Path) -> Iterator[tuple[int, str]]:
    for number, text in enumerate(iter(lambda: file.readline(MAX_BYTES + 1), ""), 1):
        if len(text) > MAX_BYTES:
            raise LimitError(f"{path.name}, line {number} is over {MAX_BYTES // 10**6} MB")
        if line := text.strip():
            yield number, line


def _is_whole(line: str) -> bool:
    return line.startswith("{") and line.removesuffix(",").endswith("}")


def _at_once(path: Path) -> Iterator[tuple[str, Any]]:
    if path.stat().st_size > MAX_BYTES:
        raise LimitError(f"{path.name} is over {MAX_BYTES // 10**6} MB; save it as JSON Lines")
    whole = _parsed(path.read_text(encoding="utf-8-sig"), path, 1)
    for number, given in enumerate(whole if isinstance(whole, list) else [whole], 1):
        yield f"item {number}", given


def _parsed(text: str, path: Path, line: int) -> Any:
    try:
        return json.loads(text, parse_constant=lambda _: None)
    except json.JSONDecodeError as error:
        where, problem = line + error.lineno - 1, error.msg.lower()
    except (ValueError, RecursionError):
        where, problem = line, "a number is too long, or the nesting too deep"
    raise InputError(f"{path.name}, line {where}: this is not JSON ({problem})")


def _of_export(given: _Object) -> Record:
    """An item, as the API gives it, does not say where its values came from."""
    left_out = DERIVED if "kind" in given else ()
    fields = {n: v for n, v in _fields(given["fields"]).items() if n not in left_out}
    page = f"#page={given['page']}" if given.get("page") else ""
    files = [name + page for name in _files(given.get("files") or given.get("path"))]
    start, end = (
        t if isinstance(t := given.get(k), int | float) else None for k in ("start", "end")
    )
    key = readable(key) if isinstance(key := given.get("key"), str) else None
    comments = listed if isinstance(listed := given.get("comments"), list) else ()
    return Record(fields, key, files, start=start, end=end, comments=comments)


def _of_plain(given: _Object) -> Record:
    naming = [name for name in given if name.lower() in _FILES]
    fields = _fields({name: value for name, value in given.items() if name not in naming})
    files = [file for name in naming for file in _files(given[name])]
    return Record({name: values for name, values in fields.items() if values}, files=files)


def _files(given: Any) -> list[str]:
    return [n for n in (given if isinstance(given, list) else [given]) if n and isinstance(n, str)]


def _fields(given: _Object) -> Fields:
    return {canonical(readable(name)): _values(value) for name, value in given.items() if name}


def _values(given: Any) -> list[Value]:
    values: list[Value] = []
    for value in given if isinstance(given, list) else [given]:
        if type(value) in (int, float) and abs(value) < _LARGEST:
            values.append(value)
        elif value not in (None, ""):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            values.append(readable(text))
    return values
