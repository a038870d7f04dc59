"""An experiment's settings and data. Experiments that are run together share their inversions."""

import functools
import hashlib
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from penname import defaults
from penname.errors import InputError
from penname.inversion.inverting import Inversion, invert
from penname.inversion.scoring import score
from penname.models.adapters import adapter_hash
from penname.models.choice import generator_for
from penname.models.prompts import Prompt
from penname.models.strategies import Sampling
from penname.text.formats.tables import Columns
from penname.text.language import is_english
from penname.text.rows import files_under, read_records
from penname.training.pairs import Pair, cleaned

Record = dict[str, Any]


@dataclass(frozen=True)
class Lab:
    """`size` is how many cases to take. `llm` and `t5` are the baselines, if there are any."""

    data: Path
    size: int = 100
    samples: int = defaults.INVERSIONS
    model: str = defaults.INVERTER
    llm: str | None = None
    t5: str | None = None
    style: str = "characters"
    meaning: str = defaults.SENTENCES
    where: Mapping[str, str] = field(default_factory=dict)
    longest: int = 2500
    minutes: float = 10
    allow_remote: bool = False
    seed: int = 0
    device: str = "auto"

    @functools.cached_property
    def records(self) -> list[Record]:
        names = Columns(text=("text", "original", "generation"))
        rows = [row for file in files_under(self.data) for row in read_records(file, names)]
        return [row for row in rows if all(str(row.get(k)) == v for k, v in self.where.items())]

    @functools.cached_property
    def held_out(self) -> list[Record]:
        """The `test` rows, or all of them if they have no split, in a random order."""
        rows = [row for row in self.records if (row.get("split") or "test") == "test"]
        return random.Random(self.seed).sample(rows, len(rows))

    @functools.cached_property
    def pairs(self) -> list[Record]:
        found = []
        for row in (row for row in self.held_out if row.get("original") and row.get("paraphrase")):
            pair = cleaned(Pair(row["original"], row["paraphrase"]))
            if all(40 < len(side) <= self.longest for side in pair) and is_english(pair.paraphrase):
                found.append({"source_kind": "human"} | row | pair._asdict())
        return found

    @functools.cached_property
    def by_author(self) -> dict[str, list[Record]]:
        """Authors with at least two texts, and one pair for each text."""
        authors: dict[str, dict[str, Record]] = defaultdict(dict)
        for pair in (pair for pair in self.pairs if pair.get("author")):
            authors[pair["author"]].setdefault(pair["original"], pair)
        return {name: [*own.values()] for name, own in authors.items() if len(own) > 1}

    @functools.cached_property
    def signed(self) -> dict[str, list[str]]:
        """Each author's texts that have no paraphrase."""
        texts = defaultdict(list)
        for row in self.held_out:
            if row.get("author") and row.get("text") and not row.get("paraphrase"):
                texts[row["author"]].append(row["text"])
        return dict(texts)

    def cases(self, kind: str) -> list[Record]:
        some = [pair for pair in self.pairs if pair["source_kind"] == kind]
        return self.required(some, f"test pairs with {kind} originals")[: self.size]

    def authors(self) -> list[list[Record]]:
        """Of each, the first pair is the case, and the others are their other writing."""
        return self.required([*self.by_author.values()], "test authors with two texts")[: self.size]

    def required(self, some: list[Any], what: str) -> list[Any]:
        if not some:
            raise InputError(f"{self.data} has no {what}.")
        return some

    @functools.cached_property
    def _inversions(self) -> dict[str, Inversion]:
        return {}

    def inverted(self, text: str, **options: Any) -> Inversion:
        usual: dict[str, Any] = {
            "n": self.samples,
            "model": self.model,
            "seed": self.seed,
            "device": self.device,
        }
        # Only the plain model's choice is reported.
        usual |= {"entailment": None} if options else {}
        if (key := repr([text, sorted((usual | options).items())])) not in self._inversions:
            self._inversions[key] = invert(text, **usual | options)
        return self._inversions[key]

    def prompted(self, text: str, prompt: Prompt, count: int) -> list[str]:
        """The language model's replies. The text stands in for one that failed."""
        if not self.llm:
            raise InputError("This experiment needs --llm.")
        generator = generator_for(self.llm, self.device, prompt, allow_remote=self.allow_remote)
        replies = next(generator.generate([text], Sampling(count, 0.7, 0.9, self.seed)))
        return [reply or text for reply in replies]

    def scored(self, samples: Sequence[str], text: str) -> dict[str, dict[str, float]]:
        return score(samples, text, style=self.style, meaning=self.meaning, device=self.device)

    def signature(self) -> dict[str, Any]:
        data = hashlib.sha256(repr(self.records).encode()).hexdigest()[:12]
        settings = {key: value for key, value in asdict(self).items() if value not in (None, {})}
        made = {"data": f"{self.data.name}@{data}", "weights": adapter_hash(self.model)[:12]}
        return settings | made | {"penname": version("penname")}
