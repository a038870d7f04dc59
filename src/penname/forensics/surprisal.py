"""The `uid` verb: a text's surprisal profile."""

from dataclasses import dataclass

from penname import defaults
from penname.measures.uid import difference2, variance
from penname.models.scorer import load_scorer
from penname.progress import Report, silent
from penname.text.language import require_english
from penname.text.spans import Span


@dataclass(frozen=True)
class Profile:
    """`surprisals` are in nats, one for each of `tokens`."""

    variance: float
    difference2: float
    surprisals: tuple[float, ...]
    tokens: tuple[Span, ...]


def uid(
    text: str, *, model: str = defaults.SCORER, device: str = "auto", report: Report = silent
) -> Profile:
    """Measure how evenly a text spreads its information, under a left-to-right language model."""
    require_english(text)
    tokens, values = load_scorer(model, device).surprisals(text, report)
    return Profile(variance(values), difference2(values), tuple(values), tuple(tokens))
