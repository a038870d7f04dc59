import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import penname
from penname.errors import InputError
from penname.forensics.tracing.index import read_index
from penname.forensics.tracing.word_by_word import token_measures

OWN = "My uncle keeps three hives at the end of his orchard, and last year he let me help."


@pytest.fixture(scope="module")
def sources(examples):
    return {file.stem: file.read_text("utf-8").strip() for file in (examples / "sources").iterdir()}


@pytest.fixture(scope="module")
def essay(examples):
    return (examples / "essay.txt").read_text("utf-8")


def test_a_paraphrased_paragraph_is_found_with_offsets_on_both_sides(essay, sources):
    padded = sources | {"bees": f"Wasps are another matter. {sources['bees']} Ants are too."}
    (match,) = penname.trace(essay, padded).matches
    assert (match.source, essay[match.start : match.end]) == ("bees", essay.split("\n\n")[1])
    assert (
        padded["bees"][match.source_start : match.source_end]
        == match.source_text
        == sources["bees"]
    )


@pytest.mark.parametrize("opening", ["Oh well : ( ", "As they say, 'never mind... "])
def test_an_unclosed_bracket_or_quotation_mark_hides_no_match(essay, sources, opening):
    plain = penname.trace(essay, sources).matches[0]
    text = essay[: plain.start] + opening + essay[plain.start :] + " Fine :) at 'last'."
    (found,) = penname.trace(text, sources).matches
    assert (found.source, found.source_end) == (plain.source, plain.source_end)


def test_tokens_in_the_same_order_count_for_more_than_the_same_tokens():
    steps = ["We bought flour.", "Rain began.", "The dog barked.", "Supper was late."]
    copy = "We purchased some flour. It started raining. Our hound howled. Dinner got delayed."
    same, other = (token_measures(copy, " ".join(order)) for order in (steps, steps[::-1]))
    assert same[3] > 2 * other[3]


def test_verbatim_copies_from_two_sources_are_both_found(sources):
    text = f"{sources['canals']} {OWN} {sources['bees']}"
    found = [(m.source, text[m.start : m.end]) for m in penname.trace(text, sources).matches]
    assert found == [("canals", sources["canals"]), ("bees", sources["bees"])]


def test_a_shared_subject_is_no_match(sources):
    text = (
        "Winter is the season that beekeepers fear most. Damp kills more colonies than frost does, "
        "so a hive needs a vent under its roof. Mice like to move in while the bees are quiet. "
        "In spring the keeper lifts the lid to see whether the queen is laying and honey is left."
    )
    assert penname.trace(text, sources).matches == ()


@pytest.mark.parametrize(
    ("form", "reason"),
    [
        (OWN + ' One guide says "{}" (Field Notes, 2019).', "cited quotation"),
        (OWN + "\n\nReferences\n\nField Notes (2019). {}", "bibliography"),
    ],
)
def test_cited_quotations_and_bibliographies_are_set_apart(sources, form, reason):
    result = penname.trace(form.format(sources["canals"]), sources)
    assert (result.matches, [part.reason for part in result.set_apart]) == ((), [reason])


@pytest.mark.parametrize("form", [OWN + ' "{}"', OWN + "\n\nReferences\n\n{}"])
def test_quotation_marks_or_a_heading_alone_excuse_nothing(sources, form):
    assert len(penname.trace(form.format(sources["canals"]), sources).matches) == 1


def test_the_assignment_prompt_is_set_apart(sources):
    result = penname.trace(f"{sources['canals']} {OWN}", sources, prompt=sources["canals"])
    assert result.matches == ()
    assert result.set_apart == ((0, len(sources["canals"]), "assignment prompt"),)


def test_short_text_is_unsure(sources):
    result = penname.trace("A canal lock is a chamber.", sources)
    assert (result.matches, "Unsure" in result.reason) == ((), True)


def test_without_sources_the_inputs_are_compared(run, jsonl, essay, sources):
    rows = [{"id": name, "text": text} for name, text in (sources | {"essay": essay}).items()]
    done = run("trace", jsonl([*rows, "{oops"]), "--json")
    found = {row["id"]: [m["source"] for m in row["matches"]] for row in done.rows[:3]}
    assert (done.status, found) == (1, {"bees": ["essay"], "canals": [], "essay": ["bees"]})
    (match,) = next(row["matches"] for row in done.rows if row["id"] == "bees")
    assert match["source_text"] == essay[match["source_start"] : match["source_end"]]


def test_style_alone_ranks_the_source_first_and_accuses_nobody(run, examples):
    flags = ["--method", "max", "--encoder", "characters", "--json"]
    (row,) = run("trace", examples / "essay.txt", "--sources", examples / "sources", *flags).rows
    assert (row["matches"], next(iter(row["scores"])).endswith("bees.txt")) == ([], True)


def test_an_index_grows_and_answers_like_its_corpus(run, tmp_path, examples):
    saved = tmp_path / "sources.index"
    assert "added 1" in run("index", examples / "sources" / "canals.txt", "-o", saved).out
    assert "added 1 source(s); 1 were" in run("index", examples / "sources", "-o", saved).out
    direct, indexed = (
        run("trace", examples / "essay.txt", "--sources", place, "--json").rows[0]["matches"][0]
        for place in (examples / "sources", saved)
    )
    assert indexed == pytest.approx(direct, abs=0.01)
    assert "Honey bees survive" in run("trace", examples / "essay.txt", "--sources", saved).out


def test_an_index_survives_a_kill_in_the_middle_of_a_write(tmp_path, sources):
    saved = tmp_path / "sources.index"
    penname.index({1: sources["bees"]}, saved)
    killed_while_writing = """
import os, sys
from penname.forensics.tracing import index
record = index._record
index._record = lambda s: os._exit(9) if s.id == 3 else (*record(s)[:4], bytes(9_000_000))
index.index({2: "Second text.", 3: "Third text."}, sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", killed_while_writing, saved]).returncode == 9
    assert [source.id for source in read_index(saved)] == [1]
    assert penname.index({1: sources["bees"], 2: "Second text."}, saved) == 1


def test_another_file_or_a_newer_index_is_left_alone(tmp_path, sources):
    notes, newer = tmp_path / "notes.txt", tmp_path / "newer.index"
    notes.write_text("Mine.")
    with pytest.raises(InputError, match="not a penname index"):
        penname.index(sources, notes)
    assert notes.read_text() == "Mine."
    penname.index(sources, newer)
    with closing(sqlite3.connect(newer)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="format 99"):
        penname.Tracer(newer)
