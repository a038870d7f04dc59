"""With the models in place, nothing is sent and nothing is left behind."""

import os
import subprocess
import sys

from huggingface_hub import constants

from penname.models import catalogue

WATCHED = """
import os, sys
from penname.cli.app import app

def watch(event, arguments):
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_write and not isinstance(arguments[0], int):
        written.add(str(arguments[0]))
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(9)

written = set()
sys.addaudithook(watch)
text, corpus = sys.argv[1:]
for verb, *options in (
    ["obfuscate", "--me", corpus, "--candidates", "1"],
    ["audit", "--me", corpus],
    ["invert", "-n", "2", "--as", corpus],
    ["attribute", "--candidates", corpus],
    ["trace", "--sources", corpus],
    ["detect"],
    ["uid"],
):
    assert not app([verb, text, *options], standalone_mode=False), verb
print("\\nwritten:", *(name for name in written if os.path.isfile(name)))
"""


def test_no_verb_connects_or_leaves_text_behind(run, examples, tmp_path):
    assert run("models", "download").status == 0
    text = (examples / "paraphrase.txt").read_text("utf-8").replace("Mill", "Quuxbury")
    (tmp_path / "text.txt").write_text(text, "utf-8")
    (home := tmp_path / "home").mkdir()
    places = dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(home))
    places |= {"HF_HUB_CACHE": constants.HF_HUB_CACHE, "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, tmp_path / "text.txt", examples / "authors"],
        env=os.environ | places,
        cwd=home,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("\nwritten:\n")
    assert "Quuxbury" not in done.stderr
    assert [file for file in home.rglob("*") if file.is_file()] == []


def test_missing_and_damaged_models_are_reported(run, tmp_path, monkeypatch):
    assert "verified" in run("models", "download", "--for", "uid").out
    monkeypatch.setattr(catalogue, "folder_hash", lambda _: "other")
    done = run("models", "verify", "--for", "uid")
    assert (done.status, done.out.split()[0]) == (1, "damaged")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    done = run("models")
    assert (done.status, done.out.count("missing  ")) == (0, len(catalogue.CATALOGUE))
