import random

import pytest
import torch
from transformers import AutoModel, AutoModelForCausalLM

import penname
from penname import defaults
from penname.forensics.detection import perturbing
from penname.forensics.detection.likelihood import Likelihood, binoculars
from penname.models.adapters import load_head
from penname.models.generator import load_generator
from penname.models.hardware import has_fast_bfloat16
from penname.models.loading import load
from penname.models.scorer import load_scorer
from penname.models.tagger import TaggerNetwork, load_tagger, word_tokens
from penname.training.detector import changed_tokens

# Mark Twain, Adventures of Huckleberry Finn (1884), and model-written paraphrases of it.
HUMAN = (
    "You don't know about me without you have read a book by the name of The Adventures of Tom "
    "Sawyer; but that ain't no matter. That book was made by Mr. Mark Twain, and he told the "
    "truth, mainly. There was things which he stretched, but mainly he told the truth. That is "
    "nothing. I never seen anybody but lied one time or another, without it was Aunt Polly, or the "
    "widow, or maybe Mary."
)
PARAPHRASE = (
    "You are unlikely to be familiar with me unless you have read The Adventures of Tom Sawyer, "
    "though that is of little importance. Mr. Mark Twain authored that book and was largely "
    "truthful. While he exaggerated certain details, he remained honest for the most part. That is "
    "hardly remarkable, as I have never encountered anyone who has not lied at some point, with "
    "the possible exception of Aunt Polly, the widow, or perhaps Mary."
)


def test_a_paraphrase_is_flagged_with_its_changed_words_and_its_original_is_not():
    assert penname.detect(HUMAN).verdict == "human"
    result = penname.detect(PARAPHRASE)
    marked = " ".join(span.of(PARAPHRASE) for span in result.spans)
    assert (result.verdict, "encountered" in marked, "Twain" in marked) == (
        "paraphrased",
        True,
        False,
    )


def test_a_paraphrased_passage_is_found_inside_human_text():
    before = f"{HUMAN}\n\n" * 3
    inside = PARAPHRASE + (
        " The story concludes with the two of us discovering the treasure that the robbers had "
        "concealed, which brought us considerable wealth. The widow subsequently adopted me with "
        "the intention of refining my manners; however, residing in her home proved challenging, "
        "given how meticulous and respectable she was. Ultimately, unable to endure it any longer, "
        "I departed, feeling both liberated and content."
    )
    (passage,) = penname.detect(f"{before}{inside}\n\n{before}").passages
    assert passage.of(f"{before}{inside}\n\n{before}") in inside
    assert passage.end - passage.start > len(inside) / 2


def test_look_alikes_invisible_characters_and_layout_change_nothing():
    disguised = PARAPHRASE.replace("ou", "\u043eu").replace("th", "t\u200bh").replace(". ", ".\n\n")
    plain, result = penname.detect(PARAPHRASE), penname.detect(disguised)
    assert (result.verdict, result.score) == (plain.verdict, plain.score)


@pytest.mark.parametrize("text", [PARAPHRASE[:90], "Je vous écris pour signaler un problème. " * 9])
def test_short_or_foreign_text_is_unsure_but_scored(text):
    result = penname.detect(text)
    assert (result.verdict, 0 <= result.machine <= 1, result.spans) == ("unsure", True, ())


@pytest.fixture(scope="module")
def gpt2():
    return load(AutoModelForCausalLM, defaults.SCORER)


@pytest.mark.parametrize(
    "method", ["fast-detectgpt", "burstiness", "uid", "binoculars", "detectgpt"]
)
def test_each_likelihood_method_scores_a_models_own_text_higher(gpt2, method, monkeypatch):
    monkeypatch.setattr(perturbing, "PERTURBATIONS", 5)
    model, tokenizer = gpt2
    opening = tokenizer("The city council said on Monday that", return_tensors="pt")
    own = tokenizer.decode(model.generate(**opening, max_new_tokens=45, no_repeat_ngram_size=3)[0])
    jumbled = " ".join(random.Random(0).sample(own.split(), len(own.split())))
    likely, unlikely = (penname.detect(text, method=method) for text in (own, jumbled))
    assert (likely.machine or likely.score) > (unlikely.machine or unlikely.score)


