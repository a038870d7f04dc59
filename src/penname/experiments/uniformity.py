"""The UID paper's experiment, and its open question."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from penname.experiments.lab import Lab
from penname.experiments.tables import Table, estimate, new_figure
from penname.forensics.attribution import Lineup
from penname.forensics.detection.detecting import detect, judged
from penname.forensics.detection.reading import Reading
from penname.obfuscation.recipes import Recipe, recipe_named
from penname.obfuscation.results import Alternate
from penname.text.document import Document
from penname.text.edits import apply_edits
from penname.text.passages import passages

_METHODS = ("synonym-swap", "uid-word-swap", "uid-paraphrase")
# The first stands for the paper's GPTZero, and the second for its DetectGPT.
_DETECTORS = ("burstiness", "fast-detectgpt", "fused")


def _alternates(recipe: Recipe, text: str) -> tuple[Alternate, ...]:
    articles = recipe.articles([p for p in passages(Document.plain(text), 0) if p.is_prose])
    if recipe.least_similarity:
        return replace(recipe, measures_all=True).measured(text, articles)
    return (Alternate(apply_edits(text, articles[0]), 1, 0, 0),)


def _articles(lab: Lab) -> Iterator[tuple[bool, str]]:
    for is_machine in (False, True):
        texts = [
            text
            for row in lab.held_out
            if len(text := row.get("text") or row.get("generation") or "")
            in range(200, lab.longest)
            and (row.get("generator", row.get("label")) != "human") == is_machine
        ]
        kind = f"test texts whose 'generator' is {'not ' * is_machine}human"
        yield from ((is_machine, text) for text in lab.required(texts, kind)[: lab.size])


def uid_paper(lab: Lab) -> Table:
    """A detector's label is whichever of human and machine it finds likelier."""
    truth, texts = zip(*_articles(lab), strict=True)
    versions, (figure, panels) = {"original": texts}, new_figure(2)
    for method in _METHODS:
        recipe = recipe_named(method, device=lab.device)
        found = [_alternates(recipe, text) for text in texts]
        versions[method] = tuple(some[recipe.choice(some)].text for some in found)
        for axes, measure in zip(panels, ("variance", "difference2"), strict=True):
            moves = [
                (a.similarity, getattr(a, measure) - getattr(s[0], measure))
                for s in found
                for a in s[1:]
            ]
            if moves:
                axes.scatter(*zip(*moves, strict=True), s=8, label=method)
                axes.set(xlabel="similarity", ylabel=f"change in UID ({measure})")
                axes.legend()
    rows, before = [], dict[str, Any]()
    for method, some in versions.items():
        readings = (Reading(text, lab.device) for text in some)
        chances = [[judged(r, name).machine or 0 for name in _DETECTORS] for r in readings]
        for detector, labels in zip(_DETECTORS, np.array(chances).T > 0.5, strict=True):
            cases, first = np.column_stack([truth, labels]), before.setdefault(detector, labels)
            cells = np.bincount(cases @ [2, 1], minlength=4).tolist()
            rows.append(
                {"method": method, "detector": detector}
                | {"F1": estimate(cases, lambda c: 2 * c.all(1).sum() / max(1, c.sum()))}
                | dict(
                    zip(
                        (
                            "human as human",
                            "human as machine",
                            "machine as human",
                            "machine as machine",
                        ),
                        cells,
                        strict=True,
                    )
                )
                | {
                    "shifted to human": int((first > labels).sum()),
                    "shifted to machine": int((first < labels).sum()),
                }
            )
    return Table("The UID paper's three methods against detectors", rows, figure)


def uid_question(lab: Lab) -> Table:
    """Among the same alternates, the UID choice less a random one. Below zero, UID hides better."""
    authors = lab.required([*lab.by_author.values()], "test authors with two texts")
    known = {str(i): [p["original"] for p in own[len(own) // 2 :]] for i, own in enumerate(authors)}
    lineup, rng = Lineup(known, method=lab.style, device=lab.device), random.Random(lab.seed)
    cases = [(str(i), p["original"]) for i, own in enumerate(authors) for p in own[: len(own) // 2]]
    cases, rows = rng.sample(cases, min(lab.size, len(cases))), list[dict[str, Any]]()

    def exposure(author: str, text: str) -> list[float]:
        origin = detect(text, method="classifier", device=lab.device).score
        return [lineup.attribute(text).scores[author], origin]

    for method in _METHODS[1:]:
        recipe, gaps = recipe_named(method, device=lab.device), []
        for author, text in cases:
            found = _alternates(recipe, text)
            # A post is too short for the paper's bar on similarity, so every alternate competes.
            if others := sorted({alternate for alternate in found[1:] if alternate.text != text}):
                rivals = [found[0], *others]
                by_uid = rivals[replace(recipe, least_similarity=0).choice(rivals)]
                gaps.append(
                    np.subtract(
                        exposure(author, by_uid.text), exposure(author, rng.choice(others).text)
                    )
                )
        lead, origin = map(estimate, np.transpose(lab.required(gaps, "texts with alternates")))
        rows.append({"method": method, "author's lead": lead, "detector's score": origin})
    return Table(f"Choosing by UID against choosing at random, among {len(known)} authors", rows)
