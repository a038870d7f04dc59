"""The pictures of a surprisal profile, and of the articles that a UID recipe chose among."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from penname.forensics.surprisal import Profile
from penname.obfuscation.results import Obfuscation
from penname.text.atomic import replacing

_MOST_LABELS = 80


def draw_profile(text: str, profile: Profile, path: Path) -> None:
    """Surprisal by token. A short text's tokens label the axis."""
    values = np.array(profile.surprisals)
    figure = Figure(figsize=(12, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(values, linewidth=1 if len(values) < 1000 else 0.3)
    axes.axhline(values.mean(), color="grey", linestyle="--", label="mean")
    axes.set(xlabel="token", ylabel="surprisal (nats)", ylim=(0, None))
    axes.set_title(f"variance {profile.variance:.2f}, difference² {profile.difference2:.2f}")
    axes.legend()
    if len(values) <= _MOST_LABELS:
        labels = [token.of(text).strip() for token in profile.tokens]
        axes.set_xticks(range(len(values)), labels, rotation=90, fontsize=8, parse_math=False)
    _save(figure, path)


def draw_alternates(result: Obfuscation, path: Path) -> None:
    """The UID paper's plot: each measure against similarity to the draft."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    draft, *others = result.alternates
    chosen = [other for other in others if other.text == result.text]
    groups = {"alternates": (others, "o"), "draft": ([draft], "s"), "chosen": (chosen, "*")}
    for axes, measure in zip(figure.subplots(1, 2), ("variance", "difference2"), strict=True):
        for label, (some, marker) in groups.items():
            values = [getattr(alternate, measure) for alternate in some]
            axes.scatter([a.similarity for a in some], values, marker=marker, label=label)
        axes.set(xlabel="similarity", ylabel=f"UID ({measure})")
    axes.legend()
    _save(figure, path)


def _save(figure: Figure, path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=120)
