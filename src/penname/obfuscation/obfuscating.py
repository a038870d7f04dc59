"""The `obfuscate` verb: the default parts, put together."""

import math
import random
from collections.abc import Iterable
from dataclasses import replace

from penname import defaults
from penname.errors import InputError
from penname.inversion.targeting import targeted
from penname.models.choice import generator_for
from penname.models.entailment import Entailment, load_entailment
from penname.models.generator import Generator, load_generator
from penname.models.masked import load_masked_model
from penname.models.scorer import load_scorer
from penname.obfuscation.cleaning import cleaned
from penname.obfuscation.equivalents import EQUIVALENTS
from penname.obfuscation.fluency import Fluency
from penname.obfuscation.guards import GUARDS
from penname.obfuscation.meaning import BothWays, RoundTrip
from penname.obfuscation.objectives import AuthorLikeness
from penname.obfuscation.proposers import Proposer, Rewrites, Substitutions, WordsInContext
from penname.obfuscation.recipes import Recipe, recipe_named
from penname.obfuscation.results import Note, Obfuscation
from penname.obfuscation.search import Search
from penname.obfuscation.surface import Surface
from penname.progress import Report, silent
from penname.text.document import Document
from penname.text.edits import OffsetMap, apply_edits, composed
from penname.text.language import require_english
from penname.text.words import texts_of

_TEMPERATURE = 0.7
# The price of a nat of fluency at a strength of 0. It falls 64-fold on the way to 1.
_DEAREST = 24.0
_MASKED_FROM = 0.8
_UID_WEIGHT = 10.0


def obfuscate(
    text: str | Document,
    *,
    me: str | Iterable[str] = (),
    method: str | Recipe = defaults.OBFUSCATOR,
    strength: float = defaults.DISGUISE,
    keep: str | Iterable[str] = (),
    redact: bool = False,
    decoy: str | Iterable[str] = (),
    candidates: int = defaults.CANDIDATES,
    model: str | Generator = defaults.REWRITER,
    server: Generator | None = None,
    entailment: str | Entailment = defaults.ENTAILMENT,
    seed: int | None = None,
    device: str = "auto",
    report: Report = silent,
) -> Obfuscation:
    """Reword a draft away from the style of the draft itself and of `me`, the author's other texts.

    Leave `seed` unset for real use: whoever knows it can test guesses at the draft.
    """
    if not 1 <= candidates <= defaults.MOST_SAMPLES:
        raise InputError(f"Ask for 1 to {defaults.MOST_SAMPLES} candidates, not {candidates}.")
    if not 0 <= strength <= 1:
        raise InputError(f"Give a strength from 0 to 1, not {strength}.")
    draft = Document.plain(text) if isinstance(text, str) else text
    require_english(draft.text)
    keep, decoy = texts_of(keep), texts_of(decoy)
    is_search = method in (defaults.OBFUSCATOR, "search-uid")
    document, cleaning, marks = cleaned(draft, keep, redact=redact, typography=is_search)
    judge = load_entailment(entailment, device) if isinstance(entailment, str) else entailment
    if is_search:
        search = Search(
            _proposers(model, server, decoy, candidates, strength, seed, device),
            GUARDS,
            Fluency(
                load_scorer(defaults.OBSERVER, device, exact=False),
                price=_DEAREST / 64**strength,
                uid=_UID_WEIGHT * (method == "search-uid"),
            ),
            RoundTrip(*(load_generator(m, device) for m in (defaults.REWRITER, defaults.INVERTER))),
            BothWays(judge),
            AuthorLikeness(document.text, texts_of(me), decoy),
            random.SystemRandom() if seed is None else random.Random(seed),
        )
        result = search.run(document, report)
    else:
        recipe = recipe_named(method, model, device) if isinstance(method, str) else method
        result = recipe.run(document, BothWays(judge), report)
    back = OffsetMap(cleaning).inverse()
    edits = composed(draft.text, cleaning, result.edits)
    return replace(
        result,
        text=apply_edits(draft.text, edits),
        edits=tuple(edits),
        kept=tuple(Note(*back.span(a, b), why) for a, b, why in result.kept),
        unsafe=tuple(Note(*back.span(a, b), why) for a, b, why in result.unsafe),
        marks=tuple(Note(mark.start, mark.end, mark.reason) for mark in marks),
    )


def _proposers(
    model: str | Generator,
    server: Generator | None,
    decoy: list[str],
    count: int,
    strength: float,
    seed: int | None,
    device: str,
) -> list[Proposer]:
    generator = generator_for(model, device) if isinstance(model, str) else model
    rewrites = Rewrites(generator, count, _TEMPERATURE, seed)
    proposers: list[Proposer] = [rewrites, *EQUIVALENTS, Surface(), Substitutions()]
    if strength >= _MASKED_FROM:
        proposers.append(WordsInContext(load_masked_model(defaults.MASKED, device)))
    if decoy:
        imitator = targeted(defaults.INVERTER, decoy, defaults.TARGETING, 1.0, device)
        proposers.append(replace(rewrites, generator=imitator))
    if server:
        proposers.append(replace(rewrites, generator=server, tolerance=math.inf))
    return proposers
