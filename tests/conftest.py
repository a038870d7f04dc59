import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from penname.cli.app import main

settings.register_profile("quick", max_examples=150, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture
def run(monkeypatch, capfd):
    """Run the command as a user would, but in this process so that models load once."""

    def command(*arguments):
        capfd.readouterr()
        monkeypatch.setattr(sys, "argv", ["penname", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        rows = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(status=stop.value.code, out=out, err=err, rows=rows)

    return command


@pytest.fixture
def jsonl(tmp_path):
    def write(rows, name="rows.jsonl"):
        lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / name

    return write
