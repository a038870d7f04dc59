"""The UID paper's three methods, as published. They can change facts."""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from penname import defaults
from penname.errors import InputError
from penname.measures.uid import difference2, variance
from penname.models.generator import Generator, load_generator
from penname.models.hardware import has_fast_bfloat16, pick_device
from penname.models.masked import load_masked_model
from penname.models.scorer import load_scorer
from penname.models.strategies import DiverseBeams
from penname.obfuscation.guards import GUARDS, broken_rule
from penname.obfuscation.meaning import BothWays
from penname.obfuscation.results import Alternate, Note, Obfuscation
from penname.obfuscation.surface import capitalised
from penname.obfuscation.wordnet import synonyms
from penname.progress import Report, silent
from penname.style.function_words import FUNCTION_WORDS
from penname.text.document import Document
from penname.text.edits import Edit, apply_edits
from penname.text.facts import names
from penname.text.passages import Passage, passages, plain_form
from penname.text.spans import Span
from penname.text.words import TERM

ALTERNATES = 10


@dataclass(frozen=True)
class Recipe:
    """Article i takes each sentence's i-th wording. The one whose UID moved most is chosen.

    An article too unlike the draft to be chosen is read by GPT-2 only with `measures_all`.
    """

    propose: Callable[[Sequence[Passage]], Iterator[list[str]]]
    least_similarity: float = 0.0
    measure: str = "variance"
    device: str = "auto"
    measures_all: bool = False

    def run(
        self, document: Document, same_meaning: BothWays, report: Report = silent
    ) -> Obfuscation:
        prose = [passage for passage in passages(document, 0) if passage.is_prose]
        articles = self.articles(prose, report)
        alternates = self.measured(document.text, articles) if self.least_similarity else ()
        edits = [[], *articles][self.choice(alternates)] if alternates else articles[0]
        by_start = {passage.span.start: passage for passage in prose}
        pairs = [(by_start[edit.start], plain_form(edit.replacement)) for edit in edits]
        is_same = same_meaning([(passage.text, wording) for passage, wording in pairs])
        unsafe = tuple(
            Note(*passage.span, reason)
            for (passage, wording), same in zip(pairs, is_same, strict=True)
            if (reason := broken_rule(GUARDS, passage, wording) or ("" if same else "meaning"))
        )
        edited = {edit.start for edit in edits}
        kept = tuple(Note(*p.span, "not changed") for p in prose if p.span.start not in edited)
        text = apply_edits(document.text, edits)
        return Obfuscation(text, tuple(edits), kept, unsafe=unsafe, alternates=alternates)

    def articles(self, prose: Sequence[Passage], report: Report = silent) -> list[list[Edit]]:
        found: list[list[Edit]] = [[]]
        for done, (passage, wordings) in enumerate(zip(prose, self.propose(prose), strict=True)):
            found += [[] for _ in wordings[len(found) :]]
            for edits, wording in zip(found, wordings, strict=False):
                if wording != passage.text:
                    edits.append(passage.edit(wording, "reworded"))
            report(done + 1, len(prose))
        return found

    def measured(self, draft: str, articles: list[list[Edit]]) -> tuple[Alternate, ...]:
        texts = [draft, *(apply_edits(draft, edits) for edits in articles)]
        # The paper does not say which vectors it compares. Its figures fit word counts.
        counts = CountVectorizer(token_pattern=TERM.pattern).fit_transform(texts)
        cosines = cosine_similarity(counts[0], counts)[0].tolist()
        # UID stays within 1% in bfloat16, but not in integers.
        exact = not has_fast_bfloat16(pick_device(self.device))
        scorer = load_scorer(defaults.SCORER, self.device, exact=exact)

        @functools.cache
        def measures(text: str) -> tuple[float, float]:
            values = scorer.surprisals(text)[1]
            return variance(values), difference2(values)

        least = 0 if self.measures_all else self.least_similarity
        return tuple(
            Alternate(text, cosine, *measures(text)) if cosine >= least else Alternate(text, cosine)
            for text, cosine in zip(texts, cosines, strict=True)
        )

    def choice(self, alternates: Sequence[Alternate]) -> int:
        """The draft's own place, 0, if no other is similar enough."""
        values = [getattr(alternate, self.measure) for alternate in alternates]
        near = [
            i for i, other in enumerate(alternates) if other.similarity >= self.least_similarity
        ]
        return max(near, key=lambda i: abs(values[i] - values[0]))