def test_fast_detectgpt_agrees_with_sampling_from_plain_float32(gpt2):
    model, tokenizer = gpt2
    ids = torch.tensor([tokenizer.eos_token_id, *tokenizer(HUMAN).input_ids])
    logs = model(ids[None]).logits[0, :-1].log_softmax(1)
    draws = logs.exp().multinomial(5000, True, generator=torch.Generator().manual_seed(0))
    sampled, own = logs.gather(1, draws).sum(0), logs.gather(1, ids[1:, None]).sum()
    scorer, fast = (load_scorer(defaults.SCORER, "auto", exact=e) for e in (True, False))
    expected = float((own - sampled.mean()) / sampled.std())
    assert Likelihood.of(HUMAN, scorer).curvature() == pytest.approx(expected, abs=0.1)
    assert Likelihood.of(HUMAN, fast).curvature() == pytest.approx(expected, abs=0.6)
    entropy = -(logs.exp() * logs).sum()
    assert binoculars(HUMAN, scorer, scorer) == pytest.approx(float(own / entropy), rel=0.01)


def test_the_tagger_agrees_with_float32():
    tagger, words = load_tagger(defaults.DETECTOR, "auto"), PARAPHRASE.split()
    backbone, tokenizer = load(AutoModel, defaults.DETECTOR)
    plain = TaggerNetwork(backbone, len(tagger.families)).requires_grad_(False)
    load_head(plain.head, tagger.folder)
    ids = torch.tensor([[0, *word_tokens(words, tokenizer)[0], 2]])
    expected = plain(ids, torch.ones_like(ids))[0, 1:-1, 0].numpy() + 0.7
    errors = abs(tagger.tag(words).changed - expected)
    assert (
        errors.mean() < (0.05 if has_fast_bfloat16(torch.device("cpu")) else 0.2) * expected.std()
    )


def test_perturbing_gives_up_after_its_tries(monkeypatch):
    filler, calls = load_generator(defaults.FILLER, "auto"), []

    def failing(sources, _):
        calls.append(list(sources))
        return [[None]] * len(calls[-1])

    monkeypatch.setattr(filler, "complete", failing)
    assert (perturbing.perturbed(HUMAN.split(), filler, 2), len(calls)) == ([HUMAN] * 2, 3)


def test_labels_follow_the_levenshtein_alignment():
    assert changed_tokens([1, 2, 3, 4], [1, 9, 3, 4, 5]).tolist() == [
        False,
        True,
        False,
        False,
        True,
    ]


def test_only_a_paraphrase_is_inverted_and_a_batch_expects_false_flags(run, jsonl):
    done = run("detect", jsonl([{"text": HUMAN}, {"text": PARAPHRASE}]), "--invert", "--json")
    human, paraphrase = done.rows
    assert {"verdict", "machine", "paraphrased", "spans"} <= set(human)
    assert human["original"] is None
    assert paraphrase["original"]["paraphrased"] < paraphrase["paraphrased"]
    assert "Flagged 1 of 2" in done.err


def test_a_detector_is_trained_from_a_users_pairs(run, jsonl, tmp_path, monkeypatch):
    monkeypatch.setattr("penname.training.detector._VALIDATION_BATCHES", 1)
    (tmp_path / "pairs").mkdir()
    pair = {"original": HUMAN, "paraphrase": PARAPHRASE, "paraphraser": "some-model"}
    jsonl([pair | {"split": split} for split in ("train", "valid")], "pairs/a.jsonl")
    out = tmp_path / "out"
    options = ["--steps", 8, "--rank", 2, "--batch-tokens", 400]
    assert not run("train", "detector", tmp_path, "--out", out, *options).status
    human, other = (
        penname.detect(t, method="classifier", model=str(out)) for t in (HUMAN, PARAPHRASE)
    )
    assert (human.verdict, human.score < other.score) == ("unsure", True)
