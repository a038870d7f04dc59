"""The `audit` verb: how identifiable a text is, and what gives it away."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from penname.errors import InputError
from penname.forensics.attribution import LEAST_WORDS, distinct_passages
from penname.forensics.calibration import load_calibration
from penname.forensics.fusion import LEADS, LIKENESSES, shipped_fusion
from penname.forensics.strangers import CROWD, attacker_scores, ranks_among_strangers
from penname.obfuscation.details import Detail, redactions, unredacted_details
from penname.obfuscation.giveaways import Giveaway, giveaways
from penname.text.edits import apply_edits
from penname.text.language import is_english
from penname.text.limits import require_text
from penname.text.marks import hidden_marks, without_marks
from penname.text.words import texts_of

# `obfuscate` works against n-grams, so only these can judge its result fairly.
UNOPTIMISED = ("neural style", "subject")
AMONG_STRANGERS = (
    "A rank among strangers means little if you are one of eight colleagues who could have "
    "written this. Give their writing as the crowd."
)
BEYOND_STYLE = (
    "Rewriting does not hide names, places, dates, what you say of yourself, or the subject. "
    "Who knew these facts? That alone may identify you."
)


@dataclass(frozen=True)
class Audit:
    """`rank` is the writer's place in a `crowd` of so many, by the attacker that does best.

    1 is the most exposed. It is None, and `reason` says why, where there is too little to go on.
    """

    rank: int | None
    crowd: int
    ranks: dict[str, int]
    giveaways: tuple[Giveaway, ...]
    details: tuple[Detail, ...]
    cautions: tuple[str, ...]
    reason: str | None = None
    redacted: str | None = None


class Auditor:
    """The signed writing and any crowd, embedded once for any number of drafts."""

    def __init__(
        self,
        me: str | Iterable[str],
        crowd: Mapping[str, str | Iterable[str]] | None = None,
        *,
        device: str = "auto",
    ) -> None:
        self.signed = texts_of(me)
        own = distinct_passages(self.signed)
        others = [distinct_passages(texts) for texts in (crowd or {}).values()]
        if crowd is not None and not (others and all(others)):
            raise InputError("The crowd needs at least one other writer, and some writing by each.")
        # A shared folder often holds the writer too, who would then seem to have a double.
        mine = set(own)
        others = [some for some in others if 2 * len(mine.intersection(some)) < len(some)]
        if crowd and not others:
            raise InputError("The crowd holds only your own writing. Give other people's.")
        self.crowd, self.has_own_crowd = (1 + len(others), True) if others else (CROWD, False)
        self.doubt = _doubt(" ".join(own), "your signed writing")
        self.fusion = None if self.doubt else shipped_fusion([own, *others], device)

    def audit(self, text: str, *, redact: bool = False) -> Audit:
        require_text(text)
        passages = distinct_passages(text)
        reason, ranks = self.doubt or _doubt(" ".join(passages), "the text"), {}
        if self.fusion and not reason:
            features = self.fusion.features(self.fusion.embed(passages, []))
            if self.has_own_crowd:
                leads = attacker_scores(features[:, LEADS])
                ranks = {
                    name: 1 + int((scores > scores[0]).sum()) for name, scores in leads.items()
                }
            else:
                fitted = load_calibration("attribute")["strangers"]
                conditions = self.fusion.conditions(passages, [])[0]
                ranks = ranks_among_strangers(features[0, LIKENESSES], conditions, fitted)
        marks = [Detail(mark.start, mark.end, mark.reason) for mark in hidden_marks(text)]
        visible = without_marks(text)
        return Audit(
            rank=min(ranks.values(), default=None),
            crowd=self.crowd,
            ranks=ranks,
            giveaways=tuple(giveaways(text, self.signed)),
            details=tuple(sorted([*unredacted_details(text), *marks])),
            cautions=(BEYOND_STYLE,) if self.has_own_crowd else (AMONG_STRANGERS, BEYOND_STYLE),
            reason=reason,
            redacted=apply_edits(visible, redactions(visible)) if redact else None,
        )


def audit(
    text: str,
    me: str | Iterable[str],
    *,
    crowd: Mapping[str, str | Iterable[str]] | None = None,
    redact: bool = False,
    device: str = "auto",
) -> Audit:
    """Rank the author of `me` as a suspect for the text. For many texts, keep an `Auditor`."""
    return Auditor(me, crowd, device=device).audit(text, redact=redact)


def _doubt(text: str, what: str) -> str | None:
    if (words := len(text.split())) < LEAST_WORDS:
        return f"Unsure: {what} has {words} words, and a rank needs {LEAST_WORDS}."
    return None if is_english(text) else f"Unsure: {what} does not look like English."
