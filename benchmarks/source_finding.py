"""The equal error rate of finding each paraphrase's original among all the originals.

python benchmarks/source_finding.py DATA [--split test] [--queries N]
"""

import argparse
import random
from pathlib import Path

import bm25s
import numpy as np
from common import rows

import penname
from penname.measures.rates import equal_error_rate


def measure(pairs, queries):
    originals = sorted({pair["original"] for pair in pairs})
    pairs = random.Random(0).sample(pairs, min(queries or len(pairs), len(pairs)))
    truth = np.array([[pair["original"] == text for text in originals] for pair in pairs])
    tracer = penname.Tracer(dict(enumerate(originals)))
    ours = np.full(truth.shape, -1e3)
    for row, pair in zip(ours, pairs, strict=True):
        # These are the `scores` of `trace`, without the time spent on finding passages.
        scores = tracer.retriever.search(tracer.embedded(pair["paraphrase"])).nearest
        row[list(scores)] = list(scores.values())
    options = {"return_ids": False, "show_progress": False}
    peer = bm25s.BM25()
    peer.index(bm25s.tokenize(originals, **options), show_progress=False)
    words = bm25s.tokenize([pair["paraphrase"] for pair in pairs], **options)
    theirs = np.array([peer.get_scores(query or [""]) for query in words])
    print(f"{len(pairs)} paraphrases, {len(originals)} originals")
    for name, scores in (("penname", ours), ("BM25", theirs)):
        top = truth[range(len(pairs)), scores.argmax(1)].mean()
        print(f"  {name:8} EER {equal_error_rate(truth, scores):.4f}, top-1 {top:.3f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--queries", type=int)
    arguments = parser.parse_args()
    for name in ("pairs/l2r", "pairs/imbd"):
        print(name, end=": ")
        pairs = [row for row in rows(arguments.data, name) if row["split"] == arguments.split]
        measure(pairs, arguments.queries)
