"""How near inversions come to the original: the inversion paper's tables 1, 2 and 6 to 9."""

import random
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from penname import defaults
from penname.experiments.lab import Lab, Record
from penname.experiments.tables import Table, estimate
from penname.inversion.scoring import SCORINGS, bleu
from penname.models.adapters import base_of
from penname.models.prompts import INVERT, PARAPHRASE, invert_with_pairs
from penname.training.datasets import Paraphrasing, save_pairs
from penname.training.generators import GeneratorRecipe, train_generator
from penname.training.trainer import Budget

# The paper draws only so many from its prompted model with examples.
_COSTLY_SAMPLES = 5


def rows_for(
    lab: Lab,
    method: str,
    cases: Sequence[Record],
    samples: Sequence[Sequence[str]],
    scorings: Sequence[str] = SCORINGS,
) -> Iterator[dict[str, Any]]:
    scores = [lab.scored(some, case["original"]) for case, some in zip(cases, samples, strict=True)]
    for scoring in scorings:
        cells = {name: estimate([s[name][scoring] for s in scores]) for name in scores[0]}
        yield {"method": method, "scoring": scoring, **cells}


def _plain_rows(lab: Lab, cases: Sequence[Record]) -> list[dict[str, Any]]:
    results = [lab.inverted(case["paraphrase"]) for case in cases]
    return [
        *rows_for(lab, "paraphrase", cases, [[case["paraphrase"]] for case in cases], ["single"]),
        *rows_for(lab, "untargeted, our choice", cases, [[r.text] for r in results], ["single"]),
        *rows_for(lab, "untargeted", cases, [result.samples for result in results]),
    ]


def table1(lab: Lab) -> Table:
    authors = lab.authors()
    cases = [own[0] for own in authors]
    rows = _plain_rows(lab, cases)
    for mode in ("examples", "embedding"):
        aimed = [aimed_at(lab, own[0], own[1:], targeting=mode) for own in authors]
        rows += rows_for(lab, f"targeted by {mode}", cases, aimed)
    if lab.t5:
        drawn = [lab.inverted(case["paraphrase"], model=lab.t5).samples for case in cases]
        rows += rows_for(lab, "T5, after output2prompt", cases, drawn)
    for method, shown in (("prompted", 0), ("prompted with pairs", 99)) if lab.llm else ():
        replies = [_prompted(lab, own[0], own[1 : 1 + shown]) for own in authors]
        rows += rows_for(lab, method, cases, replies)
    return Table("Inverting paraphrases of people's texts", rows)


def aimed_at(lab: Lab, case: Record, writing: Sequence[Record], **options: Any) -> Sequence[str]:
    return lab.inverted(
        case["paraphrase"], author=[p["original"] for p in writing], **options
    ).samples


def _prompted(lab: Lab, case: Record, shown: Sequence[Record]) -> list[str]:
    prompt = (
        invert_with_pairs([(p["original"], p["paraphrase"]) for p in shown]) if shown else INVERT
    )
    return lab.prompted(
        case["paraphrase"], prompt, min(lab.samples, _COSTLY_SAMPLES if shown else lab.samples)
    )


def table2(lab: Lab) -> Table:
    return Table("Inverting paraphrases of machine text", _plain_rows(lab, lab.cases("machine")))


def table6(lab: Lab) -> Table:
    authors = [
        [p | {"paraphrase": lab.prompted(p["original"], PARAPHRASE, 1)[0]} for p in own[:3]]
        for own in lab.authors()
    ]
    cases = [own[0] for own in authors]
    rows = [*rows_for(lab, "paraphrase", cases, [[c["paraphrase"]] for c in cases], ["max"])]
    for method, shown in (("prompted", 0), ("prompted with pairs", 2)):
        replies = [_prompted(lab, own[0], own[1 : 1 + shown]) for own in authors]
        rows += rows_for(lab, method, cases, replies, ["max"])
    return Table("A model prompted to invert its own paraphrases", rows)


def table7(lab: Lab) -> Table:
    """To test an unseen paraphraser, give a `model` that was trained with `--leave-out`."""
    rows = []
    for name in sorted({str(p.get("paraphraser")) for p in lab.required(lab.pairs, "test pairs")}):
        scores = []
        for case in [pair for pair in lab.pairs if str(pair.get("paraphraser")) == name][
            : lab.size
        ]:
            result = lab.inverted(case["paraphrase"])
            texts = (case["paraphrase"], result.text, *result.samples)
            before, chosen, *each = (bleu(text, case["original"]) for text in texts)
            scores.append([before, chosen - before, each[0] - before, max(each) - before])
        columns = ("paraphrase's BLEU", "gain, chosen", "gain, one sample", "gain, best sample")
        cells = map(estimate, zip(*scores, strict=True))
        rows.append({"paraphraser": name, **dict(zip(columns, cells, strict=True))})
    return Table("Inverting each paraphraser", rows)


def table8(lab: Lab) -> Table:
    cases, rows = lab.cases("human"), list[dict[str, Any]]()
    for temperature in (0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 1.5):
        drawn = [lab.inverted(c["paraphrase"], temperature=temperature).samples for c in cases]
        rows += rows_for(lab, f"temperature {temperature}", cases, drawn, ["max"])
    return Table("The temperature of inversion", rows)


def table9(lab: Lab) -> Table:
    """Each temperature gets its own paraphrases, of ten times `size` texts, and an inverter."""
    rng, cases, rows = random.Random(lab.seed), lab.cases("human"), list[dict[str, Any]]()
    sources = [(case["original"], "test") for case in cases]
    for split, count in (("train", 10 * lab.size), ("valid", lab.size)):
        texts = {r["original"] for r in lab.records if r.get("split") == split}
        short = lab.required(sorted(t for t in texts if len(t) <= lab.longest), f"{split} pairs")
        sources += [(text, split) for text in rng.sample(short, min(count, len(short)))]
    base = "@".join(filter(None, base_of(lab.model)))
    for temperature in (0.3, 0.5, 0.7):
        how = Paraphrasing(
            temperature=temperature, allow_remote=lab.allow_remote, seed=lab.seed, device=lab.device
        )
        wordings = how.outputs(lab.llm or defaults.REWRITER, [t for t, _ in sources], PARAPHRASE)
        pairs = [
            {"original": text, "paraphrase": new or text, "split": split}
            for (text, split), new in zip(sources, wordings, strict=True)
        ]
        with tempfile.TemporaryDirectory() as scratch:
            save_pairs(pairs, data := Path(scratch, "pairs"))
            recipe, model = GeneratorRecipe("inverter", base, seed=lab.seed), Path(scratch, "model")
            train_generator(recipe, data, model, Budget(lab.minutes), lab.device)
            drawn = [
                lab.inverted(p["paraphrase"], model=str(model)).samples for p in pairs[: len(cases)]
            ]
        rows += rows_for(lab, f"temperature {temperature}", cases, drawn, ["max"])
    return Table("The temperature of the paraphrases that are learnt from", rows)
