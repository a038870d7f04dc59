"""Where candidate wordings come from."""

import itertools
import re
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from penname.models.generator import Generator
from penname.models.masked import MaskedModel
from penname.models.strategies import Sampling
from penname.obfuscation.equivalents import substituted
from penname.obfuscation.substitutions import MOST_WORDS, stand_ins
from penname.style.function_words import FUNCTION_WORDS
from penname.text.passages import Passage, plain_form
from penname.text.spans import Span
from penname.text.words import TERM, WORD

_STAND_INS = 3
_STRONG = 0.1
_GUESSES = 20


class Proposer(Protocol):
    @property
    def tolerance(self) -> float:
        """The most loss that the round trip may find in one of its changes.

        Above 1, its wordings are trusted: each is taken whole, and its swaps need not be attested.
        """

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        """Other wordings for each passage in turn, in plain form. They need not be safe."""


@dataclass(frozen=True)
class Rewrites:
    """Samples from a generator. With no seed the draws are fresh, so nobody can replay them."""

    generator: Generator
    count: int
    temperature: float
    seed: int | None = None
    tolerance: float = 0.8

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        seed = secrets.randbits(63) if self.seed is None else self.seed
        sampling = Sampling(self.count, self.temperature, top_p=0.9, seed=seed)
        for outputs in self.generator.generate([passage.text for passage in passages], sampling):
            yield [plain_form(output) for output in outputs if output]


class Substitutions:
    """One wording for each place where a phrase has a strong stand-in in real paraphrases."""

    tolerance = 0.8

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        return (list(self._wordings(passage.text)) for passage in passages)

    def _wordings(self, text: str) -> Iterator[str]:
        words = list(TERM.finditer(text))
        for index, first in enumerate(words):
            for last in words[index : index + MOST_WORDS]:
                options = stand_ins().get(text[first.start() : last.end()].lower(), {})
                for other in itertools.islice(options, _STAND_INS):
                    if options[other] >= _STRONG:
                        other = re.sub(r"\bi\b", "I", other)
                        yield substituted(text, first.start(), last.end(), other)


@dataclass(frozen=True)
class WordsInContext:
    """For each content word, what a masked language model would put in its place."""

    model: MaskedModel
    tolerance: float = 0.8

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        for text in (passage.text for passage in passages):
            places = [
                Span(*word.span())
                for word in WORD.finditer(text)
                if word[0] in stand_ins() and word[0] not in FUNCTION_WORDS
            ]
            guesses = self.model.guesses([(text, place) for place in places], _GUESSES)
            yield [
                substituted(text, *place, word)
                for place, words in zip(places, guesses, strict=True)
                for word in words
                if word in stand_ins()[place.of(text)]
            ]
