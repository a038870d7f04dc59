"""DetectGPT (Mitchell et al. 2023): a model's own text loses likelihood when it is nudged."""

import itertools
import random
from collections.abc import Sequence

import numpy as np

from penname.errors import ModelError
from penname.models.generator import Seq2Seq
from penname.models.scorer import Scorer
from penname.models.strategies import Sampling

PERTURBATIONS = 20
_MASKED_SHARE, _SPAN = 0.15, 2
# A small T5 loses count of its gaps in anything much longer.
_WORDS_AT_ONCE = 40
_TRIES = 3


def perturbation_gap(words: list[str], scorer: Scorer, filler: Seq2Seq) -> float:
    """How many standard deviations likelier the text is than its perturbed copies."""
    texts = [" ".join(words), *perturbed(words, filler, PERTURBATIONS)]
    own, *others = (np.mean(scorer.surprisals(text)[1]) for text in texts)
    return float((np.mean(others) - own) / (np.std(others) or 1))


def perturbed(words: list[str], filler: Seq2Seq, count: int) -> list[str]:
    """Copies with some pairs of words filled in anew. A piece that fails every try stays."""
    rng, tokenizer = random.Random(0), filler.tokenizer
    marks = tokenizer.convert_tokens_to_ids([f"<extra_id_{i}>" for i in range(_WORDS_AT_ONCE)])
    if len(set(marks)) == 1:
        raise ModelError("DetectGPT needs a T5 model to fill in its gaps.")
    cut = [words[i : i + _WORDS_AT_ONCE] for i in range(0, len(words), _WORDS_AT_ONCE)]
    pieces = [" ".join(piece) for piece in cut] * count
    waiting = list(range(len(pieces)))
    for attempt in range(_TRIES):
        kept = [_around_gaps(cut[i % len(cut)], rng) for i in waiting]
        sources = (_with_marks(parts, marks, filler) for parts in kept)
        outputs = filler.complete(sources, Sampling(1, 1.0, 0.96, seed=attempt))
        for place, parts, (tokens,) in zip(list(waiting), kept, outputs, strict=True):
            if fills := _fills(tokens or [], marks[: len(parts)], filler):
                joined = (f"{part} {fill}" for part, fill in zip(parts, [*fills, ""], strict=True))
                pieces[place] = " ".join(" ".join(joined).split())
                waiting.remove(place)
    return [" ".join(pieces[i : i + len(cut)]) for i in range(0, len(pieces), len(cut))]


def _around_gaps(words: list[str], rng: random.Random) -> list[str]:
    places = range(rng.randrange(min(_SPAN + 1, len(words))), len(words), _SPAN + 1)
    starts = sorted(rng.sample(places, max(1, round(_MASKED_SHARE * len(words) / _SPAN))))
    ends = zip([0, *(start + _SPAN for start in starts)], [*starts, len(words)], strict=True)
    return [" ".join(words[a:b]) for a, b in ends]


def _with_marks(parts: list[str], marks: list[int], filler: Seq2Seq) -> list[int]:
    encoded = filler.tokenizer(parts, add_special_tokens=False).input_ids
    ends = [*marks[: len(parts) - 1], filler.tokenizer.eos_token_id]
    return [token for ids, end in zip(encoded, ends, strict=True) for token in (*ids, end)]


def _fills(tokens: Sequence[int], marks: list[int], filler: Seq2Seq) -> list[str] | None:
    """What stands between one mark and the next, if every mark came in its turn."""
    places = [place for place, token in enumerate(tokens) if token in marks][: len(marks)]
    if [tokens[place] for place in places] != marks:
        return None
    return [filler.text_of(tokens[a + 1 : b]) for a, b in itertools.pairwise(places)]
