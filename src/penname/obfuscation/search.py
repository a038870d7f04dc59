"""The search: for each passage, the safe changes that together are least like the author."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from penname.obfuscation.capitals import with_capitals
from penname.obfuscation.changes import best_combination, one_change, split_changes
from penname.obfuscation.guards import Guard, broken_rule
from penname.obfuscation.proposers import Proposer
from penname.obfuscation.results import Note, Obfuscation
from penname.progress import Report, silent
from penname.text.document import Document
from penname.text.edits import Edit, apply_edits
from penname.text.passages import Passage, passages

# How much a wording gives its author away. Lower is better.
Objective = Callable[[str], float]

_WINDOW = 60
_PASSAGES_AT_ONCE = 24
_REPAIRS = 2
_RETREATS = 3
# Gains are shaken a little, so that the choices vary and cannot be replayed.
_SHAKE = 0.2


@dataclass
class _Pool:
    """One passage's changes: what each would gain, the loss it may have, and the loss it has."""

    passage: Passage
    gains: dict[Edit, float] = field(default_factory=dict)
    tolerances: dict[Edit, float] = field(default_factory=dict)
    losses: dict[Edit, float] = field(default_factory=dict)
    refusals: set[str] = field(default_factory=set)
    wording: str | None = None

    def refuse(self, changes: Iterable[Edit], reason: str) -> None:
        for change in changes:
            del self.gains[change]
            self.refusals.add(reason)

    def is_untried(self, change: Edit) -> bool:
        return change not in self.losses and self.tolerances[change] < math.inf

    def risk(self, change: Edit) -> float:
        return self.losses.get(change, 0) / self.tolerances[change]

    def edit(self) -> Edit | None:
        reason = "reworded" if self.wording else "capitals"
        edit = self.passage.edit(self.wording or self.passage.text, reason)
        is_change = edit.replacement != self.passage.span.of(self.passage.document.text)
        return edit if is_change else None

    def kept(self) -> Note:
        if not self.passage.is_prose:
            reason = "heading, greeting or quotation"
        elif self.refusals:
            reason = f"no safe rewrite ({', '.join(sorted(self.refusals))})"
        else:
            reason = "no rewrite was less like the author"
        return Note(*self.passage.span, reason)


@dataclass(frozen=True)
class Search:
    """A small model's rewrite is seldom right throughout, so only its separate changes are used."""

    proposers: Sequence[Proposer]
    guards: Mapping[str, Guard]
    costs: Callable[[str, Sequence[Edit]], list[float]]
    losses: Callable[[Sequence[tuple[str, Sequence[Edit]]]], list[list[float]]]
    same_meaning: Callable[[Sequence[tuple[str, str]]], list[bool]]
    objective: Objective
    rng: random.Random = field(default_factory=random.SystemRandom)

    def run(self, document: Document, report: Report = silent) -> Obfuscation:
        pools = [_Pool(with_capitals(p) if p.is_prose else p) for p in passages(document, _WINDOW)]
        prose = [pool for pool in pools if pool.passage.is_prose]
        for start in range(0, len(prose), _PASSAGES_AT_ONCE):
            batch = prose[start : start + _PASSAGES_AT_ONCE]
            proposed = (p.propose([pool.passage for pool in batch]) for p in self.proposers)
            for done, (pool, *wordings) in enumerate(zip(batch, *proposed, strict=True)):
                self._gather(pool, wordings)
                report(start + done / 2, len(prose))
            self._weed(batch)
            self._settle(batch)
            report(start + len(batch), len(prose))
        edits = tuple(edit for pool in prose if (edit := pool.edit()))
        kept = tuple(pool.kept() for pool in pools if not pool.wording)
        return Obfuscation(apply_edits(document.text, edits), edits, kept)

    def _gather(self, pool: _Pool, proposals: Sequence[list[str]]) -> None:
        text, support = pool.passage.text, Counter[Edit]()
        for proposer, wordings in zip(self.proposers, proposals, strict=True):
            cut = one_change if proposer.tolerance > 1 else split_changes
            for change in (change for wording in wordings for change in cut(text, wording)):
                support[change] += 1
                pool.tolerances[change] = max(proposer.tolerance, pool.tolerances.get(change, 0))
        as_written, gains = self.objective(text), {}
        for change in support:
            wording, is_trusted = apply_edits(text, [change]), pool.tolerances[change] > 1
            if broken := broken_rule(self.guards, pool.passage, wording, trusted=is_trusted):
                pool.refusals.add(broken)
            elif (gain := as_written - self.objective(wording)) > 0:
                gains[change] = gain * self.rng.lognormvariate(0, _SHAKE)
        costs = self.costs(text, list(gains)) if gains else []
        for (change, gain), cost in zip(gains.items(), costs, strict=True):
            # A change that several proposals agree on is likelier to be right.
            doubt = 0 if pool.tolerances[change] > 1 else 3
            if gain > cost:
                pool.gains[change] = (gain - cost) * support[change] / (support[change] + doubt)

    def _weed(self, pools: list[_Pool]) -> None:
        """Try the best combination, drop the changes that lose meaning, and try again."""
        for _ in range(_REPAIRS):
            best = ((pool, self._combination(pool)) for pool in pools)
            trials = [(pool, chosen) for pool, chosen in best if any(map(pool.is_untried, chosen))]
            losses = self.losses([(pool.passage.text, chosen) for pool, chosen in trials])
            for (pool, chosen), found in zip(trials, losses, strict=True):
                pool.losses.update(zip(chosen, found, strict=True))
                pool.refuse([change for change in chosen if pool.risk(change) > 1], "meaning")
        for pool in pools:
            pool.gains = {c: gain for c, gain in pool.gains.items() if not pool.is_untried(c)}

    def _settle(self, pools: list[_Pool]) -> None:
        """Accept a passage's wording as a whole, or give up its riskier changes and ask again."""
        for _ in range(_RETREATS):
            best = ((pool, self._combination(pool)) for pool in pools if not pool.wording)
            trials = [
                (p, chosen, apply_edits(p.passage.text, chosen)) for p, chosen in best if chosen
            ]
            verdicts = self.same_meaning([(pool.passage.text, new) for pool, _, new in trials])
            for (pool, chosen, wording), is_same in zip(trials, verdicts, strict=True):
                if is_same:
                    pool.wording = wording
                else:
                    chosen.sort(key=pool.risk)
                    pool.refuse(chosen[len(chosen) // 2 :], "meaning")

    def _combination(self, pool: _Pool) -> list[Edit]:
        """Changes that pass the rules alone can break one together, as by repeating a word."""
        while chosen := best_combination(pool.gains):
            wording = apply_edits(pool.passage.text, chosen)
            if not (broken := broken_rule(self.guards, pool.passage, wording, trusted=True)):
                break
            pool.refuse([min(chosen, key=pool.gains.__getitem__)], broken)
        return chosen
