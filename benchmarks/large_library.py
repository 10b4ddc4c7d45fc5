"""A library of any size that is whole: every default descriptor, a full catalogue, and previews.

Item n takes its preview, caption and the top half of its descriptors from one real photo, and the
bottom half from another. Folders of a hundred stand for one outing, with one camera, day and town.
"""

import json
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from benchmarks.add import copied
from benchmarks.setting import Setting, note
from benchmarks.synthetic import joined
from findsight import Library
from findsight.catalogue.gazetteer import gazetteer
from findsight.catalogue.values import Source
from findsight.catalogue.view import Catalogue
from findsight.core.dates import parse_date
from findsight.core.text import fold
from findsight.descriptors.methods.fingerprint import unpack
from findsight.descriptors.methods.subject import Subject
from findsight.encoders.siglip import MODEL_ID
from findsight.search.coverage import open_columns
from findsight.store.database import scalar, set_setting
from findsight.store.folder import CATALOGUE_NAME, Store

ROOT = "/synthetic"  # which is offline, like a drive in a cupboard
FOLDER_SIZE = 100

_BOXES = 40  # at the top, which share the folders
_VIDEO_EVERY = 20  # folders, one is instead a video of that many shots
_COPY_EVERY = 1000  # items, one is a copy of the one before
_SHOT_SECONDS = 5
_PIECE = 8192  # rows that are made at once
_CAMERAS = ["Apple iPhone 13", "Canon EOS 5D", "Nikon D750", "Panasonic DMC-LC20", "Sony ILCE-7"]

# Previews are kept by content. This lets a million contents borrow those of the real photos.
_BORROWING = """
    ALTER TABLE previews RENAME TO own;
    CREATE TABLE borrowed (hash BLOB PRIMARY KEY, lender INTEGER) WITHOUT ROWID;
    CREATE TABLE lenders (id INTEGER PRIMARY KEY, checksum INTEGER, jpeg BLOB);
    CREATE VIEW previews AS SELECT * FROM own
        -- Unless the types agree, SQLite reads every JPEG even to list the keys.
        UNION ALL SELECT hash, CAST(0 AS INTEGER), checksum, jpeg
        FROM borrowed JOIN lenders ON id = lender;
    CREATE TRIGGER put INSTEAD OF INSERT ON previews BEGIN
        REPLACE INTO own VALUES (new.hash, new.position, new.checksum, new.jpeg);
    END;
    CREATE TRIGGER removed INSTEAD OF DELETE ON previews BEGIN
        DELETE FROM own WHERE hash = old.hash AND position = old.position;
        DELETE FROM borrowed WHERE hash = old.hash;
    END;
"""


def large_library(setting: Setting, count: int) -> Path:
    """One with `count` items. `--keep` names a folder in which it is built only once."""
    home = setting.keep or setting.scratch
    folder, real = home / str(count), home / "real"
    schema = resources.files("findsight.store").joinpath("schema.sql").read_bytes()
    stamp = folder / "schema"  # a new schema needs a new catalogue, but no new descriptors
    if stamp.exists() and stamp.read_bytes() == schema:
        return folder
    captions = setting.captions(1000)
    if not real.exists():
        with Library(unfinished := setting.scratch / "unfinished") as library:
            library.add(copied(setting, captions))
        shutil.move(unfinished, real)  # so that an interrupted run keeps no half of it
    with closing(sqlite3.connect(real / CATALOGUE_NAME)) as db:
        query = "SELECT node, name FROM files WHERE present ORDER BY node"
        nodes, names = zip(*db.execute(query), strict=True)
    photos = np.random.default_rng(0).integers(len(nodes), size=count)
    photos[_COPY_EVERY - 1 :: _COPY_EVERY] = photos[_COPY_EVERY - 2 : -1 : _COPY_EVERY]
    if not stamp.exists():
        note(f"Describing {count:,} items")
        shutil.rmtree(folder, ignore_errors=True)
        _write_pictures(folder, real, list(nodes), photos)
    note(f"Cataloguing {count:,} items")
    # The first caption of each photo is left for queries.
    by_name = {photo.name.encode(): own[1:] for photo, own in captions.items()}
    _write_catalogue(folder, photos, [by_name.get(name, []) for name in names])
    stamp.write_bytes(schema)
    return folder


def _write_pictures(folder: Path, real: Path, nodes: list[int], photos: np.ndarray) -> None:
    with closing(Store(real)) as source, Catalogue(source.catalogue).view() as view:
        pictures = view.table.picture[nodes]
        rows = {d: column.rows(pictures) for d, column in open_columns(source, view).items()}
        previews = [source.previews.get(view.preview_key(node)) for node in nodes]
    with closing(Store(folder)) as store:
        with store.previews.database.read():  # creates the file
            pass
        for descriptor, real_rows in rows.items():
            for start, piece in _descriptors(descriptor, real_rows, photos):
                keys = np.arange(start, start + len(piece)) + 1
                store.columns.append(descriptor.layout(MODEL_ID), keys, piece)
    _write_previews(folder / "previews.sqlite", photos, previews)


