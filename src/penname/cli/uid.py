"""`penname uid`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs, with_columns

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns


@with_columns
def uid(
    columns: Columns,
    inputs: Inputs,
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Draw one text's profile as .png, .svg or .pdf.")
    ] = None,
    model: Annotated[
        str, Option(help="A language model's hub name or folder.", show_default="GPT-2")
    ] = defaults.SCORER,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Measure how evenly a text spreads its information. --json gives every token's surprisal."""
    from penname.cli.outputs import check_plot
    from penname.cli.running import run_rows
    from penname.progress import Report
    from penname.text.rows import Row, read_rows

    rows = list(read_rows(inputs, columns))
    if plot:
        check_plot(plot, inputs, len(rows))

    def verb(row: Row, report: Report) -> penname.Profile:
        profile = penname.uid(row.text, model=model, device=device, report=report)
        if plot:
            from penname.cli.plot import draw_profile

            draw_profile(row.text, profile, plot)
        return profile

    def show(row: Row, profile: penname.Profile) -> None:
        values = profile.surprisals
        echo(f"tokens          {len(values)}")
        echo(f"mean surprisal  {sum(values) / len(values):.3f} nats")
        echo(f"variance        {profile.variance:.3f}")
        echo(f"difference2     {profile.difference2:.3f}")

    raise run_rows(rows, verb, show, as_json=as_json)
