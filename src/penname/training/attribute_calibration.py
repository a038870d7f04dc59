"""Fitting the fused attributor's probabilities on simulated line-ups of authors it never learnt."""

import functools
import itertools
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from scipy import sparse

from penname.forensics.cohorts import Cohort
from penname.forensics.comparison import Scores
from penname.forensics.fusion import (
    CONDITIONS,
    FEATURES,
    LIKENESSES,
    Fusion,
    can_be_inverted,
    embedded,
    inverted,
    log_ratios,
)
from penname.forensics.gate import is_over_gate, paraphrase_odds
from penname.style.interface import StyleEncoder, Vectors, dot, passages_of
from penname.text.rows import files_under, read_records

# Passages by author. A genre whose authors are unknown has one text for each "author".
Writers = list[list[str]]

_SIZES = (1, 1, 2, 2, 3, 5, 10, 25, 100)
_MORE_SIZES = (10, 25, 25, 40, 40, 40)
_ROUNDS = 6
_ALIKE_SHARE = 0.3
_KNOWN_PASSAGES, _ASKED_PASSAGES = 60, 14
_LEAST_AUTHORS, _MOST_AUTHORS = 40, 60
_KEPT_COLUMNS = 6000


class Trial(NamedTuple):
    """`answer` is the author's row, or None where the author is not a candidate."""

    genre: str
    features: Scores
    conditions: Scores
    answer: int | None


