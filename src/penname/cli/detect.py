"""`penname detect`"""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

import penname
from penname.cli.options import AsJson, Device, Inputs, ReportFile, with_columns

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns
    from penname.text.rows import Row

Method = Literal[
    "fused", "classifier", "fast-detectgpt", "burstiness", "uid", "binoculars", "detectgpt"
]


@with_columns
def detect(
    columns: Columns,
    inputs: Inputs,
    method: Annotated[
        Method, Option(help="fused combines the others that measure best.")
    ] = "fused",
    model: Annotated[
        str | None, Option(help="Another model for the method. It gives a score and no verdict.")
    ] = None,
    invert: Annotated[
        bool, Option("--invert", help="Also judge the likely original of what looks paraphrased.")
    ] = False,
    report_file: ReportFile = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Judge whether a text is human, machine-written or paraphrased, and mark the words."""
    from penname.cli.outputs import reporting
    from penname.cli.running import run_rows
    from penname.progress import Report, notice
    from penname.text.rows import read_rows

    verdicts = []

    def verb(row: Row, report: Report) -> penname.Detection:
        result = penname.detect(row.text, method=method, model=model, invert=invert, device=device)
        verdicts.append(result.verdict)
        return result

    with reporting("detect", report_file, inputs) as findings:
        rows = list(read_rows(inputs, columns))
        status = run_rows(rows, verb, _show, as_json=as_json, findings=findings)
        if len(verdicts) > 1:
            from penname.forensics.detection.detecting import batch_summary

            notice(batch_summary(verdicts))
    raise status


def _show(row: Row, result: penname.Detection) -> None:
    from penname.cli.display import highlighted, stdout
    from penname.views.phrases import percent

    stdout.print(f"Verdict: {result.verdict}", style="bold")
    stdout.print(result.reason)
    if result.machine is None or result.paraphrased is None:
        stdout.print(f"Score: {result.score:.3f} (higher is less human)")
    else:
        stdout.print(
            f"Against a human writer: by a model {percent(result.machine)}, "
            f"paraphrased {percent(result.paraphrased)}."
        )
    if result.family:
        stdout.print(
            f"Of the model families that penname knows, it reads most like {result.family}."
        )
    if result.original:
        stdout.print(f"Its likely original: {result.original.verdict}, {result.original.score:.2f}")
    for start, end in result.passages:
        stdout.print(f"\nFlagged, {start} to {end}:", style="dim")
        inside = [span.shifted(-start) for span in result.spans if start <= span.start < end]
        stdout.print(
            highlighted(row.text[start:end], dict.fromkeys(inside, "reverse")), soft_wrap=True
        )
