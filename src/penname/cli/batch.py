"""`penname batch`"""

import contextlib
import functools
import inspect
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option, echo

import penname
from penname.cli.options import Inputs, Workers, with_columns
from penname.errors import InputError

if TYPE_CHECKING:
    from penname.text.formats.tables import Columns
    from penname.text.rows import Row

Verb = Literal["obfuscate", "audit", "invert", "attribute", "trace", "detect", "uid"]
# The argument that a verb's corpus becomes.
_CORPUS = {
    "obfuscate": "me",
    "audit": "me",
    "invert": "author",
    "attribute": "candidates",
    "trace": "sources",
}


@with_columns
def batch(
    columns: Columns,
    verb: Annotated[Verb, Argument()],
    inputs: Inputs,
    out: Annotated[Path, Option("--out", "-o", help="The JSON Lines file to write.")],
    corpus: Annotated[
        Path | None, Option(help="What the verb takes as --me, --as, --candidates or --sources.")
    ] = None,
    setting: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="An argument of the verb's Python function."),
    ] = None,
    workers: Workers = None,
) -> None:
    """Run a verb on many texts. Repeat the command to resume it."""
    from penname.cli.outputs import check_output
    from penname.resuming import resumable
    from penname.text.atomic import write_whole
    from penname.text.corpora import grouped, read_corpus
    from penname.text.rows import read_rows

    check_output(out, [*inputs, corpus], [".jsonl"])
    options = dict(map(_parsed, setting or []))
    try:
        given = {_CORPUS.get(verb, "corpus"): None} if corpus else {}
        inspect.signature(getattr(penname, verb)).bind("", **given, **options)
    except TypeError as error:
        raise InputError(f"Check --corpus and --set for {verb}: {error}.") from None
    known, rows = read_corpus(corpus, columns) if corpus else [], read_rows(inputs, columns)
    texts = grouped(rows) if verb == "attribute" else {row: [row.text] for row in rows}
    items = [{"id": r.id, "author": r.author, "error": r.error, "texts": texts[r]} for r in texts]
    journal = out.with_name(f".{out.name}.journal")
    settings = [verb, options, [(row.id, row.author, row.text) for row in known]]
    results = resumable(
        functools.partial(_worker, verb, known, options), items, journal, settings, workers
    )
    write_whole(out, "".join(json.dumps(result) + "\n" for result in results).encode())
    journal.unlink()
    failed = sum("error" in result for result in results)
    echo(f"Saved {len(results)} row(s) in {out}; {failed} failed.")
    raise Exit(int(bool(failed)))


def _parsed(setting: str) -> tuple[str, Any]:
    name, _, value = setting.partition("=")
    with contextlib.suppress(ValueError):
        return name, json.loads(value)
    return name, value


def _worker(verb: str, corpus: Sequence[Row], options: dict[str, Any]) -> Callable[[Any], Any]:
    from penname.text.corpora import OwnWriting, by_author, by_id
    from penname.text.rows import Row
    from penname.views.fields import json_fields

    writing = OwnWriting(corpus)
    lineup = penname.Lineup(by_author(corpus), **options) if verb == "attribute" else None
    tracer = penname.Tracer(by_id(corpus), **options) if verb == "trace" else None

    def result(item: dict[str, Any]) -> Any:
        if item["error"]:
            raise InputError(item["error"])
        if lineup:
            return lineup.attribute(item["texts"])
        if tracer:
            return tracer.trace(item["texts"][0], name=item["id"])
        own = {_CORPUS[verb]: writing.of(Row("", author=item["author"]))} if corpus else {}
        return getattr(penname, verb)(item["texts"][0], **own, **options)

    def work(item: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"id": item["id"], **json_fields(result(item))}
        except InputError as error:
            return {"id": item["id"], "error": str(error)}

    return work
