"""Ways to pick the next token: greedy, nucleus sampling and diverse beam search."""

import itertools
from collections import Counter
from dataclasses import dataclass

import torch

from penname.models.decoding import Path

_BLOCK = 64
_SHORTLIST = 24


class Greedy:
    lanes = outputs = 1

    def extend(
        self, logits: torch.Tensor, live: list[Path], ended: list[Path], end_token: int
    ) -> list[Path]:
        gains, tokens = (part.tolist() for part in logits.log_softmax(1).max(1))
        return [path.then(tokens[path.row], gains[path.row]) for path in live]


class Sampling:
    """Independent draws from the likeliest tokens that together hold `top_p` of the mass."""

    def __init__(self, count: int, temperature: float, top_p: float, seed: int) -> None:
        self.lanes = self.outputs = count
        self.temperature, self.top_p = temperature, top_p
        self.random = torch.Generator().manual_seed(seed % 2**63)

    def extend(
        self, logits: torch.Tensor, live: list[Path], ended: list[Path], end_token: int
    ) -> list[Path]:
        chances = logits.div_(self.temperature).softmax(1)
        rows = torch.tensor([path.row for path in live], device=logits.device)
        draws = torch.rand(len(live), 1, generator=self.random).to(logits.device)
        picked = torch.empty_like(rows)
        pending = torch.arange(len(live), device=logits.device)
        top, tokens = (part[rows] for part in largest(chances, _SHORTLIST))
        # The nucleus nearly always fits the shortlist; only the other rows need a longer one.
        while True:
            mass = top.cumsum(1)
            last = (mass < self.top_p).sum(1, keepdim=True).clamp(max=top.shape[1] - 1)
            places = torch.searchsorted(mass, draws[pending] * mass.gather(1, last))
            picked[pending] = tokens.gather(1, places)[:, 0]
            pending = pending[mass[:, -1] < self.top_p]
            if not len(pending) or top.shape[1] == chances.shape[1]:
                break
            top, tokens = largest(chances[rows[pending]], 16 * top.shape[1])
        gains = chances[rows, picked].log().tolist()
        return [path.then(*pick) for path, *pick in zip(live, picked.tolist(), gains, strict=True)]


@dataclass(frozen=True)
class DiverseBeams:
    """Vijayakumar et al. 2016: each group pays for tokens that earlier groups took at this step.

    With one group it is plain beam search, which stops once `beams` outputs have ended.
    """

    lanes: int
    beams: int = 1
    penalty: float = 0.7

    @property
    def outputs(self) -> int:
        return self.lanes * self.beams

    def extend(
        self, logits: torch.Tensor, live: list[Path], ended: list[Path], end_token: int
    ) -> list[Path]:
        # A penalty falls on fewer than `outputs` tokens, so the winners are among these.
        best = largest(logits.log_softmax(1), self.outputs + self.beams)
        gains, tokens = (part.tolist() for part in best)
        done = Counter((path.source, path.lane) for path in ended)
        taken: Counter[tuple[int, int]] = Counter()
        grown = []
        for (source, lane), group in itertools.groupby(live, lambda path: path[:2]):
            options = [
                path.then(token, gain - self.penalty * taken[source, token])
                for path in group
                for token, gain in zip(tokens[path.row], gains[path.row], strict=True)
            ]
            options.sort(key=lambda path: -path.score)
            kept = [path for path in options[: self.beams] if path.tokens[-1] == end_token]
            if done[source, lane] + len(kept) < self.beams:
                kept += [path for path in options if path.tokens[-1] != end_token][: self.beams]
            taken.update((source, path.tokens[-1]) for path in kept)
            grown += kept
        return grown


def largest(values: torch.Tensor, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """`topk` of each row, several times faster: the best values lie in the best blocks."""
    rows, size = values.shape
    blocks = size // _BLOCK
    if 4 * count > blocks:
        return values.topk(min(count, size))
    peaks = values[:, : blocks * _BLOCK].unflatten(1, (blocks, _BLOCK)).amax(2)
    columns = torch.arange(size, device=values.device)
    inside = (peaks.topk(count).indices[:, :, None] * _BLOCK + columns[:_BLOCK]).flatten(1)
    searched = torch.cat([inside, columns[blocks * _BLOCK :].expand(rows, -1)], 1)
    top, places = values.gather(1, searched).topk(count)
    return top, searched.gather(1, places)
