"""From a folder of authors to an inverter of its own, in one go."""

from dataclasses import replace
from pathlib import Path

from penname.experiments.lab import Lab
from penname.training.datasets import Paraphrasing, build_dataset, is_built
from penname.training.generators import GeneratorRecipe, train_generator
from penname.training.selection import Selection
from penname.training.trainer import Budget


def from_corpus(lab: Lab, selection: Selection, out: Path) -> Lab:
    """Pairs by the `llm` or the rewriter, and `model` trained on them. Finished steps are kept."""
    pairs = out / "dataset" / "pairs"
    if not is_built(pairs.parent):
        how = Paraphrasing(
            meaning=lab.meaning, allow_remote=lab.allow_remote, seed=lab.seed, device=lab.device
        )
        build_dataset(
            lab.data, pairs.parent, selection, replace(how, models=[lab.llm]) if lab.llm else how
        )
    recipe = GeneratorRecipe("inverter", lab.model, seed=lab.seed)
    train_generator(recipe, pairs, out / "inverter", Budget(lab.minutes), lab.device)
    return replace(lab, data=pairs, model=str(out / "inverter"))
