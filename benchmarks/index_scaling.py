"""Index time, query time and memory as the corpus grows, beside bm25s with sentence-transformers.

    pip install ".[bench]"
    python benchmarks/index_scaling.py DATA [--sizes 10000 100000]

A passage is one sentence of a blog, so that the peers finish on a small machine. A query is a
paraphrased post. The peers only retrieve, sentence by sentence; penname also aligns and judges.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path

from common import apart, rows
from peers import Retrieval

import penname
from penname.text.sentences import sentences

QUERIES = 30


def cut(text):
    return [span.of(text) for span in sentences(text)]


def ours(passages, queries):
    penname.trace(queries[0], {0: passages[0]})
    with tempfile.TemporaryDirectory() as scratch:
        started = time.perf_counter()
        penname.index(dict(enumerate(passages)), Path(scratch, "index"))
        tracer = penname.Tracer(Path(scratch, "index"))
    ready = time.perf_counter()
    for query in queries:
        tracer.trace(query)
    return ready - started, (time.perf_counter() - ready) / len(queries)


def peers(passages, queries):
    retrieval, started = Retrieval(), time.perf_counter()
    retrieval.index(passages)
    ready = time.perf_counter()
    for query in queries:
        retrieval.nearest(query)
    return ready - started, (time.perf_counter() - ready) / len(queries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000])
    arguments = parser.parse_args()
    posts = (row["text"] for row in rows(arguments.data, "authors/blog_long"))
    pool = [s for s in itertools.chain.from_iterable(map(cut, posts)) if 40 <= len(s) <= 110]
    asked = [row["paraphrase"] for row in rows(arguments.data, "pairs/blog")[:QUERIES]]
    for size, side in itertools.product(arguments.sizes, (ours, peers)):
        (indexing, querying), peak = apart(side, pool[:size], asked)
        print(
            f"{len(pool[:size]):7} passages, {side.__name__:5}: index {indexing:6.1f} s, ", end=""
        )
        print(f"query {querying * 1000:5.0f} ms, {peak:.2f} GB at peak", flush=True)
