"""Figures with their intervals, and tables with a signature of how they were made."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from penname.text.atomic import replacing, write_whole

FORMAT = 1
_RESAMPLES = 500


class Estimate(NamedTuple):
    """With a 95% bootstrap interval over its `cases`."""

    value: float
    low: float
    high: float
    cases: int

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def estimate(cases: ArrayLike, statistic: Callable[[Any], Any] = np.mean) -> Estimate:
    rows, rng = np.asarray(cases), np.random.default_rng(0)
    draws = [statistic(rows[rng.integers(len(rows), size=len(rows))]) for _ in range(_RESAMPLES)]
    low, high = np.nanquantile(draws, [0.025, 0.975]).tolist()
    return Estimate(float(statistic(rows)), low, high, len(rows))


@dataclass(frozen=True)
class Table:
    title: str
    rows: list[dict[str, Any]]
    figure: Any = None

    def markdown(self) -> str:
        columns = list(dict.fromkeys(key for row in self.rows for key in row))
        lines = [
            columns,
            ["---"] * len(columns),
            *([r.get(c, "") for c in columns] for r in self.rows),
        ]
        cells = ((str(cell).replace("|", "\\|") for cell in line) for line in lines)
        return f"# {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in cells)

    def save(self, stem: Path, signature: Mapping[str, Any]) -> None:
        signed = "|".join(f"{key}:{value}" for key, value in signature.items())
        write_whole(stem.with_suffix(".md"), f"{self.markdown()}\n`{signed}`\n".encode())
        rows = [
            {k: v._asdict() if isinstance(v, Estimate) else v for k, v in r.items()}
            for r in self.rows
        ]
        record = {"format": FORMAT, "title": self.title, "signature": signature, "rows": rows}
        write_whole(stem.with_suffix(".json"), json.dumps(record, indent=1, default=str).encode())
        if self.figure:
            with replacing(stem.with_suffix(".png")) as scratch:
                self.figure.savefig(scratch, dpi=120)


def new_figure(panels: int = 1) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5.5 * panels, 4.5), layout="constrained")
    return figure, figure.subplots(1, panels)
