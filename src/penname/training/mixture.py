"""An endless, repeatable stream of training units from several files of pairs."""

import itertools
import random
from collections.abc import Iterator, Mapping
from pathlib import Path

from penname.errors import InputError
from penname.text.rows import files_under, read_records
from penname.training.pairs import Pair, faithful_stretches, units


def read_pairs(data: Path) -> dict[str, dict[str, list[Pair]]]:
    """The `train` and `valid` pairs of each file. Rows of any other split are left alone."""
    splits: dict[str, dict[str, list[Pair]]] = {"train": {}, "valid": {}}
    for file in files_under(data):
        for number, record in enumerate(read_records(file), 1):
            if not all(isinstance(record.get(key), str) for key in (*Pair._fields, "split")):
                raise InputError(f"Row {number} of {file} lacks original, paraphrase or split.")
            if (files := splits.get(record["split"].lower())) is not None:
                pair = Pair(record["original"], record["paraphrase"])
                files.setdefault(file.name.partition(".")[0], []).append(pair)
    return splits


def mixture(
    files: Mapping[str, list[Pair]], weights: Mapping[str, float], *, strict: bool, seed: int
) -> Iterator[Pair]:
    """Units in random order. A file's weight is how much more often each of its pairs is seen."""
    rng = random.Random(seed)
    shares = {name: weights.get(name, 1) * len(pairs) for name, pairs in files.items()}
    streams = {name: _reshuffled(pairs, rng) for name, pairs in files.items()}
    barren = 0
    while barren < 1000 and any(shares.values()):
        (name,) = rng.choices(list(shares), list(shares.values()))
        stretches = faithful_stretches(next(streams[name]), strict=strict)
        barren = 0 if stretches else barren + 1
        yield from itertools.chain.from_iterable(units(stretch, rng) for stretch in stretches)
    raise InputError(
        "No usable pairs: each row needs an 'original' and a faithful 'paraphrase', "
        "and both 'train' and 'valid' rows are needed."
    )


def _reshuffled(pairs: list[Pair], rng: random.Random) -> Iterator[Pair]:
    while True:
        yield from rng.sample(pairs, len(pairs))
