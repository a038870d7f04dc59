"""Which texts make a benchmark, and which authors go in which split (inversion paper, 5.1)."""

import random
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.random_projection import SparseRandomProjection
from transformers import AutoTokenizer

from penname import defaults
from penname.errors import InputError
from penname.models.hub import Source, fetch
from penname.style.choice import style_encoder
from penname.style.interface import passages_of
from penname.training.layouts import Post


@dataclass(frozen=True)
class Selection:
    topics: Sequence[str] = ()
    least_tokens: int = 64
    most_tokens: int = 128
    texts: int = 10
    clusters: int = 100
    train_share: float = 0.8
    valid_share: float = 0.1
    test_authors: int = 100
    style: str = defaults.STYLE
    seed: int = 0

    def chosen(self, posts: Iterable[Post]) -> dict[str, list[str]]:
        """So many texts by each author who has them. Tokens are RoBERTa's, as LUAR's are."""
        tokenizer = AutoTokenizer.from_pretrained(fetch(Source.parse(defaults.STYLE_BASE)))
        topics, found = {topic.casefold() for topic in self.topics}, defaultdict(set)
        for author, text, topic in posts:
            is_possible = self.least_tokens <= len(text) <= 20 * self.most_tokens
            if is_possible and (not topics or topic.casefold() in topics):
                count = len(tokenizer.encode(text, add_special_tokens=False, verbose=False))
                if self.least_tokens <= count <= self.most_tokens:
                    found[author].add(text.strip())
        rng, chosen, taken = random.Random(self.seed), dict[str, list[str]](), set[str]()
        for author in sorted(found):
            # A text that two accounts posted would leak from one split to another.
            if len(own := sorted(found[author] - taken)) >= self.texts:
                taken.update(chosen.setdefault(author, rng.sample(own, self.texts)))
        if len(chosen) < 3:
            raise InputError(
                f"Only {len(chosen)} author(s) have {self.texts} texts of {self.least_tokens} to "
                f"{self.most_tokens} tokens on those topics, and 3 are needed. Loosen the settings."
            )
        return chosen

    def splits(self, texts: Mapping[str, Sequence[str]], device: str = "auto") -> dict[str, str]:
        """By author. Each cluster of styles is shared out, and some authors may be left over."""
        if not 0 < self.train_share < self.train_share + self.valid_share < 1:
            raise InputError("The train and valid shares must each be above 0, and under 1 in all.")
        sets = [
            [passage for text in own for passage in passages_of(text)] for own in texts.values()
        ]
        vectors = style_encoder(self.style, sets, device).embed(sets)
        if sparse.issparse(vectors):
            vectors = SparseRandomProjection(256, dense_output=True, random_state=0).fit_transform(
                vectors
            )
        labels = KMeans(min(self.clusters, len(sets)), random_state=self.seed).fit_predict(vectors)
        rng, clusters = random.Random(self.seed), defaultdict(list)
        for author, label in zip(texts, labels, strict=True):
            clusters[label].append(author)
        ordered = [a for _, some in sorted(clusters.items()) for a in rng.sample(some, len(some))]
        # Dealt in turn, so that even small clusters keep to the shares between them.
        shares = {"train": self.train_share, "valid": self.valid_share}
        shares["test"] = 1 - sum(shares.values())
        dealt: dict[str, list[str]] = {split: [] for split in shares}
        for author in ordered:
            dealt[min(shares, key=lambda split: len(dealt[split]) / shares[split])].append(author)
        dealt["test"] = rng.sample(dealt["test"], min(self.test_authors, len(dealt["test"])))
        return {author: split for split, authors in dealt.items() for author in authors}
