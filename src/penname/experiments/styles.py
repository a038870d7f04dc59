"""What inversion does for style: the inversion paper's tables 4 and 5, and figures 1 and 2."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np

from penname.errors import InputError
from penname.experiments.lab import Lab
from penname.experiments.recovery import aimed_at
from penname.experiments.tables import Estimate, Table, estimate, new_figure
from penname.inversion.scoring import SCORINGS, bleu, similarities
from penname.measures.rates import equal_error_rate
from penname.style.choice import style_encoder
from penname.style.interface import StyleEncoder, Vectors, passages_of


def _embedded(lab: Lab, groups: Sequence[Sequence[str]]) -> tuple[StyleEncoder, Vectors]:
    sets = [[passage for text in texts for passage in passages_of(text)] for texts in groups]
    encoder = style_encoder(lab.style, sets, lab.device)
    return encoder, encoder.embed(sets)


def _error_rate(scores: Any) -> Estimate:
    """The right answer of question i is column i."""
    scores = np.asarray(scores)
    truth = np.eye(*scores.shape)
    return estimate(
        np.arange(len(scores)), lambda some: equal_error_rate(truth[some], scores[some])
    )


def table4(lab: Lab) -> Table:
    cases = list({own[0]["original"]: own[0] for own in lab.by_author.values()}.values())[
        : lab.size
    ]
    cases = cases or list({case["original"]: case for case in lab.cases("human")}.values())
    originals = dict.fromkeys(pair["original"] for pair in (*cases, *lab.pairs))
    encoder, targets = _embedded(lab, [[text] for text in originals])
    given = [similarities([case["paraphrase"]], targets, encoder)["single"] for case in cases]
    found = [similarities(lab.inverted(c["paraphrase"]).samples, targets, encoder) for c in cases]
    scores = {"paraphrase": given} | {f"untargeted, {s}": [f[s] for f in found] for s in SCORINGS}
    rows = [{"method": method, "EER": _error_rate(some)} for method, some in scores.items()]
    return Table(f"Finding the source among {len(originals)} by style", rows)


def table5(lab: Lab) -> Table:
    """Half of each author's texts are known, and the other half come paraphrased."""
    halves = [(own[: len(own) // 2], own[len(own) // 2 :]) for own in lab.authors()]
    encoder, targets = _embedded(lab, [[p["original"] for p in known] for _, known in halves])

    def pooled(texts: Sequence[str]) -> Any:
        vector = encoder.embed([[passage for text in texts for passage in passages_of(text)]])
        return encoder.similarity(vector, targets)[0]

    scores = {
        "paraphrase": [pooled([p["paraphrase"] for p in asked]) for asked, _ in halves],
        "untargeted": [
            pooled([s for p in asked for s in lab.inverted(p["paraphrase"]).samples])
            for asked, _ in halves
        ],
    }
    for mode in ("examples", "embedding"):
        options = {"targeting": mode, "n": min(5, lab.samples)}
        scores[f"targeted by {mode}"] = [
            [
                pooled([s for pair in asked for s in aimed_at(lab, pair, known, **options)])[place]
                for place, (_, known) in enumerate(halves)
            ]
            for asked, _ in halves
        ]
    rows = [{"method": method, "EER": _error_rate(some)} for method, some in scores.items()]
    return Table(f"Naming the author among {len(halves)}", rows)


def targeted_style(lab: Lab) -> Table:
    """The paper's figure 2, with the strength dial. A wrong author is the one before.

    The model is told of an author's rows that have only a `text`, or else of half of their pairs.
    """
    authors = lab.authors()
    told = [
        lab.signed.get(own[0]["author"]) or [p["original"] for p in own[1::2]] for own in authors
    ]
    unseen = [
        [pair["original"] for pair in own if pair["original"] not in some]
        for own, some in zip(authors, told, strict=True)
    ]
    encoder, originals = _embedded(lab, [[own[0]["original"]] for own in authors])
    others = encoder.embed([passages_of(" ".join(some[1:] or some)) for some in unseen])
    settings = [("embedding", strength, 0) for strength in (0, 0.5, 1, 2)]
    settings += [("embedding", 1, 1), ("examples", 1, 0), ("examples", 1, 1)]
    (figure, axes), rows, plain = new_figure(), [], None
    for mode, strength, shift in settings:
        scores = []
        for place, (case, *_) in enumerate(authors):
            options = {"targeting": mode, "strength": strength, "author": told[place - shift]}
            drawn = lab.inverted(case["paraphrase"], **options if strength else {}).samples
            styles = [
                similarities(drawn, vectors[[place]], encoder)["expected"][0]
                for vectors in (originals, others)
            ]
            scores.append([*styles, np.mean([bleu(sample, case["original"]) for sample in drawn])])
        plain = np.array(scores) if plain is None else plain
        whose, gains = "wrong" if shift else "true", (scores - plain).T
        rows.append(
            {"targeting": mode, "strength": strength, "author": whose}
            | {"style": estimate(np.array(scores)[:, 0]), "gain in style": estimate(gains[0])}
            | {"gain toward other texts": estimate(gains[1]), "gain in BLEU": estimate(gains[2])}
        )
        axes.boxplot(
            np.array(scores)[:, 0],
            positions=[len(rows)],
            tick_labels=[f"{mode} {strength}, {whose}"],
        )
    axes.set(ylabel="likeness in style to the original")
    axes.tick_params("x", rotation=90)
    return Table("Aiming at the true author and at a wrong one", rows, figure)


def umap(lab: Lab) -> Table:
    if not find_spec("umap"):
        raise InputError('This figure needs umap-learn. Run: pip install ".[umap]"')
    from umap import UMAP

    cases = [own[0] for own in lab.by_author.values()][: lab.size] or lab.cases("human")
    kinds = {side: [case[side] for case in cases] for side in ("original", "paraphrase")}
    kinds["inversion"] = [lab.inverted(text).samples[0] for text in kinds["paraphrase"]]
    encoder, vectors = _embedded(lab, [[text] for texts in kinds.values() for text in texts])
    likeness = encoder.similarity(vectors, vectors)
    mapper = UMAP(
        min(15, len(likeness) - 1),
        metric="precomputed",
        init="random",
        random_state=lab.seed,
        n_jobs=1,
    )
    points = mapper.fit_transform(likeness.max() - likeness).reshape(len(kinds), len(cases), 2)
    (figure, axes), rows = new_figure(), []
    for place, kind in enumerate(kinds):
        axes.scatter(*points[place].T, label=kind, s=12)
        to_own = np.diag(likeness[place * len(cases) :, : len(cases)])
        rows.append({"texts": kind, "likeness to their originals": estimate(to_own)})
    axes.legend()
    return Table("Originals, paraphrases and inversions in the space of styles", rows, figure)
