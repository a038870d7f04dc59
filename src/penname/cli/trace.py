"""`penname trace` and `penname index`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option, echo

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs, ReportFile, with_columns
from penname.errors import InputError

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns
    from penname.text.rows import Row


@with_columns
def trace(
    columns: Columns,
    inputs: Inputs,
    sources: Annotated[
        Path | None,
        Option(metavar="CORPUS", help="A corpus or an index. Without it, the inputs themselves."),
    ] = None,
    prompt: Annotated[
        Path | None, Option(metavar="FILE", help="An assignment's text, which anyone may repeat.")
    ] = None,
    method: Annotated[
        Literal["align", "single", "expected", "max", "aggregate"],
        Option(help="align; the others invert the text and rank the sources by style alone."),
    ] = "align",
    encoder: Annotated[str, Option(help="The style encoder for those others.")] = defaults.STYLE,
    report_file: ReportFile = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Find the passages of a text that were copied or paraphrased from a source."""
    from penname.cli.outputs import reporting
    from penname.cli.running import run_rows
    from penname.progress import Report, progress_bar
    from penname.text.corpora import by_id, corpus_rows, read_whole, readable_by_id
    from penname.text.rows import read_rows

    def verb(row: Row, report: Report) -> penname.Trace:
        # A file is not its own source. Between two tables, though, equal ids mean nothing.
        is_among_sources = not sources or row.is_file
        name = row.id if is_among_sources else None
        return mutual.get(row.id) or tracer.trace(row.text, name=name)

    with reporting("trace", report_file, [*inputs, sources, prompt]) as findings:
        rows = list(read_rows(inputs, columns))
        assignment = read_whole(prompt) if prompt else ""
        if not sources and len(rows) < 2:
            raise InputError("Give --sources, or at least two texts to compare with each other.")

        from penname.forensics.tracing.by_style import StyleTracer
        from penname.forensics.tracing.index import is_index, read_index
        from penname.forensics.tracing.mutual import among_themselves

        saved = sources if sources and is_index(sources) else None
        texts, unread = {} if sources else by_id(rows), 0
        if sources and not saved:
            texts, unread = readable_by_id(corpus_rows(sources, columns))
        tracer: penname.Tracer | StyleTracer
        mutual = {}
        if method == "align":
            tracer = penname.Tracer(saved or texts, prompt=assignment, device=device)
            if not sources:
                with progress_bar("Comparing") as report:
                    mutual = among_themselves(tracer, report)
        else:
            texts = {source.id: source.text for source in read_index(saved)} if saved else texts
            tracer = StyleTracer(texts, encoder=encoder, scoring=method, device=device)
        status = run_rows(rows, verb, _show, as_json=as_json, findings=findings)
    raise Exit(1) if unread else status


@with_columns
def index(
    columns: Columns,
    corpora: Annotated[list[Path], Argument(metavar="CORPUS...", help="The sources to add.")],
    out: Annotated[Path, Option("--out", "-o", help="The index file. It holds the sources' text.")],
    device: Device = "auto",
) -> None:
    """Save sources for `trace --sources`, or add to a saved index."""
    from penname.progress import progress_bar
    from penname.text.corpora import corpus_rows, readable_by_id

    failed = False
    for corpus in corpora:
        sources, unread = readable_by_id(corpus_rows(corpus, columns))
        failed |= bool(unread)
        with progress_bar("Indexing") as report:
            added = penname.index(sources, out, device=device, report=report)
        echo(f"{corpus}: added {added} source(s); {len(sources) - added} were there already.")
    raise Exit(int(failed))


def _show(row: Row, found: penname.Trace) -> None:
    from penname.cli.display import printable, side_by_side, stdout

    stdout.print(found.reason or f"{len(found.matches)} matching passage(s).", style="bold")
    if found.reason:
        for source, score in list(found.scores.items())[:5]:
            stdout.print(printable(f"  {score:7.3f}  {source}"))
    for match in found.matches:
        here = f"The text, {match.start} to {match.end} (probability {min(match.score, 0.99):.0%})"
        there = f"{match.source}, {match.source_start} to {match.source_end}"
        stdout.print(
            side_by_side(here, there, [(row.text[match.start : match.end], match.source_text)])
        )
    for start, end, reason in found.set_apart:
        stdout.print(f"Set apart, {start} to {end}: {reason}", style="dim")
