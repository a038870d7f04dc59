"""The `penname` command."""

import gc
import os
import sys

import typer

from penname.cli import (
    attribute,
    audit,
    batch,
    dataset,
    detect,
    experiment,
    invert,
    models,
    obfuscate,
    serve,
    trace,
    train,
    uid,
)
from penname.errors import PennameError

app = typer.Typer(
    help="Hide who wrote a text, or undo an LLM's paraphrase. English only. "
    "No text leaves this machine.",
    no_args_is_help=True,
    add_completion=False,
    # Rich tracebacks can show local variables, and so a user's text.
    pretty_exceptions_enable=False,
)
app.command()(obfuscate.obfuscate)
app.command()(audit.audit)
app.command()(invert.invert)
app.command()(attribute.attribute)
app.command()(trace.trace)
app.command()(trace.index)
app.command()(detect.detect)
app.command()(uid.uid)
app.command()(serve.serve)
app.command()(models.models)
app.command()(dataset.dataset)
app.command()(experiment.experiment)
app.command()(batch.batch)
app.add_typer(train.app, name="train")


def main() -> None:
    # Huge pages spare torch a page fault for every 4 kB of each large, short-lived tensor.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    # Importing torch and transformers makes a million objects, which are costly to keep checking.
    gc.set_threshold(200_000)
    try:
        app()
    except (PennameError, OSError) as error:
        typer.echo(f"penname: {error}", err=True)
        sys.exit(1)
