"""The `invert` verb: a paraphrase's likely originals (Rivera Soto, Chen and Andrews 2024)."""

from collections.abc import Iterable
from dataclasses import dataclass

from penname import defaults
from penname.errors import InputError
from penname.inversion.agreement import Agreement, agreements
from penname.inversion.choosing import choose, copied_shares
from penname.inversion.targeting import targeted
from penname.models.choice import generator_for
from penname.models.entailment import Entailment, load_entailment
from penname.models.generator import Generator
from penname.models.prompts import INVERT
from penname.models.strategies import Sampling
from penname.progress import Report, silent
from penname.text.document import Document
from penname.text.edits import Edit, apply_edits
from penname.text.language import require_english
from penname.text.passages import passages
from penname.text.words import texts_of

WINDOW = 120
# The paper's settings.
TEMPERATURE = 0.7
TOP_P = 0.9


@dataclass(frozen=True)
class Inversion:
    """`text` is our choice: a reconstruction, not a quotation. `samples` are unchecked draws."""

    text: str
    samples: tuple[str, ...]
    agreement: tuple[Agreement, ...]


def invert(
    text: str,
    n: int = defaults.INVERSIONS,
    *,
    author: str | Iterable[str] | None = None,
    targeting: str = defaults.TARGETING,
    strength: float = 1.0,
    temperature: float = TEMPERATURE,
    model: str | Generator = defaults.INVERTER,
    entailment: str | Entailment | None = defaults.ENTAILMENT,
    seed: int = 0,
    device: str = "auto",
    report: Report = silent,
) -> Inversion:
    """Draw `n` likely originals of a paraphrase, and choose a wording passage by passage.

    `author` is other writing by the supposed author. `strength` is how far to lean toward it.
    Where only the samples are wanted, `entailment` may be None: then no model checks the choice.
    """
    if not 1 <= n <= defaults.MOST_SAMPLES:
        raise InputError(f"Ask for 1 to {defaults.MOST_SAMPLES} samples, not {n}.")
    if not temperature > 0:
        raise InputError(f"Give a temperature above 0, not {temperature}.")
    require_english(text)
    generator: Generator
    if author is None:
        generator = generator_for(model, device, INVERT) if isinstance(model, str) else model
    elif isinstance(model, str):
        generator = targeted(model, texts_of(author), targeting, strength, device)
    else:
        raise InputError("Aiming at an author needs a model's name or folder.")
    judge = load_entailment(entailment, device) if isinstance(entailment, str) else entailment
    prose = [passage for passage in passages(Document.plain(text), WINDOW) if passage.is_prose]
    drawn = generator.generate([p.text for p in prose], Sampling(n, temperature, TOP_P, seed))
    shares = copied_shares(text, prose, device) if judge and prose else [0.0] * len(prose)
    chosen: list[Edit] = []
    rivals: list[list[str]] = []
    samples: list[list[Edit]] = [[] for _ in range(n)]
    for passage, outputs, copied in zip(prose, drawn, shares, strict=True):
        # A draw that never ended would cut the text short, so the paraphrase stands in for it.
        rivals.append(wordings := [output or passage.text for output in outputs])
        edits = {wording: passage.edit(wording) for wording in set(wordings)}
        chosen.append(passage.edit(choose(passage, wordings, judge, copied)))
        for sample, wording in zip(samples, wordings, strict=True):
            sample.append(edits[wording])
        report(len(chosen), len(prose))
    return Inversion(
        apply_edits(text, chosen),
        tuple(apply_edits(text, sample) for sample in samples),
        tuple(agreements(chosen, rivals)),
    )
