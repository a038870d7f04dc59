"""What the commands write: rewritten files and reports."""

import csv
import os

import pytest
from documents import WRITER, complaint, contents, in_each_format

import penname
from penname.text.formats.word import WordFile
from penname.text.rows import Row
from penname.views.reports import Findings

HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(1)>"


@pytest.fixture
def shouting(monkeypatch):
    def obfuscate(document, **_):
        edits = tuple(penname.Edit(*run, run.of(document.text).upper()) for run in document.runs)
        return penname.Obfuscation(penname.apply_edits(document.text, edits), edits)

    monkeypatch.setattr(penname, "obfuscate", obfuscate)


def test_a_word_file_comes_back_under_a_name_of_its_own(run, tmp_path, shouting):
    (tmp_path / "mine.docx").write_bytes(complaint())
    out = tmp_path / "out"
    for name in ("document.docx", "document-2.docx"):
        done = run("obfuscate", tmp_path / "mine.docx", "-o", out)
        assert (done.status, done.out) == (0, "")
        assert WordFile((out / name).read_bytes()).text == WordFile(complaint()).text.upper()
        assert WRITER not in contents((out / name).read_bytes())
    assert all(part in done.err for part in ("Removed from the file", "comments", "Not checked"))
    assert "echoes" in run("obfuscate", tmp_path / "mine.docx", "-o", out / "mine2.docx").err


@pytest.mark.parametrize("name", ["in/a.txt", "in/new.txt", "link.txt", "me.txt"])
def test_no_input_is_overwritten(run, tmp_path, shouting, name):
    (tmp_path / "in").mkdir()
    for file in ("in/a.txt", "me.txt"):
        (tmp_path / file).write_text("My own words.")
    (tmp_path / "link.txt").symlink_to(tmp_path / "me.txt")
    done = run("obfuscate", tmp_path / "in", "--me", tmp_path / "me.txt", "-o", tmp_path / name)
    assert (done.status, "is an input" in done.err) == (1, True)
    assert {file.read_text() for file in tmp_path.rglob("*.txt")} == {"My own words."}


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_stopped_write_leaves_the_old_file(run, examples, tmp_path, shouting, monkeypatch, fault):
    def fail(_):
        raise fault

    (tmp_path / "out.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    assert run("obfuscate", examples / "letter.txt", "-o", tmp_path / "out.txt").status
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_folder_of_mixed_essays_gives_one_report(run, examples, tmp_path):
    (essays := tmp_path / "essays").mkdir()
    for suffix, data in in_each_format((examples / "essay.txt").read_text("utf-8")).items():
        (essays / f"essay{suffix}").write_bytes(data)
    for name in ("broken.docx", ".DS_Store", "~$essay.docx", "photo.jpg"):
        (essays / name).write_bytes(b"\0")
    report = tmp_path / "report.html"
    done = run("trace", essays, "--sources", examples / "sources", "--report", report, "--json")
    assert (done.status, "error" in done.rows[0]) == (1, True)
    assert [len(row["matches"]) for row in done.rows[1:]] == [1] * 6
    page = report.read_text("utf-8")
    assert page.count("1 matching passage") == 6
    assert all(part in page for part in ("Passed over 3 file", "Not checked", "default-src 'none'"))


def test_an_unreadable_source_is_named_and_the_rest_are_compared(run, examples, jsonl):
    sources = [
        {"id": f.stem, "text": f.read_text("utf-8")} for f in (examples / "sources").iterdir()
    ]
    done = run("trace", examples / "essay.txt", "--sources", jsonl([*sources, "{oops"]), "--json")
    assert (done.status, len(done.rows[0]["matches"])) == (1, 1)
    assert "was not compared" in done.err


@pytest.mark.parametrize("verb", ["audit", "attribute", "trace", "detect"])
def test_a_report_shows_text_as_text(run, examples, jsonl, tmp_path, verb):
    text = HOSTILE + (examples / "unsigned.txt").read_text("utf-8")
    rows = jsonl([{"Name": HOSTILE, "Words": text}, {"Name": "b", "Words": ""}])
    corpus = jsonl([{"id": HOSTILE, "author": HOSTILE, "Words": text}], "corpus.jsonl")
    option = {"audit": "--me", "attribute": "--candidates", "trace": "--sources"}.get(verb)
    columns = ["--text-column", "words", "--id-column", "name", "--id-column", "id"]
    run(
        verb, rows, *([option, corpus] if option else []), *columns, "--report", tmp_path / "r.html"
    )
    page = (tmp_path / "r.html").read_text("utf-8")
    assert ("&lt;script&gt;" in page, page.count("<script"), "<img" in page) == (True, 1, False)


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " =1", "a;=1+1"])
def test_no_cell_can_run_as_a_formula(name):
    findings = Findings("detect", [])
    findings.add_failure(Row(name), name)
    for separator in ",;\t":
        rows = csv.reader(findings.table().decode("utf-8-sig").splitlines(), delimiter=separator)
        assert not any(cell.strip().startswith(tuple("=+-@")) for row in rows for cell in row)
