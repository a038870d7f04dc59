"""`penname attribute`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs, ReportFile, with_columns

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns


@with_columns
def attribute(
    columns: Columns,
    inputs: Inputs,
    candidates: Annotated[
        Path, Option(metavar="CORPUS", help="Known writing: a sub-folder or file for each author.")
    ],
    method: Annotated[
        str,
        Option(
            help="fused; or, to rank only: characters, grams, function-words, burrows-delta, "
            "cosine-delta, style, a trained encoder's folder, or LUAR's hub name or folder."
        ),
    ] = defaults.ATTRIBUTOR,
    report_file: ReportFile = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Name the author of a text, or nobody. Rows that share a group are judged together."""
    from penname.cli.outputs import reporting
    from penname.cli.running import run_rows
    from penname.progress import Report
    from penname.text.corpora import by_author, grouped, read_corpus
    from penname.text.rows import Row, read_rows

    def verb(row: Row, report: Report) -> penname.Attribution:
        return lineup.attribute(groups[row])

    with reporting("attribute", report_file, [*inputs, candidates]) as findings:
        groups = grouped(read_rows(inputs, columns))
        authors = by_author(read_corpus(candidates, columns))
        lineup = penname.Lineup(authors, method=method, device=device)
        status = run_rows([*groups], verb, _show, as_json=as_json, findings=findings)
    raise status


def _show(_: object, result: penname.Attribution) -> None:
    from rich.table import Table

    from penname.cli.display import printable, side_by_side, stdout
    from penname.views.phrases import SHOWN_CANDIDATES, percent

    stdout.print(printable(f"Author: {result.author or 'nobody named'}"), style="bold")
    stdout.print(result.reason)
    ranking = Table("candidate", "probability" if result.probabilities else "", "score", box=None)
    for name, score in list(result.scores.items())[:SHOWN_CANDIDATES]:
        chance = percent(result.probabilities[name]) if result.probabilities else ""
        ranking.add_row(printable(name), chance, f"{score:.2f}")
    if result.nobody is not None:
        ranking.add_row("none of these", percent(result.nobody))
    stdout.print(ranking)
    for caution in result.cautions:
        stdout.print(caution, style="yellow")
    first, others = next(iter(result.scores)), len(result.scores) - 1
    if result.author and result.habits:
        stdout.print(printable(f"\nHabits shared with {first}:"), style="bold")
        for habit in result.habits:
            rarity = f" (used by {habit.others} of {others} other candidates)" if others else ""
            stdout.print(printable(f"  “{habit.words}”{rarity}"))
    if result.author and result.passages:
        pairs = [(pair.questioned, pair.known) for pair in result.passages]
        stdout.print(side_by_side("Nearest in style: the text", first, pairs))
