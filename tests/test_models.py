import json
import socket

import pytest
import torch
from huggingface_hub import constants
from scipy.special import logit
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification

from penname import defaults
from penname.errors import ModelError
from penname.models import hub, kernels
from penname.models.adapters import read_record
from penname.models.entailment import load_entailment
from penname.models.generator import Seq2Seq, load_generator
from penname.models.hardware import has_fast_bfloat16, has_fast_integers, pick_device
from penname.models.integers import IntegerLinear
from penname.models.loading import load
from penname.shipped import WEIGHTS

SMALL = hub.Source.parse(defaults.SENTENCES)


def test_a_download_is_announced_once_and_then_needs_no_network(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    folder = hub.fetch(SMALL)
    assert f"Downloading the model {SMALL.name} (92 MB)" in capfd.readouterr().err
    monkeypatch.setattr(socket.socket, "send", lambda *_: pytest.fail("used the network"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    assert hub.fetch(SMALL) == folder
    assert not capfd.readouterr().err


def test_pickled_weights_are_not_loaded(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "bart"}))
    (tmp_path / "pytorch_model.bin").write_bytes(b"never opened")
    with pytest.raises(ModelError, match="safetensors"):
        load(AutoModelForSeq2SeqLM, str(tmp_path))


def test_a_model_of_the_wrong_kind_is_not_filled_with_random_weights():
    with pytest.raises(ModelError, match="random weights"):
        load(AutoModelForSequenceClassification, defaults.GENERATOR_BASE)


def test_an_unknown_device_is_named():
    with pytest.raises(ModelError, match="no device 'tpu'"):
        pick_device("tpu")


def test_special_tokens_in_a_text_stay_text():
    tokenizer = load_generator(defaults.INVERTER, "cpu").tokenizer
    ids = tokenizer("a </s> b <mask>").input_ids
    assert tokenizer.decode(ids, skip_special_tokens=True) == "a </s> b <mask>"


def test_a_kernel_that_gives_garbage_is_not_used(monkeypatch):
    monkeypatch.setattr(kernels.PackedLinear, "forward", lambda _, x: torch.zeros(len(x), 256))
    monkeypatch.setattr(kernels, "_kernel_is_sound", kernels._kernel_is_sound.__wrapped__)
    model = torch.nn.Sequential(torch.nn.Linear(4, 4))
    kernels.speed_up(model, torch.device("cpu"), exact=False)
    assert isinstance(model[0], torch.nn.Linear)


def test_entailment_agrees_with_float32():
    pairs = [
        ("The manager locked the door on Monday.", "On Monday the door was locked by the manager."),
        ("The manager locked the door.", "The manager opened the door."),
        ("I think he took the money from the till last week.", "He took the money."),
    ]
    plain, tokenizer = load(AutoModelForSequenceClassification, defaults.ENTAILMENT)
    logits = [plain(**tokenizer(*pair, return_tensors="pt")).logits[0] for pair in pairs]
    expected = [float(row.softmax(0)[plain.config.label2id["entailment"]]) for row in logits]
    model = load_entailment(defaults.ENTAILMENT, "auto")
    most = 0.15 if has_fast_bfloat16(torch.device("cpu")) else 0.6
    assert logit(model.follows(pairs)) == pytest.approx(logit(expected), abs=most)
    assert model.follows([("word " * 600, "word")]) == [0.0]


def test_shipped_weights_fit_the_budget_and_record_their_base():
    assert sum(file.stat().st_size for file in WEIGHTS.rglob("*") if file.is_file()) <= 40e6
    for name in (defaults.INVERTER, defaults.REWRITER):
        record = read_record(WEIGHTS / name)
        assert (record["task"], f"{record['base']}@{record['revision']}") == (
            name,
            defaults.GENERATOR_BASE,
        )


@pytest.mark.skipif(not has_fast_integers(torch.device("cpu")), reason="needs an x86 processor")
def test_integers_agree_with_float32_and_give_way_where_they_do_not(monkeypatch):
    monkeypatch.setattr(kernels, "has_fast_bfloat16", lambda _: False)
    pair = (
        "We arrived at the lake at noon; it was very cold.",
        "We got to the lake at noon. So cold!",
    )

    def surprisals(exact):
        model = Seq2Seq(
            *load(AutoModelForSeq2SeqLM, defaults.INVERTER), torch.device("cpu"), exact=exact
        )
        values = torch.tensor([nats for _, nats in model.surprisals([pair])[0]])
        return values, isinstance(model.model.lm_head, IntegerLinear)

    (plain, _), (fast, is_integer) = surprisals(True), surprisals(False)
    assert (is_integer, (fast - plain).abs().mean() < 0.2) == (True, True)
    forward = IntegerLinear.forward
    monkeypatch.setattr(IntegerLinear, "forward", lambda *given: -forward(*given))
    model = torch.nn.Sequential(torch.nn.Linear(512, 512)).requires_grad_(False)
    kernels.speed_up(model, torch.device("cpu"), exact=False, trial=lambda _: model(torch.eye(512)))
    assert not isinstance(model[0], IntegerLinear)