def _write_catalogue(folder: Path, photos: np.ndarray, captions: list[list[str]]) -> None:
    """In place of the one that is there, of which only the list of segments stays."""
    with closing(sqlite3.connect(folder / CATALOGUE_NAME)) as db:
        segments = db.execute("SELECT * FROM segments").fetchall()
    shutil.rmtree(fresh := folder / "fresh", ignore_errors=True)
    Store(fresh).close()
    with _bulk(fresh / CATALOGUE_NAME) as db:
        db.executemany("INSERT INTO segments VALUES (?, ?, ?, ?, ?)", segments)
        _write_nodes(db, len(photos))
        db.executemany(
            "INSERT INTO fields (node, name, source, wins, value, folded, low, high)"
            f" VALUES (?, ?, {Source.FILE:d}, 1, ?, ?, ?, ?)",
            _fields(photos, captions),
        )
        set_setting(db, "places_named", scalar(db, "SELECT max(id) FROM nodes"))
    (fresh / CATALOGUE_NAME).replace(folder / CATALOGUE_NAME)
    shutil.rmtree(fresh)


def _descriptors(
    descriptor: Any, real: np.ndarray, photos: np.ndarray
) -> Iterator[tuple[int, np.ndarray]]:
    pairing, random = np.random.default_rng(1), np.random.default_rng(2)
    if isinstance(descriptor, Subject):
        # Noise with the covariance of the real vectors, which would otherwise form islands.
        vectors = descriptor.export(real)
        mean = vectors.mean(axis=0)
        mixtures = random.standard_normal((_PIECE, len(real)), np.float32) / len(real) ** 0.5
        noise = mixtures @ (vectors - mean)
    for start in range(0, len(photos), _PIECE):
        top = photos[start : start + _PIECE]
        bottom = pairing.integers(len(real), size=len(top))
        if isinstance(descriptor, Subject):
            piece = vectors[top] + vectors[bottom]
            for _ in range(2):
                piece += noise[random.integers(_PIECE, size=len(top))]
            piece = descriptor.quantise(piece / np.sqrt(np.vecdot(piece, piece))[:, None])
        elif descriptor.name == "fingerprint":
            # Scrambled, or each item would be a copy of all others that share its photo.
            numbers = np.arange(start, start + len(top)) + 1
            seeds = (numbers - (numbers % _COPY_EVERY == 0)).astype(np.uint64)
            for _ in range(2):
                seeds *= np.uint64(0x9E3779B97F4A7C15)
                seeds ^= seeds >> np.uint64(32)
            codes, _ = unpack(piece := real[top])
            codes ^= seeds[:, None] * (codes != 0)
        else:
            piece = joined(descriptor, real[top], real[bottom])
        yield start, piece


def _write_previews(path: Path, photos: np.ndarray, previews: list[bytes | None]) -> None:
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(_BORROWING)
        lenders = ((photo, crc32(jpeg or b""), jpeg) for photo, jpeg in enumerate(previews))
        db.executemany("INSERT INTO lenders VALUES (?, ?, ?)", lenders)
        db.execute(
            "INSERT INTO borrowed SELECT CAST(printf('%032d', key + 1) AS BLOB), value"
            " FROM json_each(?)",
            [json.dumps(photos.tolist())],
        )


