import itertools
import json
import random

import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM

import penname
from penname.models.adapters import TENSORS
from penname.models.loading import load
from penname.models.tensors import load_tensors
from penname.style.weighted_grams import LearntWeights, counted, tf_idf
from penname.text.rows import read_records
from penname.training import trainer
from penname.training.alignment import align
from penname.training.feeding import fed
from penname.training.pairs import Pair, cleaned, faithful_stretches, units
from penname.training.statistics import common_words

ORIGINAL = (
    "We got to the lake at noon. It was cold. Really cold. Then we drove back home in the dark."
)
PARAPHRASE = "We reached the lake at noon. It was really cold. We then drove back home after dark."


@pytest.fixture
def train(run, jsonl, tiny_bart, monkeypatch):
    monkeypatch.setattr("penname.training.generators._VALIDATION_UNITS", 4)
    rows = [
        {"original": ORIGINAL, "paraphrase": PARAPHRASE, "split": s} for s in ("train", "valid")
    ]
    options = [jsonl(rows), "--base", tiny_bart, "--rank", 2, "--steps", 4, "--learning-rate", 0.02]
    return lambda out, *more: run("train", "inverter", *options, "--out", out, *more)


def test_lead_ins_and_notes_are_removed():
    chatty = f'Sure! Here is a rewritten version:\n\n"{PARAPHRASE}"\n\nNote: I changed some words.'
    assert cleaned(Pair(ORIGINAL, chatty)).paraphrase == PARAPHRASE


def test_merged_sentences_are_aligned():
    assert [match[:2] for match in align(ORIGINAL, PARAPHRASE)][1] == (
        "It was cold. Really cold.",
        "It was really cold.",
    )


def test_units_cover_a_faithful_pair_whole():
    (stretch,) = faithful_stretches(Pair(ORIGINAL, PARAPHRASE), strict=False)
    for seed in range(10):
        sides = zip(*units(stretch, random.Random(seed)), strict=True)
        assert [" ".join(side) for side in sides] == [ORIGINAL, PARAPHRASE]


@pytest.mark.parametrize(
    "paraphrase",
    [
        "A cold trip.",
        "Thanks for sharing your story with us, which sounds like quite an adventure overall!",
        "We reached the lake at 11:45, it was really cold, and we drove back home after dark.",
    ],
)
def test_summaries_replies_and_changed_figures_are_dropped(paraphrase):
    assert faithful_stretches(Pair(ORIGINAL, paraphrase), strict=False) == []


def test_common_words_leave_out_names():
    assert common_words([f"so we saw Anna, {n}" for n in range(4)]) == ["i", "saw", "we"]


def test_training_lowers_the_loss_and_saves_an_adapter_that_peft_reads_alike(
    train, tiny_bart, tmp_path
):
    assert train(tmp_path / "out").status == 0
    losses = json.loads((tmp_path / "out" / "penname.json").read_text())["run"]["validation"]
    assert losses[-1][1] < losses[0][1]
    ours, _ = load(AutoModelForSeq2SeqLM, str(tmp_path / "out"))
    base = AutoModelForSeq2SeqLM.from_pretrained(tiny_bart)
    theirs = PeftModel.from_pretrained(base, tmp_path / "out").merge_and_unload()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())
    assert len(penname.invert(PARAPHRASE, 2, model=str(tmp_path / "out")).samples) == 2


def test_a_stopped_run_resumes_to_the_same_weights(train, tmp_path, monkeypatch):
    train(tmp_path / "whole")
    with monkeypatch.context() as patch:
        save = trainer.Checkpoint.save

        def save_then_stop(self, position):
            save(self, position)
            if position.step == 2:
                raise KeyboardInterrupt

        patch.setattr(trainer, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(trainer.Checkpoint, "save", save_then_stop)
        assert train(tmp_path / "stopped").status != 0
    assert "other data, settings" in train(tmp_path / "stopped", "--seed", 1).err
    assert train(tmp_path / "stopped").err.startswith("step 2,")
    whole, resumed = (load_file(tmp_path / name / TENSORS) for name in ("whole", "stopped"))
    torch.testing.assert_close(whole, resumed)


def test_feeders_give_batches_in_turn_each_from_its_own_seed():
    def stream(seed):
        return ({"ids": torch.tensor(seed + n)} for n in itertools.count())

    batches = itertools.islice(fed(stream, seed=5, feeders=2), 4)
    assert [batch["ids"].item() for batch in batches] == [5, 1005, 6, 1006]


def test_only_sentences_that_entail_each_other_are_kept(run, jsonl, tmp_path):
    wrong = PARAPHRASE.replace("really cold", "really warm")
    rows = [{"original": ORIGINAL, "paraphrase": wrong, "split": s} for s in ("train", "test")]
    assert not run("train", "entailed", jsonl(rows), "--out", tmp_path / "kept.jsonl").status
    kept = read_records(tmp_path / "kept.jsonl")
    assert [row["original"][:7] for row in kept] == ["We got ", "Then we"]


def test_a_model_carries_on_peoples_openings(run, jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr("penname.training.continuations.WINDOW", 12)
    (tmp_path / "data" / "pairs").mkdir(parents=True)
    pair = {"original": f"{ORIGINAL} " * 2, "paraphrase": PARAPHRASE, "split": "train"}
    jsonl([pair], "data/pairs/a.jsonl")
    out = tmp_path / "written.jsonl"
    assert not run("train", "continuations", tmp_path / "data", "--out", out, "--count", 2).status
    first, second = read_records(out)
    assert first["text"].startswith(ORIGINAL)
    assert (first["generator"], first["text"] != second["text"]) == ("gpt2", True)


def test_the_time_budget_stops_a_run(train, tmp_path):
    train(tmp_path / "out", "--minutes", 0.01, "--steps", 100_000)
    run = json.loads((tmp_path / "out" / "penname.json").read_text())["run"]
    assert run["seconds"] >= 0.6
    assert run["step"] < 100_000


def test_test_rows_are_never_trained_on(run, jsonl, tiny_bart, tmp_path):
    rows = [{"original": ORIGINAL, "paraphrase": PARAPHRASE, "split": s} for s in ("test", "valid")]
    done = run("train", "rewriter", jsonl(rows), "--base", tiny_bart, "--out", tmp_path / "out")
    assert (done.status, "No usable pairs" in done.err) == (1, True)


@pytest.fixture
def five_authors(examples, jsonl):
    files = [*(examples / "authors").iterdir(), examples / "letter.txt", examples / "essay.txt"]
    texts = {file.stem: file.read_text("utf-8").split("\n\n") for file in files}
    return jsonl([{"author": name, "text": text} for name in texts for text in texts[name]])


def test_a_style_encoder_is_trained_from_a_users_corpus(run, five_authors, examples, tmp_path):
    out, options = tmp_path / "style", ["--layers", 1, "--rank", 2, "--steps", 6, "--rewrites", 1]
    assert run("train", "style", five_authors, "--out", out, *options).status == 0
    question = [examples / "unsigned.txt", "--candidates", examples / "authors", "--json"]
    (row,) = run("attribute", *question, "--method", out).rows
    assert next(iter(row["scores"])) == "ashby"


def test_gram_weights_are_learnt_and_saved_as_the_encoder_reads_them(run, five_authors, tmp_path):
    assert run("train", "grams", five_authors, "--out", tmp_path, "--steps", 4).status == 0
    weights = LearntWeights(**load_tensors(tmp_path / "grams.safetensors"))
    grams, counts = counted(["Next step: shelves."])
    assert weights(grams, counts) == pytest.approx(tf_idf(grams, counts), rel=0.3)
    assert weights.by_band.any()
