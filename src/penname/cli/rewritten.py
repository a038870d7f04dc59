"""Saving what `obfuscate` made, and saying what it left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import penname
from penname.cli.display import printable
from penname.cli.outputs import check_output, unused_name
from penname.errors import InputError
from penname.obfuscation.results import Note
from penname.progress import stderr
from penname.text.atomic import write_whole
from penname.text.drafts import output_suffix, written
from penname.text.rows import Row
from penname.views.phrases import detail_counts, file_summary


def check_destination(out: Path, rows: Sequence[Row], inputs: Sequence[Path | None]) -> None:
    if out.is_dir() or not out.suffix:
        check_output(out, inputs)
        out.mkdir(exist_ok=True)
    elif len(rows) > 1:
        raise InputError("For several texts, give -o a folder.")
    else:
        is_word = output_suffix(rows[0]) == ".docx" or rows[0].error
        check_output(out, inputs, [".txt", ".md", ".markdown", *[".docx"] * bool(is_word)])


def save(row: Row, result: penname.Obfuscation, out: Path) -> None:
    path = unused_name(out, output_suffix(row)) if out.is_dir() else out
    file = written(row, result.edits, path.suffix.lower())
    write_whole(path, file.data)
    stderr.print(printable("\n".join([f"Saved {row.id} as {path}", *file_summary(file)])))
    if path == out and row.is_file and Path(str(row.id)).stem.lower() in path.stem.lower():
        stderr.print(f"Its name echoes the draft's. Send it as document{path.suffix} instead.")


def summary(draft: str, result: penname.Obfuscation, auditor: penname.Auditor) -> str:
    """Gives places and counts, not words: standard error often ends up in a log."""
    from penname.obfuscation.auditing import UNOPTIMISED
    from penname.obfuscation.giveaways import is_in

    reworded = sum(edit.reason == "reworded" for edit in result.edits)
    lines = [f"\nReworded {reworded} of {reworded + len(result.kept)} passages."]
    lines += _places("Still your words", draft, result.kept)
    lines += _places("A guard would refuse the edit", draft, result.unsafe)
    for reason, count in Counter(mark.reason for mark in result.marks).items():
        lines.append(f"Removed, since it could identify you or your copy: {reason} ({count}).")
    before, after = auditor.audit(draft), auditor.audit(result.text)
    if before.ranks and after.ranks:
        lines.append(f"Your rank among {after.crowd} suspects, where 1 is the most exposed:")
        lines += (f"  by {n}: {before.ranks[n]} before, {after.ranks[n]} now" for n in UNOPTIMISED)
    else:
        lines.append(f"No rank. {after.reason or before.reason}")
    left = sum(is_in(found, result.text) for found in before.giveaways)
    lines.append(f"Giveaways: {len(before.giveaways)} in the draft, {left} of them still there.")
    lines.append(f"Details still there: {detail_counts(after)}. `penname audit` shows them.")
    return "\n".join([*lines, *after.cautions, "Read every sentence before you send it."])


def _places(title: str, draft: str, notes: Sequence[Note]) -> Iterator[str]:
    line, done = 1, 0
    for start, _, reason in notes:
        line, done = line + draft.count("\n", done, start), start
        column = start - draft.rfind("\n", 0, start)
        yield f"  {title} at line {line}, column {column}: {reason}"