def known_genres(data: Path) -> dict[str, tuple[Writers, Writers]]:
    """Each corpus's authors: passages from early in their writing, and from its very end.

    The two are least likely to share a subject. `train` authors fill up a corpus with few `valid`.
    """
    genres = {}
    for file in files_under(data / "authors"):
        rows = read_records(file)
        valid, train = (
            [*_grouped([row for row in rows if row["split"] == split], "author", "text").values()]
            for split in ("valid", "train")
        )
        if writers := valid[:_MOST_AUTHORS] + train[: max(0, _LEAST_AUTHORS - len(valid))]:
            early = [passages[: len(passages) * 2 // 3 or 1] for passages in writers]
            genres[file.name.partition(".")[0]] = (
                [
                    some[:: 1 + len(some) // (2 * _KNOWN_PASSAGES)][:_KNOWN_PASSAGES]
                    for some in early
                ],
                [p[len(k) :][-_ASKED_PASSAGES:] for p, k in zip(writers, early, strict=True)],
            )
    return genres


def unsigned_genres(data: Path) -> dict[str, Writers]:
    """Texts of one kind by strangers: news, law, science, reviews, a class's essays and so on."""
    domains = defaultdict(set)
    for row in read_records(data / "pairs" / "l2r.jsonl.gz"):
        if row["split"] == "valid":
            domains[row["domain"]].add(row["original"])
    essays = read_records(data / "practice" / "lineup" / "learners.jsonl.gz")
    domains["essays"] = {row["text"] for row in essays}
    return {name: [passages_of(text) for text in sorted(texts)] for name, texts in domains.items()}


def practice_pairs(data: Path) -> list[Writers]:
    """Each practice author's passages as written, and then as paraphrased."""
    pairs = read_records(data / "practice" / "lineup" / "pairs.jsonl.gz")
    return [[*_grouped(pairs, "author", side).values()] for side in ("original", "paraphrase")]


def learn_cohorts(data: Path, encoders: Mapping[str, StyleEncoder]) -> dict[str, Cohort]:
    genres = [early for early, _ in known_genres(data).values()] + [*unsigned_genres(data).values()]
    originals, paraphrases = practice_pairs(data)
    queries = [embedded(encoders, some, _inversions(some)).whole for some in paraphrases]
    cohorts = {}
    for name, encoder in encoders.items():
        groups = [encoder.embed([passages[:5] for passages in writers]) for writers in genres]
        spreads = [dot(some, some)[np.triu_indices(some.shape[0], 1)].std() for some in groups]
        written = encoder.embed(originals)
        stack = sparse.vstack if sparse.issparse(written) else np.vstack
        rewritten = stack([query[name] for query in queries])
        cohorts[name] = Cohort(
            stack([*map(_mean, groups)]),
            float(np.median(spreads)),
            stack([_mean(rewritten), _mean(rewritten - written)]),
        )
    return cohorts


def _mean(vectors: Vectors) -> Vectors:
    mean = np.asarray(vectors.sum(0) / vectors.shape[0], np.float32).ravel()
    if not sparse.issparse(vectors):
        return mean[None]
    # Only what several writers share: that is statistics, and nobody's text.
    mean[np.bincount(vectors.indices, minlength=len(mean)) < 3] = 0
    mean[abs(mean) < np.sort(abs(mean[mean != 0]))[-_KEPT_COLUMNS:][0]] = 0
    return sparse.csr_array(mean[None])


_UNDONE: dict[str, tuple[str, ...]] = {}


def _inversions(passages: list[str]) -> list[tuple[str, ...]]:
    """Passages recur from trial to trial, so each is inverted once."""
    if new := [passage for passage in passages if passage not in _UNDONE]:
        # A scrap alone may not pass for English.
        new = new if can_be_inverted(new) else passages
        _UNDONE.update(zip(new, zip(*inverted(new), strict=True), strict=True))
    return list(zip(*(_UNDONE[passage] for passage in passages), strict=True))


def trials(
    data: Path, encoders: Mapping[str, StyleEncoder], cohorts: Mapping[str, Cohort]
) -> Iterator[Trial]:
    rng = random.Random(0)
    odds = functools.cache(paraphrase_odds)

    def line_up(
        genre: str, known: Writers, asked: Sequence[Writers], size: int, signed: bool = True
    ) -> Iterator[Trial]:
        """`asked` holds versions of each writer's other passages. Half who are asked are absent."""
        order = rng.sample(range(len(known)), len(known))
        if signed and rng.random() < _ALIKE_SHARE:
            # Writers on like subjects, as a class or a newsroom would be.
            vectors = encoders["subject"].embed(known)
            nearest = np.argsort(-vectors @ vectors[order[0]])[: 2 * size + 2].tolist()
            order = rng.sample(nearest, len(nearest))
        present, absent = order[:size], order[size:]
        fusion = Fusion([known[i] for i in present], encoders, cohorts)
        each = min(size, len(absent), 24) + 1
        for version, writer in itertools.product(asked, present[: each * signed] + absent[:each]):
            count = rng.choice([1, 2, 4, 6, 8, 30])
            start = rng.randint(0, max(0, len(version[writer]) - count))
            if passages := version[writer][start : start + count]:
                answer = present.index(writer) if writer in present else None
                # The gate seldom opens for a person's own text, and is slow to ask.
                is_gated = len(asked) > 1 and is_over_gate(passages, [*map(odds, passages)])
                some = _inversions(passages) if is_gated and can_be_inverted(passages) else []
                features = fusion.features(fusion.embed(passages, some))
                yield Trial(genre, features, fusion.conditions(passages, some), answer)

    practice = data / "practice" / "lineup"
    known = list(_grouped(read_records(practice / "known.jsonl.gz"), "author", "text").values())
    asked = practice_pairs(data)
    for size in _SIZES * _ROUNDS:
        yield from line_up("practice", known, asked, min(size, 80))
    for genre, (early, late) in known_genres(data).items():
        for size in _SIZES * (_ROUNDS // 2) + _MORE_SIZES:
            amount = rng.choice([2, 5, 10, 30, _KNOWN_PASSAGES, _KNOWN_PASSAGES])
            # Candidates seldom come with equal amounts of writing.
            known = [some[: rng.randint(amount // 2 + 1, amount)] for some in early]
            yield from line_up(genre, known, [late], min(size, len(early) * 4 // 5))
    for genre, writers in unsigned_genres(data).items():
        for size in (1, 2, 5, 10) * (_ROUNDS if genre == "essays" else 1):
            yield from line_up(genre, writers, [writers], min(size, len(writers) // 2), False)


def fit_weights(found: Sequence[Trial]) -> list[list[float]]:
    """Maximise the likelihood of the right answers, at even odds that the author is present."""
    features, conditions = (
        torch.from_numpy(np.concatenate(part))
        for part in zip(*(t[1:3] for t in found), strict=True)
    )
    sizes = torch.tensor([len(trial.features) for trial in found])
    owners = torch.repeat_interleave(sizes)
    is_present = torch.tensor([trial.answer is not None for trial in found])
    right = sizes.cumsum(0) - sizes + torch.tensor([trial.answer or 0 for trial in found])
    weights = torch.zeros(CONDITIONS, FEATURES + 1, dtype=torch.float64)
    weights[0, :-1] = -2
    optimizer = torch.optim.LBFGS(
        [weights.requires_grad_()], max_iter=300, line_search_fn="strong_wolfe"
    )

    def loss() -> Any:
        optimizer.zero_grad()
        odds = log_ratios(features, conditions, weights).clamp(max=200) - sizes[owners].log()
        totals = odds.new_ones(len(found)).index_add(0, owners, odds.exp()).log()
        surprise = totals - odds[right] * is_present
        value = surprise[is_present].mean() + surprise[~is_present].mean()
        value = value + 1e-3 * weights[1:].square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    return weights.tolist()


def strangers(found: Sequence[Trial]) -> tuple[Scores, Scores]:
    """The likenesses and conditions of a few wrong candidates from each trial."""
    taken = [
        (trial.features[row, LIKENESSES], trial.conditions[row])
        for trial in found
        for row in range(min(len(trial.features), 6))
        if row != trial.answer
    ]
    return np.array([row for row, _ in taken]), np.array([row for _, row in taken])


def _grouped(rows: Sequence[Mapping[str, Any]], key: str, field: str) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row[key]):
        grouped[row[key]] += passages_of(row[field])
    return grouped