@contextmanager
def _bulk(path: Path) -> Iterator[sqlite3.Connection]:
    """Without triggers and indexes, which are many times cheaper to make afterwards."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000; BEGIN")
        query = "SELECT type, name, sql FROM sqlite_master WHERE type IN ('index', 'trigger')"
        extras = db.execute(f"{query} AND sql NOT NULL").fetchall()
        for kind, name, _ in extras:
            db.execute(f"DROP {kind} {name}")
        yield db
        db.execute("UPDATE nodes SET revision = id")
        db.execute(
            "INSERT INTO words (rowid, folded) SELECT id, folded FROM fields WHERE folded > ''"
        )
        for *_, statement in extras:
            db.execute(statement)
        db.execute("COMMIT")
        db.execute("PRAGMA journal_mode = WAL")


def _write_nodes(db: sqlite3.Connection, count: int) -> None:
    """Item n is node n. Then come the folders and videos, the boxes, and the root."""
    groups = range(-(-count // FOLDER_SIZE))
    first_box = count + 1 + len(groups)
    root = first_box + _BOXES
    folders = [(root, None, ROOT)]
    folders += [(first_box + box, root, f"{ROOT}/box {box}") for box in range(_BOXES)]
    files = "INSERT INTO files (node, folder, name, stem, content, identity, present)"
    nodes = "INSERT INTO nodes (id, kind, parent, position, picture)"
    for group in groups:
        node, box, cover = count + 1 + group, group % _BOXES, group * FOLDER_SIZE + 1
        if _is_video(group):
            db.execute(f"{nodes} VALUES (?, 'video', ?, NULL, ?)", [node, first_box + box, cover])
            row = node, first_box + box, b"%d.mp4" % group, group, cover, node
            db.execute(f"{files} VALUES (?, ?, ?, ?, ?, ?, 1)", row)
        else:
            folders.append((node, first_box + box, f"{ROOT}/box {box}/roll {group}"))
    for node, parent, path in folders:
        db.execute(f"{nodes} VALUES (?, 'folder', ?, NULL, NULL)", [node, parent])
        db.execute("INSERT INTO folders (node, path) VALUES (?, ?)", [node, path.encode()])
    db.execute("INSERT INTO roots (path, is_file) VALUES (?, 0)", [ROOT.encode()])

    numbers = f"WITH n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < {count})"
    group, place = f"((id - 1) / {FOLDER_SIZE})", f"((id - 1) % {FOLDER_SIZE})"
    parent, is_shot = f"{count + 1} + {group}", f"{group} % {_VIDEO_EVERY} = 1"
    for statement in (
        "INSERT INTO contents (id, hash, fields)"
        " SELECT id, CAST(printf('%032d', id) AS BLOB), '{}' FROM n",
        "INSERT INTO pictures (id, content, position, width, height)"
        " SELECT id, id, 0, 224, 224 FROM n",
        f"{nodes} SELECT id, iif({is_shot}, 'shot', 'picture'), {parent},"
        f" iif({is_shot}, {place}, NULL), id FROM n",
        f"{files} SELECT id, {parent}, CAST(printf('IMG_%d.JPG', id) AS BLOB), 'img_' || id, id,"
        f" id, 1 FROM n WHERE NOT {is_shot}",
        f"INSERT INTO shots SELECT id, {place} * {_SHOT_SECONDS}, ({place} + 1) * {_SHOT_SECONDS}"
        f" FROM n WHERE {is_shot}",
        f"INSERT INTO keyframes SELECT id, id, {place} * {_SHOT_SECONDS} FROM n WHERE {is_shot}",
    ):
        db.execute(f"{numbers} {statement}")


def _fields(photos: np.ndarray, captions: list[list[str]]) -> Iterator[tuple[Any, ...]]:
    """Four folders in ten have a place, and half have captions and tags, where their photos do."""
    random, towns = np.random.default_rng(3), gazetteer().largest(-90, -180, 90, 180, 300)
    for group, start in enumerate(range(0, len(photos), FOLDER_SIZE)):
        day = datetime(2000, 1, 1) + timedelta(days=int(random.integers(9000)), hours=8)
        town = towns[random.zipf(1.3) % len(towns)]
        is_old, is_placed, is_captioned = random.random(3) < (0.05, 0.4, 0.5)
        shared = [_text("folder", f"roll {group}"), _number("width", 224), _number("height", 224)]
        if is_placed:
            shared += [_text("city", town.name), _text("country", town.country)]
        if is_old:
            shared.append(_date(f"{random.integers(186, 199)}0s"))
        else:
            shared.append(_text("camera", _CAMERAS[group % len(_CAMERAS)]))
        if _is_video(group):
            shared += [_text("name", f"{group}.mp4"), _text("format", "mp4")]
            yield from ((len(photos) + 1 + group, *field) for field in shared)
            continue
        shared.append(_text("format", "jpeg"))
        first = day.toordinal() * 86_400 + 8 * 3600
        spots = random.normal((town.latitude, town.longitude), 0.05, (FOLDER_SIZE, 2))
        for place, photo in enumerate(photos[start : start + FOLDER_SIZE].tolist()):
            node = start + place + 1
            own = [("name", f"IMG_{node}.JPG", f"img {node} jpg", None, None), *shared]
            own.append(_number("size", 10_000 + node * 7919 % 5_000_000))
            if not is_old:
                moment, second = day + timedelta(minutes=place), first + 60 * place
                own.append(("date", moment.isoformat(), None, second, second))
            if is_placed:
                own += map(_number, ("latitude", "longitude"), spots[place].tolist())
            if is_captioned and captions[photo]:
                own += _description(captions[photo][node % len(captions[photo])])
            yield from ((node, *field) for field in own)


def _is_video(group: int) -> bool:
    return group % _VIDEO_EVERY == 1


@lru_cache(maxsize=8192)
def _description(caption: str) -> list[tuple[Any, ...]]:
    tags = sorted(set(fold(caption).split()), key=lambda word: (-len(word), word))[:2]
    return [_text("caption", caption), *(_text("tag", tag) for tag in tags)]


def _text(name: str, text: str) -> tuple[Any, ...]:
    return name, text, fold(text), None, None


def _number(name: str, number: float) -> tuple[Any, ...]:
    return name, number, None, number, number


def _date(text: str) -> tuple[Any, ...]:
    start, end = parse_date(text)
    return "date", text, None, start, end - 1
