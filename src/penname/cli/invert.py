"""`penname invert`"""

from typing import Annotated

from typer import Option

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs, Model


def invert(
    inputs: Inputs,
    n: Annotated[
        int, Option("-n", min=1, max=defaults.MOST_SAMPLES, help="Samples to draw and choose from.")
    ] = defaults.INVERSIONS,
    model: Model = defaults.INVERTER,
    seed: Annotated[int, Option(help="Another seed gives other samples.")] = 0,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Reconstruct the likely original of an LLM's paraphrase. --json gives the samples too."""
    from penname.cli.batch import run_rows
    from penname.cli.display import write_text
    from penname.progress import Report, stderr
    from penname.text.rows import Row, read_rows

    def verb(row: Row, report: Report) -> penname.Inversion:
        return penname.invert(row.text, n, model=model, seed=seed, device=device, report=report)

    def show(row: Row, result: penname.Inversion) -> None:
        write_text(result.text)
        stderr.print(f"\nA reconstruction from {n} samples, not a quotation.", style="dim")

    run_rows(list(read_rows(inputs)), verb, show, as_json=as_json)
