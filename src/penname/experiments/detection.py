"""The inversion paper's table 3, and its curves of detection with and without inversion."""

from typing import Any

import numpy as np
from sklearn.metrics import roc_curve

from penname import defaults
from penname.experiments.lab import Lab
from penname.experiments.tables import Table, estimate, new_figure
from penname.forensics.detection.reading import Reading
from penname.forensics.gate import farthest_inversion, looks_paraphrased
from penname.models.tagger import load_tagger, plain_words, word_tokens
from penname.training.detector import changed_tokens
from penname.training.origins import family_of


def table3(lab: Lab) -> Table:
    """As in the paper, each paraphrase comes with an untouched text: here its original."""
    tagger, rows = load_tagger(defaults.DETECTOR, lab.device), []
    for kind in sorted({pair["source_kind"] for pair in lab.required(lab.pairs, "test pairs")}):
        # For each pair: copied or changed in truth, by copied or changed as guessed.
        counts = np.zeros((len(cases := lab.cases(kind)), 2, 2))
        for own, case in zip(counts, cases, strict=True):
            sides = [plain_words(case[side])[1] for side in ("original", "paraphrase")]
            ids = [word_tokens(words, tagger.tokenizer)[0] for words in sides]
            for words, tokens in zip(sides, ids, strict=True):
                np.add.at(
                    own,
                    (1 * changed_tokens(ids[0], tokens), 1 * (tagger.tag(words).changed > 0)),
                    1,
                )
        for name, table in (("changed", counts), ("copied", counts[:, ::-1, ::-1])):
            rows.append(
                {
                    "originals": kind,
                    "tokens": name,
                    "F1": estimate(table, _f1),
                    "precision": estimate(table, lambda c: c[:, 1, 1].sum() / c[:, :, 1].sum()),
                    "recall": estimate(table, lambda c: c[:, 1, 1].sum() / c[:, 1].sum()),
                }
            )
    return Table("Paraphrased-token prediction", rows)


def _f1(counts: Any) -> Any:
    return 2 * counts[:, 1, 1].sum() / (counts[:, :, 1].sum() + counts[:, 1].sum())


def detection_curves(lab: Lab) -> Table:
    """People's originals against paraphrases of machine text. Both sides go through the gate."""
    humans, machines = lab.cases("human"), lab.cases("machine")
    count = min(len(humans), len(machines))
    texts = [case["original"] for case in humans[:count]] + [
        c["paraphrase"] for c in machines[:count]
    ]
    families = load_tagger(defaults.DETECTOR, lab.device).families
    undone = [
        farthest_inversion(t, lab.device) if looks_paraphrased([t], lab.device) else t
        for t in texts
    ]
    (figure, axes), rows = new_figure(), []
    for method, some in (("as given", texts), ("inverted where gated", undone)):
        readings = [Reading(text, lab.device) for text in some]
        scores = np.array([reading.likelihood.curvature() for reading in readings])
        axes.plot(*roc_curve(np.arange(2 * count) >= count, scores)[:2], label=method)
        area = estimate(scores.reshape(2, -1).T, lambda s: (s[:, None, 0] < s[:, 1]).mean())
        named = [
            families[reading.tags.families.mean(0).argmax()] == family
            for reading, case in zip(readings[count:], machines, strict=False)
            if (family := family_of(case, "generator"))
        ]
        rows.append({"texts": method, "Fast-DetectGPT's AUROC": area})
        rows[-1] |= {"source's family named": estimate(named)} if named else {}
    axes.set(xlabel="human texts flagged", ylabel="paraphrased machine texts flagged")
    axes.legend()
    return Table("Detecting paraphrased machine text", rows, figure)
