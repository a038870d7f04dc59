"""Cutting pairs down to the sentences that say the same on both sides."""

import itertools
import json
from pathlib import Path

from penname import defaults
from penname.models.entailment import load_entailment
from penname.obfuscation.meaning import BothWays
from penname.text.atomic import replacing
from penname.training.mixture import pairs_of, read_splits
from penname.training.pairs import faithful_stretches

_LEAST_ENTAILMENT = 0.8


def write_entailed_pairs(data: Path, out: Path, device: str = "auto") -> None:
    """Each run of `train` or `valid` sentences that entail their paraphrase both ways is a pair."""
    is_same = BothWays(load_entailment(defaults.ENTAILMENT, device), _LEAST_ENTAILMENT)
    stretches = [
        (split, stretch)
        for split, files in read_splits(data).items()
        for pair in itertools.chain.from_iterable(pairs_of(files).values())
        for stretch in faithful_stretches(pair, strict=True)
    ]
    sides = [match[:2] for _, stretch in stretches for match in stretch]
    kept = set(itertools.compress(sides, is_same(sides)))
    with replacing(out) as scratch, scratch.open("w", encoding="utf-8") as file:
        for split, stretch in stretches:
            for is_kept, run in itertools.groupby((m[:2] for m in stretch), kept.__contains__):
                if is_kept:
                    original, paraphrase = map(" ".join, zip(*run, strict=True))
                    pair = {"original": original, "paraphrase": paraphrase, "split": split}
                    print(json.dumps(pair), file=file)
