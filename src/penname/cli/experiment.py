"""`penname experiment`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from penname import defaults
from penname.cli.options import AllowRemote, Device, Meaning, Model, Preset
from penname.errors import InputError


def experiment(
    names: Annotated[
        list[str],
        Argument(
            metavar="NAME...",
            help="table1 to table11, umap, targeted-style, detection-curves, "
            "uid-paper, uid-question.",
        ),
    ],
    data: Annotated[
        Path, Option(help="Pairs, as `penname dataset` makes them; texts for uid-paper.")
    ],
    out: Annotated[Path, Option("--out", "-o", help="The folder for the tables and figures.")],
    build: Annotated[
        bool,
        Option("--build", help="--data is a corpus: first make pairs and train --model on them."),
    ] = False,
    texts: Annotated[int, Option(min=2, help="By each author, with --build.")] = 10,
    tokens: Annotated[
        tuple[int, int], Option(help="The least and the most in a text, with --build.")
    ] = (64, 128),
    size: Annotated[int, Option(min=1, help="How many cases to take.")] = 100,
    samples: Annotated[int, Option(min=1, max=defaults.MOST_SAMPLES)] = defaults.INVERSIONS,
    model: Model = defaults.INVERTER,
    llm: Annotated[str | None, Option(help="A model that chats, or a server as URL#MODEL.")] = None,
    t5: Annotated[str | None, Option(help="An inverter trained on T5, as a baseline.")] = None,
    style: Annotated[str, Option(help="The encoder that judges style.")] = "characters",
    meaning: Meaning = defaults.SENTENCES,
    where: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="Take only such rows.")
    ] = None,
    longest: Annotated[int, Option(min=1, help="Pass over texts of more characters.")] = 2500,
    minutes: Annotated[float, Option(min=0.01, help="For each model that is trained.")] = 10,
    preset: Preset = None,
    allow_remote: AllowRemote = False,
    seed: Annotated[int, Option(min=0, max=2**32 - 1)] = 0,
    device: Device = "auto",
) -> None:
    """Make a table or a figure of either paper, from your own data and models."""
    from penname.cli.outputs import check_output

    check_output(out, [data])

    from penname.experiments.catalogue import EXPERIMENTS, FIGURES
    from penname.experiments.lab import Lab
    from penname.experiments.pipeline import from_corpus
    from penname.training.selection import Selection

    for name in names:
        if name not in EXPERIMENTS:
            raise InputError(f"There is no '{name}'. Choose from: {', '.join(EXPERIMENTS)}.")
        if name in FIGURES and not find_spec("matplotlib"):
            raise InputError(f"{name} needs matplotlib. Run: pip install matplotlib")
    wanted = dict(condition.partition("=")[::2] for condition in where or [])
    lab = Lab(
        data,
        size,
        samples,
        model,
        llm,
        t5,
        style,
        meaning,
        wanted,
        longest,
        minutes,
        allow_remote,
        seed,
        device,
    )
    out.mkdir(exist_ok=True)
    if build:
        lab = from_corpus(lab, Selection([], *tokens, texts, seed=seed), out)
    for name in names:
        table = EXPERIMENTS[name](lab)
        table.save(out / name, lab.signature())
        echo(table.markdown())
