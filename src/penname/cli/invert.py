"""`penname invert`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

import penname
from penname import defaults
from penname.cli.options import AllowRemote, AsJson, Device, Inputs, with_columns
from penname.errors import InputError

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns

Scored = tuple["penname.Inversion", dict[str, dict[str, float]]]


@with_columns
def invert(
    columns: Columns,
    inputs: Inputs,
    n: Annotated[
        int, Option("-n", min=1, max=defaults.MOST_SAMPLES, help="Samples to draw and choose from.")
    ] = defaults.INVERSIONS,
    author: Annotated[
        Path | None, Option("--as", metavar="CORPUS", help="Other writing by the supposed author.")
    ] = None,
    targeting: Annotated[
        Literal["embedding", "examples"], Option(help="How the model is shown that writing.")
    ] = defaults.TARGETING,
    strength: Annotated[
        float, Option(min=0, max=defaults.MOST_STRENGTH, help="0 ignores --as, and 1 follows it.")
    ] = 1.0,
    against: Annotated[
        Path | None, Option(metavar="FILE", help="Score the samples against this text.")
    ] = None,
    model: Annotated[
        str, Option(help="A hub name, a folder, or the address of a server that holds an inverter.")
    ] = defaults.INVERTER,
    allow_remote: AllowRemote = False,
    seed: Annotated[int, Option(help="Another seed gives other samples.")] = 0,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Reconstruct the likely original of an LLM's paraphrase. --json gives the samples too."""
    from penname.cli.running import run_rows
    from penname.progress import Report
    from penname.text.corpora import OwnWriting, read_corpus, read_whole
    from penname.text.rows import Row, read_rows
    from penname.views.fields import json_fields

    rows = list(read_rows(inputs, columns))
    writing = OwnWriting(read_corpus(author, columns) if author else [])
    reference = read_whole(against) if against else None

    def verb(row: Row, report: Report) -> Scored:
        if author and not writing.of(row):
            raise InputError("--as has nothing by this row's author.")

        from penname.inversion.targeting import served_inverter
        from penname.models.choice import is_address

        own, served = writing.of(row), None
        if is_address(model):
            if own and (targeting, strength) != ("examples", 1):
                raise InputError("A served model is aimed only with --targeting examples, in full.")
            own, served = [], served_inverter(model, own, allow_remote=allow_remote)
        result = penname.invert(
            row.text,
            n,
            author=own or None,
            targeting=targeting,
            strength=strength,
            model=served or model,
            seed=seed,
            device=device,
            report=report,
        )
        return result, penname.score(result.samples, reference, device=device) if reference else {}

    def fields(scored: Scored) -> dict[str, Any]:
        return json_fields(scored[0]) | ({"scores": scored[1]} if against else {})

    raise run_rows(rows, verb, lambda _, scored: _show(*scored), as_json=as_json, fields=fields)


def _show(result: penname.Inversion, scores: dict[str, dict[str, float]]) -> None:
    from penname.cli.display import highlighted, stdout, write_text
    from penname.progress import stderr
    from penname.text.spans import Span
    from penname.views.phrases import DOUBTFUL, LIKELY

    note = f"\nA reconstruction from {len(result.samples)} samples, not a quotation."
    if sys.stdout.isatty():
        styles = {
            Span(start, end): "red underline" if share < DOUBTFUL else "yellow"
            for start, end, share in result.agreement
            if share < LIKELY
        }
        stdout.print(highlighted(result.text.rstrip(), styles), soft_wrap=True)
        note += f" Under {LIKELY:.0%} agree on yellow words, and under half on underlined ones."
    else:
        write_text(result.text)
    stderr.print(note, style="dim")
    for measure, values in scores.items():
        stderr.print(f"{measure:8}", *(f"{name} {value:.3f}" for name, value in values.items()))
