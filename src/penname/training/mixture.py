"""An endless, repeatable stream of training units from several files of pairs."""

import random
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from penname.errors import InputError
from penname.text.rows import files_under, read_records
from penname.training.pairs import Pair, faithful_stretches, units

Record = dict[str, Any]


def read_splits(
    data: Path, leave_out: Collection[str] = (), keys: Sequence[str] = Pair._fields
) -> dict[str, dict[str, list[Record]]]:
    """The `train` and `valid` rows of each file. Rows of any other split are left alone.

    So are rows whose `domain`, `generator` or `paraphraser` is in `leave_out`.
    """
    splits: dict[str, dict[str, list[Record]]] = {"train": {}, "valid": {}}
    for file in files_under(data):
        for number, record in enumerate(read_records(file), 1):
            if not all(isinstance(record.get(key), str) for key in (*keys, "split")):
                raise InputError(f"Row {number} of {file} lacks {', '.join(keys)} or split.")
            labels = (record.get(key) for key in ("domain", "generator", "paraphraser"))
            files = splits.get(record["split"].lower())
            if files is not None and not any(label in leave_out for label in labels):
                files.setdefault(file.name.partition(".")[0], []).append(record)
    return splits


def pairs_of(files: Mapping[str, list[Record]]) -> dict[str, list[Pair]]:
    return {
        name: [Pair(row["original"], row["paraphrase"]) for row in rows]
        for name, rows in files.items()
    }


def mixture(
    files: Mapping[str, list[Pair]], weights: Mapping[str, float], *, strict: bool, seed: int
) -> Iterator[tuple[Pair, Pair]]:
    """Units in random order, each with its pair. A weight is how much more a file's are seen."""
    rng = random.Random(seed)
    shares = {name: weights.get(name, 1) * len(pairs) for name, pairs in files.items()}
    streams = {name: _reshuffled(pairs, rng) for name, pairs in files.items()}
    barren = 0
    while barren < 1000 and any(shares.values()):
        (name,) = rng.choices(list(shares), list(shares.values()))
        stretches = faithful_stretches(pair := next(streams[name]), strict=strict)
        barren = 0 if stretches else barren + 1
        yield from ((unit, pair) for stretch in stretches for unit in units(stretch, rng))
    raise InputError(
        "No usable pairs: each row needs an 'original' and a faithful 'paraphrase', "
        "and both 'train' and 'valid' rows are needed."
    )


def _reshuffled(pairs: list[Pair], rng: random.Random) -> Iterator[Pair]:
    while True:
        yield from rng.sample(pairs, len(pairs))
