"""The `obfuscate` verb: the default parts, put together."""

from collections.abc import Iterable

from penname import defaults
from penname.errors import InputError
from penname.models.entailment import Entailment, load_entailment
from penname.models.generator import Generator, load_generator
from penname.obfuscation.guards import GUARDS
from penname.obfuscation.meaning import BothWays, RoundTrip
from penname.obfuscation.objectives import AuthorLikeness
from penname.obfuscation.proposers import Rewrites, Substitutions, Tidying
from penname.obfuscation.search import Obfuscation, Search
from penname.progress import Report, silent
from penname.text.document import Document
from penname.text.language import require_english

_TEMPERATURE = 0.7


def obfuscate(
    text: str,
    *,
    me: str | Iterable[str] = (),
    candidates: int = defaults.CANDIDATES,
    model: str | Generator = defaults.REWRITER,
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
    require_english(text)
    generator = load_generator(model, device) if isinstance(model, str) else model
    judge = load_entailment(entailment, device) if isinstance(entailment, str) else entailment
    search = Search(
        proposers=[Rewrites(generator, candidates, _TEMPERATURE, seed), Substitutions(), Tidying()],
        guards=GUARDS,
        losses=RoundTrip(
            *(load_generator(m, device) for m in (defaults.REWRITER, defaults.INVERTER))
        ),
        same_meaning=BothWays(judge),
        objective=AuthorLikeness(text, [me] if isinstance(me, str) else me),
    )
    return search.run(Document.plain(text), report)
