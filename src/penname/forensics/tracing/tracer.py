"""The `trace` verb: which passages of a text came from which source."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from penname.errors import InputError
from penname.forensics.calibration import load_calibration
from penname.forensics.gate import looks_paraphrased
from penname.forensics.tracing.alignment import Candidate, tightened
from penname.forensics.tracing.embedded import Embedded, Id, embed
from penname.forensics.tracing.exemptions import exempt_spans
from penname.forensics.tracing.index import read_index
from penname.forensics.tracing.measuring import WORD_ORDER, measured_candidates, shared_wording
from penname.forensics.tracing.retrieval import Region, Retriever
from penname.forensics.tracing.word_by_word import token_measures
from penname.inversion.inverting import invert
from penname.style.interface import passages_of
from penname.text.document import Document
from penname.text.language import is_english
from penname.text.limits import require_text
from penname.text.words import WORD

THRESHOLD = 0.85
# Between these, the two sides are compared token by token.
DOUBTFUL = (0.04, 0.99)
# If it then lies between these, the passage is inverted and compared again.
CLOSE_CALLS = (0.5, 0.95)
LEAST_WORDS = 12
_INVERSIONS = 8
# Of the share of words in order, which is damped so that only some 20 words or more reach it.
_VERBATIM, _VERBATIM_LOG_ODDS = 0.87, 5.0


@dataclass(frozen=True)
class Match:
    """`start` and `end` are offsets into the text, and `score` is a probability."""

    source: Id
    start: int
    end: int
    score: float
    source_start: int
    source_end: int
    source_text: str


class SetApart(NamedTuple):
    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Trace:
    """`scores` rank the sources nearest to the text as a whole. Only `matches` are findings."""

    matches: tuple[Match, ...]
    set_apart: tuple[SetApart, ...]
    scores: dict[Id, float]
    reason: str | None = None


class Tracer:
    """Sources, embedded and indexed once for any number of texts. A path is a saved index."""

    def __init__(
        self, sources: Mapping[Id, str] | str | Path, *, prompt: str = "", device: str = "auto"
    ) -> None:
        self.device = device
        if isinstance(sources, Mapping):
            embedded = list(itertools.chain.from_iterable(embed(sources.items(), device)))
        else:
            embedded = read_index(Path(sources))
        if not embedded:
            raise InputError("There are no sources to compare with.")
        self.retriever = Retriever(embedded)
        self.by_id = {source.id: source for source in embedded}
        self.prompt = Retriever([self.embedded(prompt)]) if prompt.strip() else None

    def trace(self, text: str, *, name: Id | None = None) -> Trace:
        """If the text is itself among the sources, `name` is its id there."""
        require_text(text)
        apart = [SetApart(*span, why) for span, why in exempt_spans(Document.plain(text)).items()]
        embedded = self.embedded(_blanked(text, apart))
        masked = np.zeros(len(embedded.spans), bool)
        if self.prompt:
            for found, _ in self._findings(embedded, self.prompt.search(embedded).regions, masked):
                masked[found.sentences] = True
                apart.append(SetApart(*embedded.span(found.sentences), "assignment prompt"))
        itself = self.by_id[name] if name in self.by_id and self.by_id[name].text == text else None
        regions, scores = self.retriever.search(embedded, itself)
        if len(WORD.findall(text)) < LEAST_WORDS or not is_english(text):
            reason = f"Unsure: the text is not English, or has fewer than {LEAST_WORDS} words."
            return Trace((), tuple(sorted(apart)), scores, reason)
        matches = (_match(embedded, *best) for best in self._findings(embedded, regions, masked))
        return Trace(tuple(sorted(matches, key=lambda m: m.start)), tuple(sorted(apart)), scores)

    def embedded(self, text: str) -> Embedded:
        return next(embed([("", text)], self.device))[0]

    def _findings(
        self, text: Embedded, regions: list[Region], masked: NDArray[np.bool_]
    ) -> Iterator[tuple[Candidate, float]]:
        """Stretches and their probability. One that a likelier source explains accuses no other."""
        layers, taken = load_calibration("trace"), set[int]()
        measured = measured_candidates(text, regions, masked)
        scored = [
            (found, judged(text, found, some, layers, self.device)) for found, some in measured
        ]
        for found, log_odds in sorted(scored, key=lambda pair: (-pair[1], str(pair[0].source.id))):
            if 2 * len(taken.intersection(found.sentences)) >= len(found.sentences):
                continue
            if is_close_call(text, found, log_odds, self.device):
                again = [log_odds, *measure_inverted(text, found, self.device)]
                log_odds = log_odds_of(again, layers["second"])
            if (chance := float(expit(log_odds))) >= THRESHOLD:
                taken.update(found.sentences)
                yield found, chance


def trace(
    text: str, sources: Mapping[Id, str] | str | Path, *, prompt: str = "", device: str = "auto"
) -> Trace:
    """Find copied and paraphrased passages. For many texts, keep a `Tracer`."""
    return Tracer(sources, prompt=prompt, device=device).trace(text)


def log_odds_of(features: Sequence[float], layers: Sequence[Sequence[Sequence[float]]]) -> float:
    """Run a small tanh network. Each layer is a matrix whose last row is its bias."""
    values = np.asarray(features)
    for layer in layers[:-1]:
        values = np.tanh(np.append(values, 1) @ layer)
    return float((np.append(values, 1) @ layers[-1])[0])


def judged(
    text: Embedded, found: Candidate, features: list[float], layers: Any, device: str
) -> float:
    """In log odds. A long copy, word for word, is a match however many sources share it."""
    log_odds = log_odds_of(features, layers["first"])
    if features[WORD_ORDER] > _VERBATIM:
        return max(log_odds, _VERBATIM_LOG_ODDS)
    if DOUBTFUL[0] < expit(log_odds) < DOUBTFUL[1]:
        closer = log_odds_of([*features, *measure_tokens(text, found, device)], layers["closer"])
        # The second network learnt from few cases, so it has only half of the say.
        return (log_odds + closer) / 2
    return log_odds


def measure_tokens(text: Embedded, found: Candidate, device: str) -> list[float]:
    theirs = found.source.wording(found.source_sentences)
    return token_measures(text.wording(found.sentences), theirs, device)


def is_close_call(text: Embedded, found: Candidate, log_odds: float, device: str) -> bool:
    if not CLOSE_CALLS[0] < expit(log_odds) < CLOSE_CALLS[1]:
        return False
    wording = text.wording(found.sentences)
    is_usable = len(WORD.findall(wording)) >= LEAST_WORDS and is_english(wording)
    return is_usable and looks_paraphrased(passages_of(wording), device)


def measure_inverted(text: Embedded, found: Candidate, device: str) -> list[float]:
    """How much more wording the source shares with the passage once that is inverted."""
    mine, theirs = text.wording(found.sentences), found.source.wording(found.source_sentences)
    samples = invert(mine, _INVERSIONS, entailment=None, device=device).samples
    after = np.mean([shared_wording(sample, theirs) for sample in samples], axis=0)
    return [*(after - shared_wording(mine, theirs))]


def _match(text: Embedded, found: Candidate, chance: float) -> Match:
    source, (mine, theirs) = found.source, tightened(text, found)
    here, there = text.span(mine), source.span(theirs)
    return Match(source.id, *here, chance, *there, there.of(source.text))


def _blanked(text: str, apart: Sequence[SetApart]) -> str:
    """The text with spaces for what is set apart, so that offsets stay as they were."""
    letters = list(text)
    for start, end, _ in apart:
        letters[start:end] = " " * (end - start - 1) + "."
    return "".join(letters)
