"""`penname dataset`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from penname import defaults
from penname.cli.options import AllowRemote, Device, Meaning, Preset, Workers


def dataset(
    corpus: Annotated[Path, Argument(help="A corpus, or files of Reddit MUD or TuringBench.")],
    out: Annotated[Path, Option("--out", "-o", help="The folder for the pairs and their card.")],
    paraphraser: Annotated[
        list[str] | None,
        Option(help="A model, or a server as URL#MODEL. Repeat for more.", show_default="rewriter"),
    ] = None,
    machine: Annotated[
        bool, Option("--machine", help="Paraphrase a model's reply to each text instead.")
    ] = False,
    topic: Annotated[list[str] | None, Option(help="Keep only texts on these topics.")] = None,
    least_tokens: Annotated[int, Option(min=1)] = 64,
    most_tokens: Annotated[int, Option(min=1)] = 128,
    texts: Annotated[int, Option(min=1, help="By each author.")] = 10,
    clusters: Annotated[int, Option(min=1, help="Of authors, by style.")] = 100,
    train_share: float = 0.8,
    valid_share: float = 0.1,
    test_authors: Annotated[int, Option(min=1)] = 100,
    least_similarity: Annotated[float, Option(min=-1, max=1)] = 0.7,
    temperature: Annotated[float, Option(min=0.01)] = 0.7,
    top_p: Annotated[float, Option(min=0.01, max=1)] = 0.9,
    style: Annotated[
        str, Option(help="The encoder that authors are clustered by.")
    ] = defaults.STYLE,
    meaning: Meaning = defaults.SENTENCES,
    preset: Preset = None,
    allow_remote: AllowRemote = False,
    workers: Workers = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1)] = 0,
    device: Device = "auto",
) -> None:
    """Build a benchmark of paraphrases from a corpus. Repeat the command to resume it."""
    from penname.cli.outputs import check_output

    check_output(out, [corpus])

    from penname.training.datasets import Paraphrasing, build_dataset
    from penname.training.selection import Selection

    sizes = (least_tokens, most_tokens, texts, clusters, train_share, valid_share, test_authors)
    models = list(dict.fromkeys(paraphraser or [defaults.REWRITER]))
    how = Paraphrasing(
        models, machine, least_similarity, temperature, top_p, meaning, allow_remote, seed, device
    )
    pairs = build_dataset(corpus, out, Selection(topic or [], *sizes, style, seed), how, workers)
    echo(f"Saved {len(pairs)} pairs in {out / 'pairs'}")