def synonym_swap(device: str = "auto") -> Recipe:
    """Section 3: one word a sentence, for the WordNet synonym that GPT-2 expects most there."""
    scorer = load_scorer(defaults.SCORER, device, exact=False)

    def swapped(passage: Passage) -> list[str]:
        if not (target := target_word(passage)):
            return []
        options = synonyms(target.of(passage.text))
        opening = passage.text[: target.start]
        _, *values = scorer.variant_surprisals(opening.rstrip(), [opening + w for w in options], 0)
        return [
            _with_word(passage.text, target, min(zip(map(sum, values), options, strict=True))[1])
        ]

    return Recipe(lambda prose: map(swapped, prose), device=device)


def uid_word_swap(measure: str = "variance", device: str = "auto") -> Recipe:
    """Section 4.1: the same word, for each of DistilBERT's ten best guesses."""
    model = load_masked_model(defaults.MASKED, device)

    def propose(prose: Sequence[Passage]) -> Iterator[list[str]]:
        targets = [(passage.text, target_word(passage)) for passage in prose]
        guesses = iter(model.guesses([(text, t) for text, t in targets if t], ALTERNATES))
        for text, target in targets:
            yield [_with_word(text, target, word) for word in next(guesses)] if target else []

    # One word a sentence moves word counts so little that the paper asks for 0.98.
    return Recipe(propose, 0.98, measure, device)


def uid_paraphrase(
    model: str | Generator = defaults.REWRITER,
    measure: str = "variance",
    penalty: float = defaults.DIVERSITY,
    device: str = "auto",
) -> Recipe:
    """Section 4.2: ten paraphrases a sentence by diverse beam search, one beam to a group."""
    generator = load_generator(model, device) if isinstance(model, str) else model
    # The paper's T5 is told its task, and names it again in its answer.
    is_t5 = isinstance(model, str) and load_generator(model, device).model.config.model_type == "t5"

    def propose(prose: Sequence[Passage]) -> Iterator[list[str]]:
        asked = ["paraphrase: " * is_t5 + passage.text for passage in prose]
        outputs = generator.generate(asked, DiverseBeams(ALTERNATES, 1, penalty))
        for passage, some in zip(prose, outputs, strict=True):
            wordings = [re.sub("^paraphrasedoutput: ", "", text or passage.text) for text in some]
            # The paper leaves sentences of under 8 characters alone.
            yield [*map(plain_form, wordings)] if len(passage.text) >= 8 else []

    return Recipe(propose, 0.85, measure, device)


def recipe_named(
    name: str,
    model: str | Generator = defaults.REWRITER,
    device: str = "auto",
    measure: str = "variance",
    penalty: float = defaults.DIVERSITY,
) -> Recipe:
    match name:
        case "synonym-swap":
            return synonym_swap(device)
        case "uid-word-swap":
            return uid_word_swap(measure, device)
        case "uid-paraphrase":
            return uid_paraphrase(model, measure, penalty, device)
    raise InputError(
        f"There is no method '{name}'. Choose from: search, search-uid, synonym-swap, "
        "uid-word-swap, uid-paraphrase."
    )


def target_word(passage: Passage) -> Span | None:
    """From the middle on, the first word of three letters that is no stop word or name."""
    words, named = list(TERM.finditer(passage.text)), names(passage.text)
    fixed = {word for part in passage.fixed for word in TERM.findall(part)}
    for match in words[len(words) // 2 :] if len(words) >= 3 else []:
        word = match[0]
        is_open = word.lower() not in FUNCTION_WORDS and word not in named and word not in fixed
        if len(word) > 2 and word.isalpha() and is_open and synonyms(word):
            return Span(*match.span())
    return None


def _with_word(text: str, target: Span, word: str) -> str:
    old = target.of(text)
    word = word.upper() if old.isupper() else capitalised(word) if old.istitle() else word
    return text[: target.start] + word + text[target.end :]
