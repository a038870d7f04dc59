"""`penname train`"""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from penname import defaults
from penname.cli.options import Device, Preset
from penname.cli.outputs import check_output
from penname.errors import InputError

app = typer.Typer(help="Train a model. Repeat a command to resume it.", no_args_is_help=True)

Out = Annotated[Path, Option(help="The folder for the checkpoint and the finished adapter.")]
Minutes = Annotated[float, Option(min=0.01, help="The time budget, over all resumptions.")]
Steps = Annotated[int | None, Option(min=1, help="Stop after this many steps, if that is sooner.")]
Rate = Annotated[float, Option(min=0, help="The peak learning rate.")]
Corpora = Annotated[list[Path], Argument(metavar="CORPUS...", help="One corpus for each genre.")]
Pairs = Annotated[Path | None, Option(help="Paraphrases of the corpora's texts, to see through.")]
LeaveOut = Annotated[
    list[str] | None, Option(help="Pass over rows with this domain, generator or paraphraser.")
]
Weights = Annotated[
    list[str] | None,
    Option(metavar="FILE=N", help="See this file's rows N times as often, as in blog=10."),
]
EncoderBase = Annotated[
    str, Option(help="The encoder to adapt.", show_default="distilroberta-base")
]
BatchTokens = Annotated[int, Option(min=100, help="In each batch. A GPU takes ten times as many.")]
Feeders = Annotated[
    int, Option(min=0, help="Processes that prepare batches for a GPU. Not on Windows.")
]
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
    weight: Weights = None,
    base: Annotated[
        str,
        Option(
            help="The model to adapt, or an adapter to carry on from.",
            show_default="facebook/bart-base",
        ),
    ] = defaults.GENERATOR_BASE,
    leave_out: LeaveOut = None,
    style: Annotated[str, Option(help="The encoder of authors, for targeting.")] = defaults.STYLE,
    rank: Rank = 32,
    alpha: Annotated[
        int | None, Option(min=1, help="LoRA's alpha.", show_default="the rank")
    ] = None,
    dropout: Annotated[float, Option(min=0, max=0.9, help="LoRA's dropout.")] = 0.0,
    batch_size: Annotated[
        int | None, Option(min=1, help="For each process, and half that with examples.")
    ] = None,
    batch_tokens: BatchTokens = 700,
    feeders: Feeders = 0,
    preset: Preset = None,
    learning_rate: Rate = 1e-3,
    seed: int = 0,
    device: Device = "auto",
) -> None:
    weights = _parsed(weight)

    from penname.training.generators import GeneratorRecipe, train_generator
    from penname.training.trainer import Budget

    recipe = GeneratorRecipe(
        str(context.info_name),
        base,
        weights,
        rank,
        seed=seed,
        leave_out=leave_out or [],
        style=style,
        alpha=alpha,
        dropout=dropout,
        batch_size=batch_size,
        batch_tokens=batch_tokens,
        feeders=feeders,
    )
    train_generator(recipe, pairs, out, Budget(minutes, steps, learning_rate), device)
    typer.echo(f"Saved the {recipe.task}. Use it with --model {out}")


@app.command()
def pairs(
    corpus: Annotated[Path, Argument(help="People's own texts.")],
    out: Annotated[Path, Option(help="The JSON Lines file to write.")],
    count: Annotated[int, Option(min=1, help="How many texts to take.")] = 3000,
    model: Annotated[str, Option(help="The rewriter to run.")] = defaults.REWRITER,
    seed: int = 0,
    device: Device = "auto",
) -> None:
    """Make more pairs for the inverter by running the rewriter over a corpus."""
    check_output(out, [corpus])

    from penname.training.synthetic import write_synthetic_pairs

    write_synthetic_pairs(corpus, count, out, device, model, seed)
    typer.echo(f"Saved the pairs in {out}")


@app.command()
def entailed(
    pairs: Annotated[Path, Argument(help="Pairs, as for the inverter.")],
    out: Annotated[Path, Option(help="The JSON Lines file to write.")],
    device: Device = "auto",
) -> None:
    """Keep only the sentences that say the same as their paraphrase, for the rewriter."""
    check_output(out, [pairs])

    from penname.training.entailed import write_entailed_pairs

    write_entailed_pairs(pairs, out, device)
    typer.echo(f"Saved the pairs in {out}")


