"""Authors' texts for contrastive training, some of them with a reworded twin."""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from penname.errors import InputError
from penname.models.generator import Generator
from penname.text.corpora import read_corpus
from penname.text.passages import plain_form
from penname.text.rows import files_under, read_records
from penname.text.sentences import sentences, windows
from penname.training.pairs import Pair, cleaned
from penname.training.synthetic import reworded

_HELD_OUT = 10


@dataclass
class Writing:
    text: str
    reworded: str | None = None

    def crop(self, characters: int, rng: random.Random, reworded: bool = False) -> str:
        """A stretch that starts at a word, from the twin if one is asked for and there is one."""
        text = (self.reworded if reworded else None) or self.text
        start = text.rfind(" ", 0, rng.randint(0, max(0, len(text) - characters))) + 1
        return text[start : start + characters]


# The authors of one corpus. Authors are only ever told apart within one, so genre is no clue.
Genre = list[list[Writing]]


def read_genres(corpora: Iterable[Path], pairs: Path | None = None) -> dict[str, list[Genre]]:
    """The `train` and `valid` authors. A corpus with no splits gives a tenth of its authors."""
    twins = {}
    for record in (r for file in (files_under(pairs) if pairs else []) for r in read_records(file)):
        if record.get("split") == "train":
            pair = cleaned(Pair(record["original"], record["paraphrase"]))
            twins[plain_form(pair.original)] = plain_form(pair.paraphrase)
    splits: dict[str, list[Genre]] = {"train": [], "valid": []}
    for corpus in corpora:
        rows = [row for row in read_corpus(corpus) if row.author]
        names = sorted({row.author or "" for row in rows})
        held_out = set(names[: max(2, len(names) // _HELD_OUT)])
        writings = defaultdict(list)
        for row in rows:
            split, text = (
                row.split or ("valid" if row.author in held_out else "train"),
                plain_form(row.text),
            )
            writings[split, row.author].append(Writing(text, twins.get(text)))
        for split, genres in splits.items():
            if len(genre := [texts for (s, _), texts in writings.items() if s == split]) > 1:
                genres.append(genre)
    if not all(splits.values()):
        raise InputError(
            "Training needs at least two authors to learn from and two to validate on."
        )
    return splits


def add_rewrites(genres: list[Genre], rewriter: Generator, count: int, seed: int) -> None:
    """Give so many texts a twin: the rewriter's wording of their opening."""
    lonely = [w for genre in genres for author in genre for w in author if not w.reworded]
    chosen = random.Random(seed).sample(lonely, min(count, len(lonely)))
    openings = [windows(sentences(w.text[:800]), 350)[0].of(w.text) for w in chosen]
    for writing, wording in zip(chosen, reworded(openings, rewriter, seed), strict=True):
        writing.reworded = wording


def line_ups(
    genres: list[Genre], authors: int, texts: int, rng: random.Random
) -> Iterator[list[list[Writing]]]:
    """Endless draws of so many texts, distinct where possible, by so many authors of one genre."""
    # Both more authors and more text make a corpus worth more visits.
    sizes = [(len(g) * sum(len(w.text) for author in g for w in author)) ** 0.5 for g in genres]
    while True:
        (genre,) = rng.choices(genres, sizes)
        yield [
            (rng.sample(author, min(texts, len(author))) * texts)[:texts]
            for author in rng.sample(genre, min(authors, len(genre)))
        ]
