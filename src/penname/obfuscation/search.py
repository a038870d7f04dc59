"""The search: for each passage, the safe changes that together are least like the author."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from penname.obfuscation.capitals import with_capitals
from penname.obfuscation.changes import best_combination, split_changes
from penname.obfuscation.guards import Guard
from penname.obfuscation.proposers import Proposer
from penname.progress import Report, silent
from penname.text.document import Document
from penname.text.edits import Edit, apply_edits
from penname.text.passages import Passage, passages

# How much a wording gives its author away. Lower is better.
Objective = Callable[[str], float]

_WINDOW = 60
_PASSAGES_AT_ONCE = 24
_REPAIRS = 3
_RETREATS = 3


class Kept(NamedTuple):
    """A stretch that is still in the author's own words, and why."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True)
class Obfuscation:
    """`text` is the draft with `edits` made. Offsets are into the draft."""

    text: str
    edits: tuple[Edit, ...]
    kept: tuple[Kept, ...]


@dataclass
class _Pool:
    """One passage's changes: what each would gain, and the loss of meaning of those tried."""

    passage: Passage
    gains: dict[Edit, float] = field(default_factory=dict)
    losses: dict[Edit, float] = field(default_factory=dict)
    refusals: set[str] = field(default_factory=set)
    wording: str | None = None

    def refuse(self, changes: Iterable[Edit], reason: str) -> None:
        for change in changes:
            del self.gains[change]
            self.refusals.add(reason)

    def edit(self) -> Edit | None:
        reason = "reworded" if self.wording else "capitals"
        edit = self.passage.edit(self.wording or self.passage.text, reason)
        is_change = edit.replacement != self.passage.span.of(self.passage.document.text)
        return edit if is_change else None

    def kept(self) -> Kept:
        if not self.passage.is_prose:
            reason = "heading, greeting or quotation"
        elif self.refusals:
            reason = f"no safe rewrite ({', '.join(sorted(self.refusals))})"
        else:
            reason = "no rewrite was less like the author"
        return Kept(*self.passage.span, reason)


@dataclass(frozen=True)
class Search:
    """A small model's rewrite is seldom right throughout, so only its separate changes are used."""

    proposers: Sequence[Proposer]
    guards: Mapping[str, Guard]
    losses: Callable[[Sequence[tuple[str, Sequence[Edit]]]], list[list[float]]]
    same_meaning: Callable[[Sequence[tuple[str, str]]], list[bool]]
    objective: Objective

    def run(self, document: Document, report: Report = silent) -> Obfuscation:
        pools = [_Pool(with_capitals(p) if p.is_prose else p) for p in passages(document, _WINDOW)]
        prose = [pool for pool in pools if pool.passage.is_prose]
        for start in range(0, len(prose), _PASSAGES_AT_ONCE):
            batch = prose[start : start + _PASSAGES_AT_ONCE]
            proposed = (p.propose([pool.passage for pool in batch]) for p in self.proposers)
            for pool, *wordings in zip(batch, *proposed, strict=True):
                self._gather(pool, [wording for some in wordings for wording in some])
            self._weed(batch)
            self._settle(batch)
            report(start + len(batch), len(prose))
        edits = tuple(edit for pool in prose if (edit := pool.edit()))
        kept = tuple(pool.kept() for pool in pools if not pool.wording)
        return Obfuscation(apply_edits(document.text, edits), edits, kept)

    def _gather(self, pool: _Pool, wordings: list[str]) -> None:
        text = pool.passage.text
        as_written = self.objective(text)
        support = Counter(change for new in wordings for change in split_changes(text, new))
        for change, count in support.items():
            if broken := self._broken_rule(pool.passage, [change]):
                pool.refusals.add(broken)
            elif (gain := as_written - self.objective(apply_edits(text, [change]))) > 0:
                # A change that several proposals agree on is likelier to be right.
                pool.gains[change] = gain * count / (count + 2)

    def _weed(self, pools: list[_Pool]) -> None:
        """Try the best combination, drop the changes that lose meaning, and try again."""
        for _ in range(_REPAIRS):
            best = ((pool, self._combination(pool)) for pool in pools)
            trials = [(pool, chosen) for pool, chosen in best if set(chosen) - set(pool.losses)]
            losses = self.losses([(pool.passage.text, chosen) for pool, chosen in trials])
            for (pool, chosen), found in zip(trials, losses, strict=True):
                pool.losses.update(zip(chosen, found, strict=True))
                pool.refuse([change for change in chosen if pool.losses[change] > 1], "meaning")
        for pool in pools:
            pool.gains = {
                change: gain for change, gain in pool.gains.items() if change in pool.losses
            }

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
                    chosen.sort(key=pool.losses.__getitem__)
                    pool.refuse(chosen[len(chosen) // 2 :], "meaning")

    def _combination(self, pool: _Pool) -> list[Edit]:
        """Changes that pass the rules alone can break one together, as by repeating a word."""
        while chosen := best_combination(pool.gains):
            if not (broken := self._broken_rule(pool.passage, chosen)):
                break
            pool.refuse([min(chosen, key=pool.gains.__getitem__)], broken)
        return chosen

    def _broken_rule(self, passage: Passage, changes: Sequence[Edit]) -> str | None:
        wording = apply_edits(passage.text, changes)
        return next(
            (name for name, guard in self.guards.items() if not guard(passage, wording)), None
        )
