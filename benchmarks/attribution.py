"""Closed-set attribution beside a character n-gram SVM, and false naming among few candidates.

python benchmarks/attribution.py DATA essays|reuters|reuters_fifth|federalist|few [--queries N]
"""

import random

import numpy as np
from common import drawn, grouped, main, rows
from peers import svm

import penname


def by_author(some):
    return grouped(some, "author", "text")


def closed_set(known, asked):
    truth = np.array([row["author"] for row in asked])
    theirs = svm(by_author(known), [row["text"] for row in asked])
    lineup = penname.Lineup(by_author(known))
    results = [lineup.attribute(row["text"]) for row in asked]
    first = np.array([next(iter(result.scores)) for result in results])
    named = np.array([result.author is not None for result in results])
    print(f"{len(asked)} texts. Top-1: penname {np.mean(first == truth):.3f}", end="")
    print(f", SVM {np.mean(theirs == truth):.3f}")
    print(f"named rightly {np.mean(named & (first == truth)):.3f}", end="")
    print(f", wrongly {np.mean(named & (first != truth)):.3f}")


def essays(data, queries):
    known, asked = (rows(data, "lineup/essays", split=split) for split in ("known", "query"))
    closed_set(known, drawn(asked, queries))


def reuters(data, queries):
    known, asked = (rows(data, "authors/reuters_c50", kind=kind) for kind in ("train", "test"))
    closed_set(known, drawn(asked, queries))


def reuters_fifth(data, queries):
    """With ten of each author's fifty known articles."""
    known, asked = (rows(data, "authors/reuters_c50", kind=kind) for kind in ("train", "test"))
    fifth = [row for own in grouped(known, "author").values() for row in drawn(own, 10)]
    closed_set(fifth, drawn(asked, queries))


def federalist(data, _):
    papers = by_author(rows(data, "authors/federalist"))
    disputed, lineup = papers.pop("disputed"), penname.Lineup(papers)
    for result in map(lineup.attribute, disputed):
        first, chance = next(iter(result.probabilities.items()))
        print(f"first {first} at {chance:.2f}, named {result.author}")


def few(data, queries):
    """One text for each of 1, 2 or 5 candidates, in genres that calibration never saw."""
    rng = random.Random(0)
    for name in ("lineup/essays", "authors/reuters_c50"):
        texts = by_author(r for r in rows(data, name) if not r["split"].startswith("human_"))
        for size in (1, 2, 5):
            right = wrong = absent = 0
            for _ in range(trials := queries or 40):
                stranger, *names = rng.sample(sorted(texts), size + 1)
                taken = {author: rng.sample(texts[author], 2) for author in (stranger, *names)}
                lineup = penname.Lineup({author: taken[author][0] for author in names})
                named = lineup.attribute(taken[names[0]][1]).author
                right, wrong = right + (named == names[0]), wrong + (named not in (names[0], None))
                absent += lineup.attribute(taken[stranger][1]).author is not None
            print(f"{name}, {size} candidate(s), {trials} trials: named rightly {right}", end="")
            print(f", wrongly {wrong}, when the author is absent {absent}")


if __name__ == "__main__":
    main(__doc__, essays, reuters, reuters_fifth, federalist, few)
