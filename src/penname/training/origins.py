"""Texts of known origin, by genre: what the detector learns from and is calibrated on."""

import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from penname.models.tagger import HUMAN, MACHINE, PARAPHRASED
from penname.training.mixture import read_splits
from penname.training.pairs import Pair, cleaned

# Models were prompted with a human text's opening, and often repeat it.
PROMPT_WORDS = 25
_LEAST_WORDS = 20
_FAMILIES = {"openai": "gpt", "bigscience": "bloom", "tsinghua": "glm", "gemma": "gemini"}


class Sample(NamedTuple):
    text: str
    origin: int
    family: str | None = None
    # What a paraphrase was made from.
    original: Sample | None = None


# By origin, then by file and domain.
Samples = dict[int, dict[tuple[str, str], list[Sample]]]


def read_origins(data: Path, leave_out: Collection[str] = ()) -> dict[str, Samples]:
    """The `train` and `valid` texts of `pairs/`, and of `machine/` and `authors/` if present."""
    found: dict[str, Samples] = {}
    for folder, keys in (("pairs", Pair._fields), ("machine", ["text"]), ("authors", ["text"])):
        if folder != "pairs" and not (data / folder).exists():
            continue
        for split, files in read_splits(data / folder, leave_out, keys).items():
            samples = found.setdefault(split, {origin: defaultdict(list) for origin in range(3)})
            seen = set()
            for name, row in ((name, row) for name, rows in files.items() for row in rows):
                for sample in samples_of(row):
                    if sample.text not in seen and sample.text.count(" ") >= _LEAST_WORDS:
                        seen.add(sample.text)
                        samples[sample.origin][name, row.get("domain", "")].append(sample)
    return found


def samples_of(row: dict[str, str]) -> list[Sample]:
    if "paraphrase" in row:
        pair = cleaned(Pair(row["original"], row["paraphrase"]))
        source = Sample(pair.original, MACHINE if row.get("source_kind") == "machine" else HUMAN)
        return [source, Sample(pair.paraphrase, PARAPHRASED, family_of(row, "paraphraser"), source)]
    if "generator" not in row:
        return [Sample(row["text"], HUMAN)]
    text = " ".join(row["text"].split()[PROMPT_WORDS:])
    is_human = row["generator"] == "human"
    return [Sample(text, HUMAN) if is_human else Sample(text, MACHINE, family_of(row, "generator"))]


def family_of(row: dict[str, str], key: str) -> str | None:
    name = re.match(r"[a-z]+", (row.get(key) or "").lower())
    return _FAMILIES.get(name[0], name[0]) if name else None
