"""Decoder-only models: prompted, trained, in two processes, and behind a real server."""

import json
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

import penname
from penname.models.causal import Causal
from penname.models.hub import Source, fetch
from penname.models.loading import load
from penname.models.prompts import PARAPHRASE
from penname.models.strategies import Greedy, Sampling
from penname.training import generators

PAIRS = {
    "We got to the lake at noon and it was cold.": "We reached the lake at noon, and it was cold.",
    "Then we drove back home in the dark.": "We then drove back home after dark.",
}
TEXT = next(iter(PAIRS.values()))


@pytest.fixture
def pairs(jsonl):
    rows = [{"original": old, "paraphrase": new, "author": "a"} for old, new in PAIRS.items()]
    return jsonl([row | {"split": split} for row in rows for split in ("train", "valid")])


def test_greedy_replies_agree_with_transformers(small_llm):
    model, tokenizer = load(AutoModelForCausalLM, small_llm)
    plain = AutoTokenizer.from_pretrained(fetch(Source.parse(small_llm)))
    chat = [{"role": "user", "content": PARAPHRASE(TEXT)}]
    asked = plain.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    reply = model.generate(**asked, do_sample=False, max_new_tokens=70)[
        0, asked.input_ids.shape[1] :
    ]
    ours = Causal(model, tokenizer, torch.device("cpu"), None, exact=True)
    assert next(ours.generate([TEXT], Greedy()))[0] in plain.decode(reply)
    signals = [
        ours._tokens(text, ours.hint).count(plain.eos_token_id) for text in ("a", plain.eos_token)
    ]
    assert signals[0] == signals[1]


def test_a_decoder_only_inverter_is_trained_and_aimed(run, pairs, small_llm, tmp_path, monkeypatch):
    monkeypatch.setattr(generators, "_VALIDATION_UNITS", 2)
    batches, forward = [], generators._Hinted.forward
    monkeypatch.setattr(
        generators._Hinted, "forward", lambda m, b: batches.append(b) or forward(m, b)
    )
    options = ["--base", small_llm, "--style", "style", "--batch-size", 2, "--steps", 6]
    out = tmp_path / "out"
    done = run(
        "train",
        "inverter",
        pairs,
        "--preset",
        "paper",
        *options,
        "--learning-rate",
        1e-3,
        "--out",
        out,
    )
    assert done.status == 0
    config, record = (
        json.loads((out / n).read_text()) for n in ("adapter_config.json", "penname.json")
    )
    assert (config["r"], config["lora_alpha"], config["lora_dropout"]) == (32, 64, 0.1)
    assert record["run"]["validation"][-1][1] < record["run"]["validation"][0][1] / 2
    tokenizer = AutoTokenizer.from_pretrained(fetch(Source.parse(small_llm)))
    learnt = {
        tokenizer.decode(row[row > 0], skip_special_tokens=True).strip()
        for b in batches
        for row in b["labels"]
    }
    assert learnt == set(PAIRS)
    for aim in ({}, {"author": PAIRS}, {"author": PAIRS, "targeting": "examples", "strength": 0.5}):
        assert "lake" in penname.invert(TEXT, 2, model=str(out), **aim).text


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return str(taken.getsockname()[1])


def test_two_processes_train_one_adapter(pairs, small_llm, tmp_path):
    real, base = fetch(Source.parse(small_llm)), tmp_path / "base"
    sizes = {"hidden_size": 18, "head_dim": 2, "intermediate_size": 8, "num_hidden_layers": 1}
    AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(real, **sizes)).save_pretrained(
        base
    )
    AutoTokenizer.from_pretrained(real).save_pretrained(base)
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    launch += ["--master-addr", "127.0.0.1", "--master-port", free_port(), "-m", "penname"]
    options = ["--base", base, "--steps", "3", "--batch-size", "2", "--device", "cpu"]
    command = [*launch, "train", "inverter", pairs, *options, "--out", tmp_path / "out"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("step 3,") == 1
    assert json.loads((tmp_path / "out" / "penname.json").read_text())["run"]["step"] == 3


@pytest.fixture
def llama_server(small_llm, tmp_path):
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama-server is not installed; conda-forge's llama.cpp has it")
    from gguf_export import export

    export(fetch(Source.parse(small_llm)), tmp_path / "model.gguf")
    address = f"http://127.0.0.1:{(port := free_port())}"
    options = [
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "--parallel",
        "2",
        "--ctx-size",
        "1024",
        "--threads",
        "1",
        "--offline",
    ]
    with subprocess.Popen([program, "-m", tmp_path / "model.gguf", *options]) as server:
        try:
            while server.poll() is None and not _answers(address):
                time.sleep(0.2)
            yield f"{address}/v1"
        finally:
            server.kill()


def _answers(address):
    try:
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"{address}/health"
        )
    except OSError:
        return False


def test_a_real_server_gives_as_many_replies_as_were_asked_for(llama_server, run, jsonl):
    (replies,) = penname.Server(llama_server).generate([TEXT], Sampling(5, 0.3, 0.9, 0))
    assert len(replies) == 5
    assert any("lake" in reply for reply in replies if reply)
    done = run("invert", jsonl([{"text": TEXT}]), "--model", llama_server, "-n", 3, "--json")
    assert len(done.rows[0]["samples"]) == 3
