"""Where candidate wordings come from."""

import itertools
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from penname.models.generator import Generator
from penname.models.strategies import Sampling
from penname.obfuscation.substitutions import MOST_WORDS, stand_ins
from penname.text.passages import Passage, plain_form
from penname.text.words import TERM, opens_sentence

_STAND_INS = 3
_STRONG = 0.1


class Proposer(Protocol):
    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        """Other wordings for each passage in turn, in plain form. They need not be safe."""


@dataclass(frozen=True)
class Rewrites:
    """Samples from a generator. With no seed the draws are fresh, so nobody can replay them."""

    generator: Generator
    count: int
    temperature: float
    seed: int | None = None

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        seed = secrets.randbits(63) if self.seed is None else self.seed
        sampling = Sampling(self.count, self.temperature, top_p=0.9, seed=seed)
        for outputs in self.generator.generate([passage.text for passage in passages], sampling):
            yield [plain_form(output) for output in outputs if output]


class Substitutions:
    """One wording for each place where a phrase has a strong stand-in in real paraphrases."""

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        return (list(self._wordings(passage.text)) for passage in passages)

    def _wordings(self, text: str) -> Iterator[str]:
        words = list(TERM.finditer(text))
        for index, first in enumerate(words):
            for last in words[index : index + MOST_WORDS]:
                phrase = text[first.start() : last.end()]
                options = stand_ins().get(phrase.lower(), {})
                for other in itertools.islice(options, _STAND_INS):
                    if options[other] >= _STRONG:
                        other = re.sub(r"\bi\b", "I", other)
                        other = (
                            _capitalised(other) if opens_sentence(text, first.start()) else other
                        )
                        yield text[: first.start()] + other + text[last.end() :]


class Tidying:
    """One wording for each habit of letter case or punctuation that could be made ordinary."""

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        for text in (passage.text for passage in passages):
            yield [
                text[: match.start()] + tidy(match) + text[match.end() :]
                for pattern, tidy in _TIDYINGS
                for match in re.finditer(pattern, text)
            ]


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


_TIDYINGS: list[tuple[str, Callable[[re.Match[str]], str]]] = [
    (r"(?<=[a-z,] )[A-Z]{4,}\b", lambda match: match[0].lower()),
    (r"[!?]{2,}", lambda match: "?" if "?" in match[0] else "!"),
    (r"(?<=\w) ?(?:\.{2,}|…|!+)$", lambda _: "."),
    (r"(?<=\w) ?(?:\.{2,}|…|--+| [-–—] |—|;) ?(?=\w)", lambda _: ", "),
    (r"(?<=\w) ?(?:\.{2,}|…|--+| [-–—] |—|;) ?(\w)", lambda match: f". {match[1].upper()}"),
    (r"(?<=[a-z]) & (?=[a-z])", lambda _: " and "),
    (r"(?<=[a-z])(?= but )", lambda _: ","),
]
