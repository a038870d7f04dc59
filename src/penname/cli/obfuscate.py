"""`penname obfuscate`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

import penname
from penname import defaults
from penname.cli.audit import auditors
from penname.cli.options import AllowRemote, AsJson, Crowd, Device, Inputs, Model, with_columns
from penname.errors import InputError

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns

Method = Literal["search", "search-uid", "synonym-swap", "uid-word-swap", "uid-paraphrase"]


def _research(text: str, **more: Any) -> Any:
    return Option(help=text, rich_help_panel="Models and research", **more)


@with_columns
def obfuscate(
    columns: Columns,
    inputs: Inputs,
    me: Annotated[
        Path | None, Option(metavar="CORPUS", help="Your signed writing, to move away from.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", help="A .txt, .md or .docx file to write, or a folder.")
    ] = None,
    strength: Annotated[
        float, Option(min=0, max=1, help="Higher changes more, and reads less naturally.")
    ] = defaults.DISGUISE,
    keep: Annotated[
        list[str] | None, Option(metavar="TERM", help="A word or phrase to leave as it is.")
    ] = None,
    redact: Annotated[
        bool, Option("--redact", help="Put placeholders for names, places, dates and numbers.")
    ] = False,
    decoy: Annotated[
        Path | None, Option(metavar="CORPUS", help="Writing whose style to move toward.")
    ] = None,
    crowd: Crowd = None,
    method: Annotated[
        Method, _research("The last three are the UID paper's, and can change facts.")
    ] = defaults.OBFUSCATOR,
    uid_measure: Annotated[
        Literal["variance", "difference2"], _research("What the paper's methods choose by.")
    ] = "variance",
    penalty: Annotated[float, _research("uid-paraphrase's diversity.", min=0)] = defaults.DIVERSITY,
    plot: Annotated[Path | None, _research("Draw UID against similarity.", metavar="FILE")] = None,
    candidates: Annotated[
        int, _research("Rewrites to draw for each passage.", min=1, max=defaults.MOST_SAMPLES)
    ] = defaults.CANDIDATES,
    server: Annotated[
        str | None, _research("An OpenAI-compatible server to ask too.", metavar="URL")
    ] = None,
    server_model: Annotated[str | None, _research("Which of its models.")] = None,
    allow_remote: AllowRemote = False,
    model: Model = defaults.REWRITER,
    entailment: Annotated[
        str, _research("The model that checks meaning.", show_default="DeBERTa-v3-base")
    ] = defaults.ENTAILMENT,
    seed: Annotated[int | None, _research("Whoever knows it can replay the rewrite.")] = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Reword a text so that its style points less to its author. Read the result before use."""
    from penname.cli import rewritten
    from penname.cli.display import coloured_diff, stdout, write_text
    from penname.cli.outputs import check_plot
    from penname.cli.running import run_rows
    from penname.progress import Report, stderr
    from penname.text.corpora import OwnWriting, read_corpus
    from penname.text.drafts import document_of
    from penname.text.rows import Row, read_rows

    rows, given = list(read_rows(inputs, columns)), [*inputs, me, decoy, crowd]
    writing = OwnWriting(read_corpus(me, columns) if me else [])
    decoys = [row.text for row in read_corpus(decoy, columns)] if decoy else []
    auditor = auditors(crowd, columns, device)
    if out:
        rewritten.check_destination(out, rows, given)
    if plot:
        if not method.startswith("uid-"):
            raise InputError("--plot needs the method uid-word-swap or uid-paraphrase.")
        check_plot(plot, given, len(rows))
    llm = penname.Server(server, server_model, allow_remote=allow_remote) if server else None

    def verb(row: Row, report: Report) -> penname.Obfuscation:
        from penname.obfuscation.recipes import recipe_named

        if me and not writing.of(row):
            stderr.print(f"{row.id!r}: --me has nothing by its author, so only the draft is used.")
        recipe = None
        if not method.startswith("search"):
            recipe = recipe_named(method, model, device, uid_measure, penalty)
        result = penname.obfuscate(
            document_of(row),
            me=writing.of(row),
            method=replace(recipe, measures_all=bool(plot)) if recipe else method,
            strength=strength,
            keep=keep or (),
            redact=redact,
            decoy=decoys,
            candidates=candidates,
            model=model,
            server=llm,
            entailment=entailment,
            seed=seed,
            device=device,
            report=report,
        )
        if out:
            rewritten.save(row, result, out)
        if plot:
            from penname.cli.plot import draw_alternates

            draw_alternates(result, plot)
        return result

    def show(row: Row, result: penname.Obfuscation) -> None:
        if sys.stdout.isatty():
            stdout.print(coloured_diff(row.text, result.edits), soft_wrap=True)
        elif not out:
            write_text(result.text)
        stderr.print(rewritten.summary(row.text, result, auditor(*writing.of(row))))

    raise run_rows(rows, verb, show, as_json=as_json)
