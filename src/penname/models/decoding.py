"""The one decoding loop. A strategy picks tokens; outputs that share a prefix share its work."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch

from penname.models.steppers import Stepper


class Path(NamedTuple):
    """An output in the making. `lane` is which sample, or which group of beams, it belongs to."""

    source: int
    lane: int
    row: int
    tokens: tuple[int, ...] = ()
    score: float = 0.0

    def then(self, token: int, gain: float) -> Path:
        return Path(self.source, self.lane, self.row, (*self.tokens, token), self.score + gain)


class Strategy(Protocol):
    @property
    def lanes(self) -> int:
        """How many paths a source starts with."""

    @property
    def outputs(self) -> int:
        """How many outputs a source ends with."""

    def extend(
        self, logits: torch.Tensor, live: list[Path], ended: list[Path], end_token: int
    ) -> list[Path]:
        """The paths that go on from `live`, each one token longer. `logits` is by `Path.row`."""


def decode(
    stepper: Stepper, strategy: Strategy, opening: Sequence[int], end_token: int, limits: list[int]
) -> list[list[Path]]:
    """Each source's outputs, by lane and best first. One that hit its limit has no end token."""
    sources = list(range(len(limits)))
    for token in opening:
        logits = stepper.step(sources, [token] * len(sources))
    live = [Path(source, lane, source) for source in sources for lane in range(strategy.lanes)]
    ended: list[Path] = []
    while live:
        grown, live = strategy.extend(logits, live, ended, end_token), []
        for path in grown:
            is_over = path.tokens[-1] == end_token or len(path.tokens) >= limits[path.source]
            (ended if is_over else live).append(path)
        if live:
            prefixes = _seated([(path.row, path.tokens[-1]) for path in live])
            row_of = {prefix: row for row, prefix in enumerate(prefixes)}
            live = [path._replace(row=row_of[path.row, path.tokens[-1]]) for path in live]
            logits = stepper.step([row for row, _ in prefixes], [token for _, token in prefixes])
    lanes: list[list[list[Path]]] = [[[] for _ in range(strategy.lanes)] for _ in sources]
    for path in sorted(ended, key=lambda path: -path.score / len(path.tokens)):
        lanes[path.source][path.lane].append(path)
    each = strategy.outputs // strategy.lanes
    return [[path for lane in source for path in lane[:each]] for source in lanes]


def _seated(prefixes: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The distinct (old row, token) pairs, in an order that leaves most rows where they were."""
    distinct = dict.fromkeys(prefixes)
    staying = {prefix[0]: prefix for prefix in distinct if prefix[0] < len(distinct)}
    moving = (prefix for prefix in distinct if staying.get(prefix[0]) != prefix)
    return [staying.get(row) or next(moving) for row in range(len(distinct))]
