import json
import subprocess
import sys

import pytest

from penname.resuming import resumable


def test_a_stopped_run_resumes_with_no_item_lost_or_done_twice(tmp_path):
    done = []

    def work(item):
        if item == 3 and "stopped" not in done:
            done.append("stopped")
            raise KeyboardInterrupt
        done.append(item)
        return item * item

    with pytest.raises(KeyboardInterrupt):
        resumable(lambda: work, [1, 2, 3, 4], tmp_path / "journal", "settings")
    assert resumable(lambda: work, [1, 2, 3, 4], tmp_path / "journal", "settings") == [1, 4, 9, 16]
    assert done == [1, 2, "stopped", 3, 4]
    resumable(lambda: work, [1], tmp_path / "journal", "other settings")
    assert done[-1] == 1


ON_RAY = """
import json, os, pathlib, signal, sys
from penname.resuming import resumable

folder = pathlib.Path(sys.argv[1])

def make():
    (folder / f"loaded-{os.getpid()}").open("x").close()
    def work(item):
        if item == 7 and not (folder / "killed").exists():
            (folder / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return item * item
    return work

print(json.dumps(resumable(make, list(range(20)), folder / "journal", None, workers=2)))
"""


def test_ray_loses_and_doubles_nothing_when_a_worker_is_killed(tmp_path):
    done = subprocess.run([sys.executable, "-c", ON_RAY, tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == [item * item for item in range(20)]
    assert (tmp_path / "killed").exists()
    assert 2 <= len(list(tmp_path.glob("loaded-*"))) <= 3


def test_a_batch_gives_the_verbs_own_rows(run, jsonl, tmp_path):
    rows = jsonl([{"id": 1, "text": "The meal was most enjoyable."}, {"id": 2, "text": "Hm"}])
    assert run("batch", "invert", rows, "--set", "n=2", "-o", tmp_path / "out.jsonl").status == 1
    saved = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert saved == run("invert", rows, "-n", 2, "--json").rows
    assert {file.name for file in tmp_path.iterdir()} == {"rows.jsonl", "out.jsonl"}
    assert "'sources'" in run("batch", "trace", rows, "-o", tmp_path / "out.jsonl").err
