"""Two checks of the generators: recited training text, and targeting as evidence of authorship.

python benchmarks/recovery.py DATA recitation|ratio [--queries N]
"""

import functools
import re

import numpy as np
from common import drawn, grouped, main, rows

import penname
from penname import defaults
from penname.inversion.targeting import targeted
from penname.text.rows import files_under, read_records


def runs(text):
    words = re.findall(r"\w+", text.lower())
    return {hash(tuple(words[i : i + 10])) for i in range(len(words) - 9)}


@functools.cache
def learnt(data):
    pairs = (row for file in files_under(data / "pairs") for row in read_records(file))
    texts = {row["original"] for row in pairs if row["split"] == "train"}
    texts |= {row["text"] for row in rows(data, "authors/blog_short", split="train")}
    return set().union(*map(runs, texts))


def recitation(data, queries):
    """Runs of ten words that are in the training data and not in the input."""
    outputs = []
    for own, pair in line_up(data, queries or 20):
        for given, options in (
            (pair["paraphrase"], {}),
            (pair["paraphrase"], {"author": own}),
            (pair["original"], {"model": defaults.REWRITER}),
        ):
            outputs += [
                (given, sample)
                for sample in penname.invert(given, 4, entailment=None, **options).samples
            ]
    recited = sum(bool((runs(sample) - runs(given)) & learnt(data)) for given, sample in outputs)
    print(f"{recited} of {len(outputs)} samples recite ten words of training text")


def line_up(data, queries):
    known = grouped(rows(data, "lineup/known"), "author", "text")
    pairs = grouped(rows(data, "lineup/pairs"), "author")
    return [(known[author], pairs[author][0]) for author in drawn(sorted(pairs), queries)]


def ratio(data, queries):
    """Ranking candidates by the likelihood ratio of targeted to untargeted, beside n-grams."""
    cases = line_up(data, queries or 16)
    models = [targeted(defaults.INVERTER, own, "embedding", 1.0) for own, _ in cases]
    lineup = penname.Lineup({str(i): own for i, (own, _) in enumerate(cases)}, method="grams")
    ranks = []
    for place, (_, pair) in enumerate(cases):
        text = penname.invert(pair["paraphrase"], 4).text
        # The untargeted likelihood is the same for every candidate, so it drops out of the ranks.
        ratios = np.array(
            [-sum(n for _, n in m.surprisals([(pair["paraphrase"], text)])[0]) for m in models]
        )
        ranks.append(
            [
                (ratios >= ratios[place]).sum(),
                1 + [*lineup.attribute(text).scores].index(str(place)),
            ]
        )
    print(
        f"The author's mean rank of {len(cases)}, by the ratio and by n-grams:", np.mean(ranks, 0)
    )


if __name__ == "__main__":
    main(__doc__, recitation, ratio)