@app.command()
def continuations(
    data: Annotated[Path, Argument(help="The folder, as for the detector.")],
    out: Annotated[Path, Option(help="The JSON Lines file to write.")],
    count: Annotated[int, Option(min=1, help="How many texts to write.")] = 3000,
    model: Annotated[str, Option(help="A language model.", show_default="gpt2")] = defaults.SCORER,
    leave_out: LeaveOut = None,
    device: Device = "auto",
) -> None:
    """Make more machine text for the detector by carrying on people's openings."""
    check_output(out, [data])

    from penname.training.continuations import write_continuations

    write_continuations(data, count, out, model, leave_out or [], device)
    typer.echo(f"Saved the texts in {out}")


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
    base: EncoderBase = defaults.STYLE_BASE,
    layers: Annotated[int, Option(min=1, help="How many of the base's layers to keep.")] = 4,
    rank: Rank = 16,
    batch_authors: Annotated[int, Option(min=2, help="Told apart in each batch.")] = 28,
    feeders: Feeders = 0,
    learning_rate: Rate = 1.5e-3,
    seed: int = 0,
    device: Device = "auto",
) -> None:
    """Learn a neural style encoder from several authors' texts."""
    from penname.training.style import StyleRecipe, train_style
    from penname.training.trainer import Budget

    recipe = StyleRecipe("style", base, layers, rank, rewrites, seed, batch_authors, feeders)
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
def subject(
    corpora: Corpora,
    out: Annotated[Path, Option(help="The folder for the table.")],
    device: Device = "auto",
) -> None:
    """Learn which differences of subject are usual within one author's writing."""
    from penname.training.subject import train_subject

    train_subject(corpora, out, device)
    typer.echo(f"Saved the table in {out}")


@app.command()
def detector(
    data: Annotated[Path, Argument(help="The folder with pairs/, and any machine/ and authors/.")],
    out: Out,
    minutes: Minutes = 30,
    steps: Steps = None,
    weight: Weights = None,
    leave_out: LeaveOut = None,
    base: EncoderBase = defaults.STYLE_BASE,
    rank: Rank = 16,
    batch_tokens: BatchTokens = 1600,
    feeders: Feeders = 0,
    preset: Preset = None,
    learning_rate: Rate = 1e-3,
    seed: int = 0,
    device: Device = "auto",
) -> None:
    """Learn which words are a person's, a model's or a paraphrase."""
    weights = _parsed(weight)

    from penname.training.detector import DetectorRecipe, train_detector
    from penname.training.trainer import Budget

    recipe = DetectorRecipe(
        "detector", base, weights, rank, leave_out or [], seed, batch_tokens, feeders
    )
    train_detector(recipe, data, out, Budget(minutes, steps, learning_rate), device)
    typer.echo(f"Saved the detector. Use it with --method classifier --model {out}")


@app.command()
def calibration(
    data: Annotated[Path, Argument(help="The folder with authors/, pairs/ and practice/.")],
    out: Annotated[Path, Option(help="The folder for the calibrations.")],
    only: Annotated[
        Literal["attribute", "detect", "trace"] | None, Option(help="One verb's.")
    ] = None,
    device: Device = "auto",
) -> None:
    """Fit the probabilities of attribute, detect and trace to the installed weights."""
    from penname.training.calibration import calibrate

    calibrate(data, out, [only] if only else ["attribute", "detect", "trace"], device)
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


@app.command()
def wordnet(
    database: Annotated[Path, Argument(help="WordNet's files, as in Debian's /usr/share/wordnet.")],
    out: Annotated[Path, Option(help="The folder for the table.")],
) -> None:
    """Build the table of synonyms that the UID paper's swaps use."""
    from penname.training.wordnet import build_wordnet

    build_wordnet(database, out)
    typer.echo(f"Saved the synonyms in {out}")


def _parsed(weights: list[str] | None) -> dict[str, float]:
    try:
        return {name: float(n) for name, n in (item.split("=") for item in weights or [])}
    except ValueError:
        raise InputError("--weight takes a file's name and a number, as in blog=10.") from None
