"""Warm searches by words through HTTP, among a million items, with encoding and metadata.

The peer is a FastAPI server with the same model on ONNX Runtime in float32, the fastest FAISS index
that has a recall of 0.99, and one look-up in the same catalogue. Unlike ours, it does not also
search the captions and tags. Each side's recall is of its own exact top ten. No query is repeated.
"""

import json
import sqlite3
import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import httpx2
import numpy as np
import uvicorn
from fastapi import FastAPI

from benchmarks import scan
from benchmarks.large_library import large_library
from benchmarks.serving import client_of, serving, wait_for_rehearsal
from benchmarks.setting import Result, Setting, model_folder, note
from findsight import Library
from findsight.encoders.siglip_files import VOCABULARY
from findsight.encoders.tokenizer import Tokenizer

ROWS = 1_000_000

_QUERIES = 50
_WARM_UP = 50  # other queries, since a server keeps the holders of the words that it has seen
_FIELDS = """
    SELECT node, name, fields.value FROM json_each(?) AS hit CROSS JOIN fields ON node = hit.value
"""


def run(setting: Setting) -> Result:
    folder = large_library(setting, setting.rows)
    captions = [own[0] for own in Setting(setting.data, 1000, None).captions().values()]
    queries, warm_up = captions[:_QUERIES], captions[-_WARM_UP:]
    with serving(folder) as (http, server):
        wait_for_rehearsal(server)
        ms, found = timed_searches(http, queries, warm_up)
        exact = ({"query": words, "k": 10, "exact": True} for words in queries)
        truth = [_ids(http.post("/api/search", json=body)) for body in exact]

    encode = _onnx_encoder(setting)
    with Library(folder) as library:
        ids, vectors = library.vectors()
    embeddings = np.stack([encode(words) for words in queries])
    peer_truth = [np.argpartition(-row, 10)[:10] for row in embeddings @ vectors.T]
    note("Building the indexes")
    everything = np.ones(len(vectors), np.bool_)
    best = scan.fastest(scan.faiss_indexes(vectors), vectors, everything, embeddings, peer_truth)
    with _peer(folder, lambda words: ids[best.search(encode(words))]) as http:
        peer_ms, peer_found = timed_searches(http, queries, warm_up[:5])
    return {
        "ratio": round(peer_ms / ms, 2),
        "rows": setting.rows,
        "ms": ms,
        "peer_ms": peer_ms,
        "recall": _recall(found, truth),
        "peer_recall": _recall(peer_found, [ids[rows] for rows in peer_truth]),
        "peer": best.name,
        "peer_index_ms": best.ms,
    }


def timed_searches(
    http: httpx2.Client, queries: list[str], warm_up: list[str]
) -> tuple[float, list[list[int]]]:
    """The median time in milliseconds, and the hits."""
    times, found = [], []
    for words in warm_up + queries:
        start = time.perf_counter()
        found.append(_ids(http.get("/api/search", params={"text": words, "k": 10})))
        times.append(time.perf_counter() - start)
    return round(1000 * statistics.median(times[len(warm_up) :]), 1), found[len(warm_up) :]


def _ids(reply: httpx2.Response) -> list[int]:
    return [hit["id"] for hit in reply.raise_for_status().json()["hits"]]


def _recall(found: list, truth: list) -> float:
    return round(
        statistics.fmean(np.isin(t, f).mean() for f, t in zip(found, truth, strict=True)), 4
    )


def _onnx_encoder(setting: Setting) -> Callable[[str], np.ndarray]:
    import onnxruntime  # once `setting` has switched its telemetry off

    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or FAISS would wait
    model = setting.onnx_folder() / "text.onnx"
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer(model_folder() / VOCABULARY.name)
    return lambda words: session.run(None, {"batch": np.array([tokenizer.encode(words)])})[0][0]


@contextmanager
def _peer(library: Path, search: Callable[[str], np.ndarray]) -> Iterator[httpx2.Client]:
    app = FastAPI(telemetry=dict.fromkeys(("tracing", "metrics", "logs", "auto_configure"), False))
    db = sqlite3.connect(library / "findsight.sqlite", check_same_thread=False)

    @app.get("/api/search")
    def answer(text: str) -> dict:
        hits = {id: {"id": id} for id in search(text).tolist()}
        for node, name, value in db.execute(_FIELDS, [json.dumps(list(hits))]):
            hits[node][name] = value
        return {"hits": list(hits.values())}

    server = uvicorn.Server(uvicorn.Config(app, "127.0.0.1", 0, log_level="warning"))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    while not server.started:
        time.sleep(0.05)
    port = server.servers[0].sockets[0].getsockname()[1]
    with closing(db), client_of(f"http://127.0.0.1:{port}") as http:
        yield http
        server.should_exit = True
        thread.join()
