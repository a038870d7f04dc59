import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from hypothesis import settings
from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

from penname import defaults
from penname.cli.app import main
from penname.models.hub import Source, fetch
from penname.text.corpora import by_author, read_corpus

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


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    folder, real = tmp_path_factory.mktemp("bart"), fetch(Source.parse(defaults.GENERATOR_BASE))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    torch.manual_seed(0)
    config = AutoConfig.from_pretrained(real, d_model=16, init_std=0.2, **sizes)
    AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(real).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def small_llm():
    return "HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac"


@pytest.fixture(scope="module")
def authors(examples):
    return by_author(read_corpus(examples / "authors"))


@pytest.fixture(scope="module")
def unsigned(examples):
    return (examples / "unsigned.txt").read_text("utf-8")
