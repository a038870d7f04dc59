"""`penname train`"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from penname import defaults
from penname.cli.options import Device
from penname.errors import InputError

app = typer.Typer(help="Train a model. Repeat a command to resume it.", no_args_is_help=True)

Out = Annotated[Path, Option(help="The folder for the checkpoint and the finished adapter.")]
Minutes = Annotated[float, Option(min=0.01, help="The time budget, over all resumptions.")]
Steps = Annotated[int | None, Option(min=1, help="Stop after this many steps, if that is sooner.")]
Rate = Annotated[float, Option(min=0, help="The peak learning rate.")]
Corpora = Annotated[list[Path], Argument(metavar="CORPUS...", help="One corpus for each genre.")]
Pairs = Annotated[Path | None, Option(help="Paraphrases of the corpora's texts, to see through.")]
Rank = Annotated[int, Option(min=1, help="The rank of the LoRA adapter.")]


@app.command("inverter", help="Learn to turn a paraphrase back into its original.")
@app.command("rewriter", help="Learn to turn an original into neutral prose.")
def generator(
    context: typer.Context,
    pairs: Annotated[
        Path, Argument(help="JSON Lines, or a folder of them, with original, paraphrase and split.")
    ],
    out: Out,
    minutes: Minutes = 30,
    steps: Steps = None,
    weight: Annotated[
        list[str] | None,
        Option(metavar="FILE=N", help="See this file's pairs N times as often, as in blog=10."),
    ] = None,
    base: Annotated[
        str, Option(help="The encoder-decoder to adapt.", show_default="facebook/bart-base")
    ] = defaults.GENERATOR_BASE,
    rank: Rank = 32,
    learning_rate: Rate = 1e-3,
    seed: int = 0,
    device: Device = "auto",
) -> None:
    try:
        weights = {name: float(n) for name, n in (item.split("=") for item in weight or [])}
    except ValueError:
        raise InputError("--weight takes a file's name and a number, as in blog=10.") from None

    from penname.training.generators import GeneratorRecipe, train_generator
    from penname.training.trainer import Budget

    recipe = GeneratorRecipe(str(context.info_name), base, weights, rank, seed=seed)
    train_generator(recipe, pairs, out, Budget(minutes, steps, learning_rate), device)
    typer.echo(f"Saved the {recipe.task}. Use it with --model {out}")


@app.command()
def statistics(
    corpora: Annotated[list[Path], Argument(help="JSON Lines, or folders of them, with a split.")],
    out: Annotated[Path, Option(help="The folder for the statistics.")],
) -> None:
    """Count which words are ordinary, and how rare each n-gram is."""
    from penname.training.statistics import train_statistics

    train_statistics(corpora, out)
    typer.echo(f"Saved the statistics in {out}")


@app.command()
def style(
    corpora: Corpora,
    out: Out,
    pairs: Pairs = None,
    rewrites: Annotated[
        int, Option(min=0, help="How many texts to run through the rewriter and learn from too.")
    ] = 0,
    minutes: Minutes = 30,
    steps: Steps = None,
    base: Annotated[
        str, Option(help="The encoder to adapt.", show_default="distilroberta-base")
    ] = defaults.STYLE_BASE,
    layers: Annotated[int, Option(min=1, help="How many of the base's layers to keep.")] = 4,
    rank: Rank = 16,
    learning_rate: Rate = 1.5e-3,
    seed: int = 0,
    device: Device = "auto",
) -> None:
    """Learn a neural style encoder from several authors' texts."""
    from penname.training.style import StyleRecipe, train_style
    from penname.training.trainer import Budget

    recipe = StyleRecipe(base=base, layers=layers, rank=rank, rewrites=rewrites, seed=seed)
    train_style(recipe, corpora, pairs, out, Budget(minutes, steps, learning_rate), device)
    typer.echo(f"Saved the style encoder. Use it with --method {out}")


@app.command()
def grams(
    corpora: Corpora, out: Out, pairs: Pairs = None, minutes: Minutes = 10, steps: Steps = None
) -> None:
    """Learn how much each n-gram tells of an author."""
    from penname.training.gram_weights import train_gram_weights
    from penname.training.trainer import Budget

    train_gram_weights(corpora, pairs, out, Budget(minutes, steps, learning_rate=0.03))
    typer.echo(f"Saved the n-gram weights in {out}")


@app.command()
def gate(
    pairs: Annotated[Path, Argument(help="Pairs, as for the inverter.")],
    out: Annotated[Path, Option(help="The folder for the classifier.")],
) -> None:
    """Learn to tell a paraphrase from an original."""
    from penname.training.gate import train_gate

    typer.echo(f"Saved the classifier in {out}. Validation accuracy: {train_gate(pairs, out):.3f}")


@app.command()
def calibration(
    data: Annotated[Path, Argument(help="The folder with authors/, pairs/ and practice/.")],
    out: Annotated[Path, Option(help="The folder for the calibrations.")],
    only: Annotated[Literal["attribute", "trace"] | None, Option(help="One verb's.")] = None,
    device: Device = "auto",
) -> None:
    """Fit the probabilities of attribute and trace to the installed weights."""
    from penname.training.calibration import calibrate

    calibrate(data, out, [only] if only else ["attribute", "trace"], device)
    typer.echo(f"Saved the calibration in {out}")


@app.command()
def substitutions(
    pairs: Annotated[Path, Argument(help="Pairs, as for the inverter.")],
    out: Annotated[Path, Option(help="The folder for the table.")],
) -> None:
    """List the changes of wording that recur in real paraphrases."""
    from penname.training.substitutions import train_substitutions

    train_substitutions(pairs, out)
    typer.echo(f"Saved the substitutions in {out}")
