"""`penname uid`"""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Option, echo

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs
from penname.errors import InputError


def uid(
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
    from penname.cli.batch import run_rows
    from penname.progress import Report
    from penname.text.rows import Row, read_rows

    rows = list(read_rows(inputs))
    if plot and (len(rows) > 1 or plot.suffix.lower() not in (".png", ".svg", ".pdf")):
        raise InputError("--plot takes one text, and a file name that ends .png, .svg or .pdf.")
    if plot and not plot.parent.is_dir():
        raise InputError(f"There is no folder {plot.parent} to put the plot in.")
    if plot and not find_spec("matplotlib"):
        raise InputError("--plot needs matplotlib. Run: pip install matplotlib")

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

    run_rows(rows, verb, show, as_json=as_json)
