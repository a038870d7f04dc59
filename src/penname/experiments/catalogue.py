"""The experiments by name."""

from collections.abc import Callable, Mapping

from penname.experiments import detection, recovery, styles, uniformity
from penname.experiments.lab import Lab
from penname.experiments.tables import Table
from penname.training.datasets import counts


def _statistics(lab: Lab, kind: str) -> Table:
    pairs = [row for row in lab.records if row.get("source_kind", "human") == kind]
    found = counts(lab.required(pairs, f"pairs with {kind} originals"))
    rows = [
        {"split": split, "pairs": n, "authors": authors} for split, (n, authors) in found.items()
    ]
    return Table(f"Pairs with {kind} originals", rows)


EXPERIMENTS: Mapping[str, Callable[[Lab], Table]] = {
    "table1": recovery.table1,
    "table2": recovery.table2,
    "table3": detection.table3,
    "table4": styles.table4,
    "table5": styles.table5,
    "table6": recovery.table6,
    "table7": recovery.table7,
    "table8": recovery.table8,
    "table9": recovery.table9,
    "table10": lambda lab: _statistics(lab, "human"),
    "table11": lambda lab: _statistics(lab, "machine"),
    "umap": styles.umap,
    "targeted-style": styles.targeted_style,
    "detection-curves": detection.detection_curves,
    "uid-paper": uniformity.uid_paper,
    "uid-question": uniformity.uid_question,
}
FIGURES = ("umap", "targeted-style", "detection-curves", "uid-paper")
