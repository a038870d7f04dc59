"""Our loop and kernels against plain float32 transformers."""

import copy
from collections import Counter

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from penname import defaults
from penname.models.decoding import Path, decode
from penname.models.generator import Seq2Seq, load_generator
from penname.models.hardware import has_fast_bfloat16
from penname.models.loading import load
from penname.models.steppers import BartStepper
from penname.models.strategies import DiverseBeams, Greedy, Sampling

CPU = torch.device("cpu")
TEXTS = ["I was unable to attend the gathering yesterday evening.", "The meal was excellent."]
PROMPTS = {defaults.INVERTER: "", "google-t5/t5-small": "translate English to German: "}


@pytest.fixture(scope="module", params=list(PROMPTS))
def models(request):
    plain, tokenizer = load(AutoModelForSeq2SeqLM, request.param)
    ours = Seq2Seq(*load(AutoModelForSeq2SeqLM, request.param), CPU, exact=True)
    return plain, tokenizer, ours, [PROMPTS[request.param] + text for text in TEXTS]


def generated(model, tokenizer, text, **settings):
    batch = tokenizer(text, return_tensors="pt")
    output = model.generate(**batch, max_new_tokens=40, no_repeat_ngram_size=0, **settings)
    return [text.strip() for text in tokenizer.batch_decode(output, skip_special_tokens=True)]


def next_log_chances(model, ids, prefix):
    logits = model(input_ids=torch.tensor([ids]), decoder_input_ids=torch.tensor([prefix])).logits
    return logits[0, -1].log_softmax(0)


def test_greedy_matches_transformers(models):
    plain, tokenizer, ours, texts = models
    expected = [generated(plain, tokenizer, text, num_beams=1) for text in texts]
    assert list(ours.generate(texts, Greedy())) == expected


def test_one_group_of_beams_matches_transformers(models):
    plain, tokenizer, ours, texts = models
    settings = {"num_beams": 3, "num_return_sequences": 3, "early_stopping": True}
    expected = [sorted(generated(plain, tokenizer, text, **settings)) for text in texts]
    assert [sorted(found) for found in ours.generate(texts, DiverseBeams(1, beams=3))] == expected


def test_diverse_beams_match_the_definition(models):
    plain, tokenizer, ours, texts = models
    ids, groups = tokenizer(texts[1]).input_ids, [[] for _ in range(3)]
    while going := [group for group in groups if tokenizer.eos_token_id not in group]:
        penalties = torch.zeros(plain.config.vocab_size)
        for group in going:
            group.append(
                int((next_log_chances(plain, ids, ours.opening + group) - penalties).argmax())
            )
            penalties[group[-1]] += 2.0
    expected = [tokenizer.decode(group, skip_special_tokens=True).strip() for group in groups]
    assert len(set(expected)) > 1
    assert list(ours.generate(texts, DiverseBeams(3, penalty=2.0)))[1] == expected


@pytest.mark.parametrize("spread", [0.5, 3, 8])
def test_sampling_draws_from_the_nucleus_in_proportion(spread):
    logits = spread * torch.randn(1, 50_265, generator=torch.Generator().manual_seed(1))
    chances, tokens = (logits[0] / 0.7).softmax(0).sort(descending=True)
    size = int((chances.cumsum(0) < 0.9).sum()) + 1
    rank = {token: place for place, token in enumerate(tokens[:size].tolist())}
    paths = [Path(0, lane, 0) for lane in range(600)]
    drawn = Sampling(600, 0.7, 0.9, seed=0).extend(logits.clone(), paths, [], end_token=2)
    counts = Counter(rank[path.tokens[0]] for path in drawn)
    seen = torch.tensor([counts[place] / 600 for place in range(size)]).cumsum(0)
    assert (seen - chances[:size].cumsum(0) / chances[:size].sum()).abs().max() < 0.07


@torch.inference_mode()
def test_the_default_fast_path_gives_float32s_probabilities_as_rows_fork_and_end():
    plain, tokenizer = load(AutoModelForSeq2SeqLM, defaults.INVERTER)
    ours, sources = load_generator(defaults.INVERTER, "cpu"), tokenizer(TEXTS).input_ids
    stepper = BartStepper(ours.model, *ours.encode(sources), rows=16, steps=32)
    outputs = decode(stepper, Sampling(8, 1.0, 0.95, seed=0), ours.opening, 2, limits=[30, 30])
    for ids, paths in zip(sources, outputs, strict=True):
        assert len({path.tokens for path in paths}) > 2
        for path in paths:
            prefix = torch.tensor([[*ours.opening, *path.tokens[:-1]]])
            logits = plain(input_ids=torch.tensor([ids]), decoder_input_ids=prefix).logits[0, 1:]
            exact = logits.log_softmax(1)[range(len(path.tokens)), path.tokens].sum()
            assert abs(path.score - exact) / len(path.tokens) < (
                0.04 if has_fast_bfloat16(CPU) else 0.15
            )


@torch.inference_mode()
def test_the_shortlist_holds_nearly_all_that_the_whole_vocabulary_would_give():
    ours = load_generator(defaults.INVERTER, "cpu")
    whole = copy.copy(ours)
    whole.rewords, sources = False, ours.tokenizer(TEXTS).input_ids
    shortlist = ours._shortlist(sources, *ours.encode(sources))
    drawn = whole.complete(sources, Sampling(32, 0.7, 0.9, seed=0))
    tokens = torch.tensor([t for outputs in drawn for output in outputs for t in output])
    assert len(shortlist) < 5000
    assert torch.isin(tokens, shortlist).float().mean() > 0.98
    # At so low a temperature, sampling is greedy.
    few, every = (list(g.generate(TEXTS, Sampling(16, 0.01, 0.9, seed=0))) for g in (ours, whole))
    assert few == every


def test_an_output_that_never_ends_is_not_passed_off_as_whole():
    class Endless(Greedy):
        def extend(self, logits, live, ended, end_token):
            return [path.then(100, 0.0) for path in live]

    assert list(load_generator(defaults.INVERTER, "cpu").generate(["Hi."], Endless())) == [[None]]
