"""`penname obfuscate`"""

import sys
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import penname
from penname import defaults
from penname.cli.options import AsJson, Device, Inputs, Model


def obfuscate(
    inputs: Inputs,
    me: Annotated[
        Path | None, Option(metavar="CORPUS", help="Your signed writing, to move away from.")
    ] = None,
    candidates: Annotated[
        int, Option(min=1, max=defaults.MOST_SAMPLES, help="Wordings to try for each passage.")
    ] = defaults.CANDIDATES,
    model: Model = defaults.REWRITER,
    entailment: Annotated[
        str, Option(help="The model that checks meaning.", show_default="DeBERTa-v3-base")
    ] = defaults.ENTAILMENT,
    seed: Annotated[
        int | None, Option(help="For experiments only: whoever knows it can replay the rewrite.")
    ] = None,
    device: Device = "auto",
    as_json: AsJson = False,
) -> None:
    """Reword a text so that its style points less to its author. Read the result before use."""
    from penname.cli.batch import run_rows
    from penname.cli.display import coloured_diff, stdout, write_text
    from penname.progress import Report, stderr
    from penname.text.corpora import read_corpus
    from penname.text.rows import Row, read_rows

    rows = list(read_rows(inputs))
    signed = read_corpus(me) if me else []
    by_author = defaultdict(list)
    for sample in signed:
        by_author[sample.author].append(sample)

    def verb(row: Row, report: Report) -> penname.Obfuscation:
        own = by_author[row.author] + by_author[None] if row.author else signed
        if signed and not own:
            stderr.print(f"{row.id!r}: --me has nothing by its author, so only the draft is used.")
        return penname.obfuscate(
            row.text,
            me=[sample.text for sample in own],
            candidates=candidates,
            model=model,
            entailment=entailment,
            seed=seed,
            device=device,
            report=report,
        )

    def show(row: Row, result: penname.Obfuscation) -> None:
        if sys.stdout.isatty():
            stdout.print(coloured_diff(row.text, result.edits), soft_wrap=True)
        else:
            write_text(result.text)
        stderr.print(_summary(row.text, result), style="dim")

    run_rows(rows, verb, show, as_json=as_json, fields=_fields)


def _fields(result: "penname.Obfuscation") -> dict[str, Any]:
    return asdict(result) | {"kept": [kept._asdict() for kept in result.kept]}


def _summary(draft: str, result: "penname.Obfuscation") -> str:
    """Gives places, not words: standard error often ends up in a log."""
    reworded = sum(edit.reason == "reworded" for edit in result.edits)
    lines = [f"\nReworded {reworded} of {reworded + len(result.kept)} passages."]
    line, done = 1, 0
    for start, _, reason in result.kept:
        line, done = line + draft.count("\n", done, start), start
        column = start - draft.rfind("\n", 0, start)
        lines.append(f"  Still your words at line {line}, column {column}: {reason}")
    lines.append("Read it before you send it. Names, facts and subject can still identify you.")
    return "\n".join(lines)
