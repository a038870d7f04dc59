"""Fitting the probability that an aligned stretch really came from its source."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from penname.forensics.tracing.alignment import Candidate
from penname.forensics.tracing.embedded import Embedded, Id
from penname.forensics.tracing.measuring import WORD_ORDER, measured_candidates
from penname.forensics.tracing.tracer import (
    DOUBTFUL,
    Tracer,
    is_close_call,
    log_odds_of,
    measure_inverted,
    measure_tokens,
)
from penname.text.rows import files_under, read_records
from penname.text.sentences import sentences
from penname.training.pairs import Pair, cleaned

_PAIRS_A_FILE = 300
_SHARED_OPENING = 35
_MOST_CLOSE_CALLS = 150
# The share of words in common, in order, above which two texts are not independent.
_REPEATED = 0.45
# Texts on one subject are scarce here, and the usual case for a class's essays.
_SAME_SUBJECT = 3


class Case(NamedTuple):
    """A text, and the source of the characters in `copied`, if that source is in the corpus."""

    text: str
    source: Id | None = None
    copied: range = range(0)


class Example(NamedTuple):
    text: Embedded
    found: Candidate
    features: list[float]
    is_true: bool
    weight: float


def calibrate_trace(data: Path, device: str = "auto") -> dict[str, Any]:
    found = [example for trial in trials(data) for example in examples(*trial, device)]
    first = _fitted([e.features for e in found], found, hidden=(12,), penalty=6)
    doubtful = [e for e in found if DOUBTFUL[0] < expit(log_odds_of(e.features, first)) < 0.997]
    longer = [[*e.features, *measure_tokens(e.text, e.found, device)] for e in doubtful]
    closer = _fitted(longer, doubtful, hidden=(8,), penalty=5)
    scored = [
        (e, (log_odds_of(e.features, first) + log_odds_of(some, closer)) / 2)
        for e, some in zip(doubtful, longer, strict=True)
    ]
    close = [(e, odds) for e, odds in scored if is_close_call(e.text, e.found, odds, device)]
    close = random.Random(0).sample(close, min(len(close), _MOST_CLOSE_CALLS))
    again = [[odds, *measure_inverted(e.text, e.found, device)] for e, odds in close]
    second = _fitted(again, [e for e, _ in close], hidden=(), penalty=3)
    counts = {"stretches": len(found), "doubtful": len(doubtful), "close_calls": len(close)}
    return {"first": first, "closer": closer, "second": second, **counts}


def trials(data: Path) -> Iterator[tuple[dict[Id, str], list[Case]]]:
    """Corpora of sources, each with texts to trace against it."""
    rng, practice = random.Random(0), data / "practice" / "lineup"
    for file in [practice / "pairs.jsonl.gz", *files_under(data / "pairs")]:
        # Machine-written originals come in families that answer one prompt almost alike.
        rows = [r for r in read_records(file) if r.get("source_kind") != "machine"]
        valid = [r for r in rows if r.get("split", "valid") == "valid"]
        pairs = {r["original"][:60]: cleaned(Pair(r["original"], r["paraphrase"])) for r in valid}
        if len(usable := [pair for pair in pairs.values() if all(pair)]) > 20:
            yield _hidden_paraphrases(rng.sample(usable, min(len(usable), _PAIRS_A_FILE)), rng)
    yield _same_subjects([r["text"] for r in read_records(practice / "machine.jsonl.gz")])
    # A blogger's other posts return to the same people, places and turns of phrase.
    posts = [row["original"] for row in read_records(practice / "pairs.jsonl.gz")]
    others = [Case(row["text"]) for row in read_records(practice / "known.jsonl.gz")]
    yield dict(enumerate(posts)), others
    essays = [row["text"] for row in read_records(practice / "learners.jsonl.gz")]
    yield dict(enumerate(essays[::2])), [Case(essay) for essay in essays[1::2]]


def examples(sources: dict[Id, str], cases: Sequence[Case], device: str) -> Iterator[Example]:
    tracer = Tracer(sources, device=device)
    for case in cases:
        text = tracer.embedded(case.text)
        unmasked = np.zeros(len(text.spans), bool)
        regions = tracer.retriever.search(text).regions
        for found, features in measured_candidates(text, regions, unmasked):
            start, end = text.span(found.sentences)
            inside = min(end, case.copied.stop) - max(start, case.copied.start)
            is_true = found.source.id == case.source and 2 * inside > end - start
            # Stray stretches of the true source, and boilerplate that the corpora really repeat,
            # are neither finds nor false accusations.
            if is_true or (found.source.id != case.source and features[WORD_ORDER] < _REPEATED):
                yield Example(text, found, features, is_true, 1 if case.copied else _SAME_SUBJECT)


def _hidden_paraphrases(pairs: list[Pair], rng: random.Random) -> tuple[dict[Id, str], list[Case]]:
    """Some of each paraphrase between two other texts. A third of the sources are withheld."""
    withheld, cases = len(pairs) // 3, []
    for number, pair in enumerate(pairs):
        paraphrase = pair.original if rng.random() < 0.05 else pair.paraphrase
        spans = sentences(paraphrase)
        part = paraphrase[: spans[min(len(spans), rng.choice([2, 3, 6, 6, 6])) - 1].end]
        before, after = (rng.choice(pairs[:withheld]).original for _ in range(2))
        before, after = (
            before[sentences(before)[-2:][0].start :],
            after[: sentences(after)[:2][-1].end],
        )
        copied = range(len(before) + 1, len(before) + 1 + len(part))
        cases.append(Case(f"{before} {part} {after}", number, copied))
    return {n: pair.original for n, pair in enumerate(pairs) if n >= withheld}, cases


def _same_subjects(texts: list[str]) -> tuple[dict[Id, str], list[Case]]:
    """Texts that went on independently from one opening, with that opening cut off."""
    families = defaultdict(list)
    for text in texts:
        if len(words := text.split()) > 2 * _SHARED_OPENING:
            families[text[:80]].append(" ".join(words[_SHARED_OPENING:]))
    kin = [family for family in families.values() if len(family) > 1]
    return {n: f[0] for n, f in enumerate(kin)}, [Case(text) for f in kin for text in f[1:]]


def _fitted(
    rows: list[list[float]], found: list[Example], hidden: tuple[int, ...], penalty: float
) -> list[Any]:
    """The layers for `log_odds_of`, with the standardisation folded into the first."""
    features = np.array(rows)
    mean, spread = features.mean(0), features.std(0) + 1e-9
    model = MLPClassifier(
        hidden, "tanh", solver="lbfgs", alpha=penalty, max_iter=2000, random_state=0
    )
    model.fit((features - mean) / spread, [e.is_true for e in found], [e.weight for e in found])
    model.coefs_[0] /= spread[:, None]
    model.intercepts_[0] -= mean @ model.coefs_[0]
    return [
        np.vstack(layer).tolist() for layer in zip(model.coefs_, model.intercepts_, strict=True)
    ]
