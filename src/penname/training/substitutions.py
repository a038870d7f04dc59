"""Mining the substitutions that recur across real paraphrases."""

import math
from collections import Counter, defaultdict
from pathlib import Path

from penname.obfuscation.substitutions import FILE, MOST_WORDS, swaps
from penname.text.atomic import replacing
from penname.training.mixture import pairs_of, read_splits
from penname.training.pairs import faithful_stretches

_LEAST_TEXTS = 2
# Frequent words meet by chance, so a pair must be a fair share of what happens to its two sides.
_LEAST_STRENGTH = 0.025
_DOUBT = 5


def train_substitutions(data: Path, out: Path) -> None:
    texts: dict[tuple[str, ...], set[str]] = defaultdict(set)
    files = pairs_of(read_splits(data)["train"])
    for pair in (pair for pairs in files.values() for pair in pairs):
        # One original recurs across files, cut at different lengths.
        opening = "".join(pair.original.split())[:40]
        for match in (m for stretch in faithful_stretches(pair, strict=False) for m in stretch):
            for swap in swaps(match.original, match.paraphrase):
                if all(0 < len(side.split()) <= MOST_WORDS for side in swap):
                    texts[tuple(sorted(swap))].add(opening)
    totals: Counter[str] = Counter()
    for sides, seen in texts.items():
        totals.update(dict.fromkeys(sides, len(seen)))
    strengths = {
        swap: len(seen) / math.sqrt(math.prod(totals[side] + _DOUBT for side in swap))
        for swap, seen in texts.items()
        if len(seen) >= _LEAST_TEXTS
    }
    ranked = sorted(strengths.items(), key=lambda item: (-item[1], item[0]))
    lines = [
        f"{a}\t{b}\t{strength:.2f}\n" for (a, b), strength in ranked if strength >= _LEAST_STRENGTH
    ]
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / FILE) as scratch:
        scratch.write_text("".join(["# penname substitutions, format 1\n", *lines]), "utf-8")
