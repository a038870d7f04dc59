"""penname beside its peers: the same input in turn, in one process, on the same cores.

    python benchmarks/races.py [--pairs FILE] [--rounds N] [RACE...]

Each round has its own input. Loading is not timed, and a ratio is the median of the rounds' ratios.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import peers
import torch
from common import apart, timing_parser
from workload import Workload

import penname
from penname import defaults
from penname.inversion.scoring import bleu
from penname.models.scorer import load_scorer
from penname.obfuscation.wordnet import synonyms

_WARM_UP = "This short sentence merely loads the models."


class Race(NamedTuple):
    """The first side is ours. `quality` takes a round's number and a side's answer."""

    sides: dict[str, Callable]
    given: Callable
    quality: Callable | None = None
    measure: str = ""
    warm_up: object = _WARM_UP


class Credulous:
    """The recipes also check their edits for entailment, which the plain ones do not."""

    def follows(self, pairs):
        return [1.0] * len(pairs)


def _each(function):
    return lambda texts: [*map(function, texts)]


def _inversions(work, **others):
    return Race(
        {"penname": lambda text: penname.invert(text, peers.SAMPLES, entailment=None).samples}
        | others,
        lambda turn: work.texts(1, "paraphrase", 37 * turn)[0],
        lambda turn, drawn: np.mean([bleu(s, work.texts(1, skip=37 * turn)[0]) for s in drawn]),
        "BLEU",
    )


def ctranslate(work):
    return _inversions(
        work,
        ctranslate2_int8_top5=peers.ctranslate("int8", sampling_topk=5),
        ctranslate2_float32_top5=peers.ctranslate("float32", sampling_topk=5),
    )


def generate(work):
    return _inversions(work, transformers=peers.generate())


def surprisal(work):
    plain, fast = peers.Gpt2(), load_scorer(defaults.SCORER, exact=False)
    sides = {
        "penname": lambda text: penname.uid(text).variance,
        "penname, in reduced precision": lambda text: np.var(fast.surprisals(text)[1]),
        "transformers": plain.variance,
    }

    def given(turn):
        return work.texts(8, skip=8 * turn)

    return Race(
        {name: _each(side) for name, side in sides.items()},
        given,
        lambda turn, found: np.abs(np.divide(found, [*map(plain.variance, given(turn))]) - 1).max(),
        "worst error of UID",
        [_WARM_UP],
    )


def fast_detect(work):
    theirs = peers.pydetect()
    sides = {
        "penname": lambda text: penname.detect(text, method="fast-detectgpt").score,
        "pydetectgpt": theirs,
    }

    def given(turn):
        return work.texts(8, skip=8 * turn)

    return Race(
        {name: _each(side) for name, side in sides.items()},
        given,
        lambda turn, scores: np.abs(np.subtract(scores, [*map(theirs, given(turn))])).max(),
        "worst difference",
        [_WARM_UP],
    )


def _recipe(work, method, plain):
    synonyms("loaded")

    def ours(text):
        return penname.obfuscate(text, method=method, entailment=Credulous())

    return Race(
        {"penname": ours, "transformers": plain}, lambda turn: work.text(200, skip=5 * turn)
    )


def synonym_swap(work):
    return _recipe(work, "synonym-swap", peers.synonym_swap())


def uid_word_swap(work):
    return _recipe(work, "uid-word-swap", peers.uid_word_swap())


def uid_paraphrase(work):
    return _recipe(work, "uid-paraphrase", peers.uid_paraphrase())


def obfuscate(work):
    sides = {"penname": penname.obfuscate, "plain uid-paraphrase": peers.uid_paraphrase()}
    return Race(sides, lambda turn: work.text(500, skip=9 * turn))


def _attribution(work, method, name, peer):
    """Fitting and asking. Each round asks about another text by every author."""
    authors = {author: own for author, own in work.authors.items() if len(own) > 2}

    def given(turn):
        asked = [own[turn % len(own)] for own in authors.values()]
        return {a: [t for t in own if t not in asked] for a, own in authors.items()}, asked

    def ours(case):
        lineup = penname.Lineup(case[0], method=method)
        return [next(iter(lineup.attribute(text).scores)) for text in case[1]]

    return Race(
        {f"penname, {method}": ours, name: lambda case: peer(*case)},
        given,
        lambda _, named: np.mean(np.array(named) == [*authors]),
        "accuracy",
        given(0),
    )


def svm(work):
    return _attribution(work, "grams", "scikit-learn", peers.svm)


def delta(work):
    return _attribution(work, "cosine-delta", "faststylometry", peers.burrows)


def trace(work):
    """Indexing 200 posts, and asking about the paraphrases of 20."""
    retrieval, size = peers.Retrieval(), min(200, len(work.pairs))
    # Only close calls load these.
    penname.invert(_WARM_UP, 1, entailment=None)
    penname.detect(_WARM_UP, method="classifier")

    def ours(case):
        tracer = penname.Tracer(dict(enumerate(case[0])))
        return [next(iter(tracer.trace(text).scores)) for text in case[1]]

    def theirs(case):
        retrieval.index(case[0])
        return [*map(retrieval.nearest, case[1])]

    return Race(
        {"penname": ours, "bm25s and sentence-transformers": theirs},
        lambda turn: [work.texts(size, s, 99 * turn)[::k] for s, k in _SOURCES_AND_QUERIES],
        lambda _, found: np.mean(np.array(found) == range(0, size, 10)),
        "recall",
        ([_WARM_UP], [_WARM_UP]),
    )


_SOURCES_AND_QUERIES = (("original", 1), ("paraphrase", 10))


def start(_):
    """`--help`, and then an error in the arguments."""

    def program(*command):
        def run(_):
            for flag in ("--help", "--no-such-option"):
                subprocess.run([sys.executable, *command, flag], capture_output=True, check=False)

        return run

    empty = program("-c", "import typer; typer.run(lambda: None)")
    return Race({"penname": program("-m", "penname"), "an empty Typer program": empty}, str)


@torch.inference_mode()
def run(entry, pairs, rounds):
    race = entry(Workload(pairs))
    seconds, qualities = np.zeros((2, len(race.sides), rounds))
    for side in race.sides.values():
        side(race.warm_up)
    for turn in range(rounds):
        given = race.given(turn)
        for place, side in enumerate(race.sides.values()):
            started = time.perf_counter()
            answer = side(given)
            seconds[place, turn] = time.perf_counter() - started
            qualities[place, turn] = race.quality(turn, answer) if race.quality else 0
    for name, own, quality in zip(race.sides, seconds, qualities, strict=True):
        shown = f"{race.measure} {quality.mean():.3f}" * bool(race.quality)
        ratio = np.median(own / seconds[0])
        print(f"{entry.__name__:15}{name:33}{np.median(own):7.2f} s {ratio:6.2f} times  {shown}")


RACES = (ctranslate, generate, surprisal, fast_detect, synonym_swap, uid_word_swap, uid_paraphrase)
RACES += (obfuscate, svm, delta, trace, start)

if __name__ == "__main__":
    by_name = {entry.__name__: entry for entry in RACES}
    parser = timing_parser(__doc__, by_name)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.names:
        apart(run, by_name[name], arguments.pairs, arguments.rounds)
