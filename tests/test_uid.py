import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM

import penname
from penname import defaults
from penname.measures.uid import difference2, variance
from penname.models.hardware import has_fast_bfloat16
from penname.models.loading import load
from penname.models.scorer import load_scorer

TEXT = "The café opened late, and nobody seemed to mind the wait or the rain."


@pytest.fixture(scope="module")
def plain():
    model, tokenizer = load(AutoModelForCausalLM, defaults.SCORER)

    def surprisals(ids):
        logits = model(torch.tensor([ids])).logits[0, :-1]
        return -logits.log_softmax(1)[range(len(ids) - 1), ids[1:]].numpy()

    return surprisals, [tokenizer.eos_token_id, *tokenizer(TEXT).input_ids]


def test_the_measures_follow_their_definitions():
    assert variance([1, 2, 6]) == pytest.approx(14 / 3)
    assert difference2([1, 2, 6]) == pytest.approx(17 / 2)


def test_the_profile_agrees_with_float32(plain):
    surprisals, ids = plain
    profile = penname.uid(TEXT)
    assert profile.surprisals == pytest.approx(surprisals(ids), abs=1e-3)
    assert profile.variance == pytest.approx(np.var(surprisals(ids)), rel=1e-3)
    assert "".join(token.of(TEXT) for token in profile.tokens) == TEXT


@pytest.mark.skipif(not has_fast_bfloat16(torch.device("cpu")), reason="needs bfloat16")
def test_uid_in_bfloat16_is_within_a_hundredth_of_float32(examples):
    for paragraph in (examples / "authors" / "bex.txt").read_text("utf-8").split("\n\n"):
        _, fast = load_scorer(defaults.SCORER, "auto", exact=False).surprisals(paragraph)
        exact = penname.uid(paragraph)
        expected = (exact.variance, exact.difference2)
        assert (variance(fast), difference2(fast)) == pytest.approx(expected, rel=0.01)


def test_a_text_longer_than_the_context_is_scored_whole(plain, monkeypatch):
    surprisals, ids = plain
    monkeypatch.setattr(load_scorer(defaults.SCORER, "auto"), "context", 8)
    expected = [*surprisals(ids[:9]), *surprisals(ids[6:15])[2:], *surprisals(ids[12:])[2:]]
    assert penname.uid(TEXT).surprisals == pytest.approx(expected, abs=1e-3)


def test_the_command_draws_a_plot(run, tmp_path):
    (tmp_path / "a.txt").write_text(r"It cost $5, or $\oops$ as we say here.")
    done = run("uid", tmp_path / "a.txt", "--plot", tmp_path / "a.png")
    assert (done.status, "variance" in done.out) == (0, True)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
