import subprocess
import sys

import pytest
from huggingface_hub import constants

VERBS = ["obfuscate", "invert", "uid"]


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.txt", b"", "empty"),
        ("empty.jsonl", b"\n", "empty"),
        ("binary.txt", bytes(range(256)), "binary"),
        ("draft.docx", b"PK", "damaged"),
        ("draft.doc", b"PK", "not read"),
        ("missing.txt", None, "no such file"),
        ("es.txt", b"Le escribo porque no me han dado una respuesta a mi queja.", "English"),
    ],
)
def test_bad_input_gets_one_line(run, tmp_path, verb, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    done = run(verb, tmp_path / name)
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
    assert cause in done.err.replace(str(tmp_path / name), "")


@pytest.mark.parametrize("verb", VERBS)
def test_an_unreachable_model_gets_one_line(run, examples, monkeypatch, verb):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    done = run(verb, examples / "letter.txt", "--model", "nobody/nothing")
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
    assert "'nobody/nothing' is not on this machine" in done.err


@pytest.mark.parametrize(
    ("verb", "fields"),
    [
        ("obfuscate", {"text", "edits"}),
        ("invert", {"text", "samples"}),
        ("uid", {"variance", "difference2", "surprisals"}),
    ],
)
def test_a_bad_row_does_not_stop_the_batch(run, jsonl, verb, fields):
    rows = [{"id": "a", "text": "Secret"}, "{oops", {"id": 3, "text": "The meal was very good."}]
    done = run(verb, jsonl(rows), "--json")
    assert done.status == 1
    assert [sorted(row) for row in done.rows[:2]] == [["error", "id"]] * 2
    assert (done.rows[2]["id"], fields <= set(done.rows[2])) == (3, True)
    assert "Secret" not in done.out + done.err


def test_piped_output_is_the_text_alone_with_its_line_ends():
    draft = "Notes\r\n\r\n- The café was shut on 12 May.\r\n"
    command = [sys.executable, "-m", "penname", "obfuscate", "-", "--candidates", "2"]
    done = subprocess.run(command, input=draft.encode("cp1252"), capture_output=True, check=True)
    heading, _, item, end = done.stdout.decode().split("\r\n")
    assert (heading, item[:2], end) == ("Notes", "- ", "")
    assert "café" in item
    assert "café" not in done.stderr.decode()


def test_help_does_not_import_torch():
    command = [sys.executable, "-X", "importtime", "-m", "penname", "obfuscate", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--me" in done.stdout
    assert "torch" not in done.stderr


def test_a_command_that_loads_a_model_exits_quietly(run, examples):
    assert run("uid", examples / "paraphrase.txt").status == 0
    command = [sys.executable, "-m", "penname", "uid", examples / "paraphrase.txt", "--json"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stderr == ""
