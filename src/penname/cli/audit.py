"""`penname audit`"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import penname
from penname.cli.options import AsJson, Crowd, Device, Inputs, ReportFile, with_columns

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns
    from penname.text.rows import Row


@with_columns
def audit(
    columns: Columns,
    inputs: Inputs,
    me: Annotated[Path, Option(metavar="CORPUS", help="Your signed writing.")],
    crowd: Crowd = None,
    redact: Annotated[
        bool, Option("--redact", help="Also give the text with placeholders for its details.")
    ] = False,
    report_file: ReportFile = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """See how far a text points to you, and what gives you away."""
    from penname.cli.outputs import reporting
    from penname.cli.running import run_rows
    from penname.progress import Report
    from penname.text.corpora import OwnWriting, read_corpus
    from penname.text.rows import read_rows

    def verb(row: Row, report: Report) -> penname.Audit:
        return auditor(*writing.of(row)).audit(row.text, redact=redact)

    with reporting("audit", report_file, [*inputs, me, crowd]) as findings:
        rows, writing = list(read_rows(inputs, columns)), OwnWriting(read_corpus(me, columns))
        auditor = auditors(crowd, columns, device)
        status = run_rows(rows, verb, _show, as_json=as_json, findings=findings)
    raise status


def auditors(crowd: Path | None, columns: Columns, device: str) -> Callable[..., penname.Auditor]:
    """From signed texts to their auditor. One writer's drafts share it."""
    from penname.text.corpora import by_author, read_corpus

    others = by_author(read_corpus(crowd, columns)) if crowd else None
    return functools.lru_cache(maxsize=8)(lambda *own: penname.Auditor(own, others, device=device))


def _show(row: Row, result: penname.Audit) -> None:
    from penname.cli.display import printable, stdout
    from penname.views.phrases import standing

    stdout.print(standing(result), style="bold")
    for attacker, rank in result.ranks.items():
        stdout.print(f"  by {attacker}: {rank}")
    if result.giveaways:
        stdout.print("\nWhat gives you away:", style="bold")
    for found in result.giveaways:
        what = f"“{found.what}”" if found.kind == "phrase" else found.what
        stdout.print(
            printable(f"  {what}: {len(found.spans)} here, {found.signed} in signed writing")
        )
    if result.details:
        stdout.print("\nWhat rewriting cannot hide:", style="bold")
    for kind in dict.fromkeys(detail.kind for detail in result.details):
        words = dict.fromkeys(row.text[a:b] for a, b, other in result.details if other == kind)
        stdout.print(printable(f"  {kind}: {', '.join(words)}"))
    for caution in result.cautions:
        stdout.print(f"\n{caution}", style="yellow")
    if result.redacted:
        stdout.print(printable(f"\n{result.redacted}"), soft_wrap=True)
