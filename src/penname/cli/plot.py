"""The picture of a surprisal profile."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from penname.forensics.surprisal import Profile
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
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=120)
