import pytest
import sacrebleu
import torch
from test_detect import HUMAN
from test_detect import PARAPHRASE as REWORDED
from transformers import AutoModelForSeq2SeqLM

import penname
from penname.inversion.choosing import choose, copied_shares
from penname.inversion.targeting import targeted
from penname.measures.bleu import expected_bleu
from penname.models.generator import Seq2Seq
from penname.models.loading import load
from penname.text.document import Document
from penname.text.passages import passages

PARAPHRASE = "Yesterday I purchased 12 apples from the Millbrook market."


class Scripted:
    def __init__(self, *outputs):
        self.outputs = list(outputs)

    def generate(self, texts, strategy):
        return (self.outputs for _ in texts)


def chosen(*samples):
    return penname.invert(PARAPHRASE, len(samples), model=Scripted(*samples)).text


def test_expected_bleu_against_one_reference_is_smoothed_bleu():
    reference, candidate = "the cat sat on the mat by the door", "the cat sat on the the rug"
    counts = sacrebleu.sentence_bleu(candidate, [reference])
    smoothed = sacrebleu.BLEU.compute_bleu(
        [n + 1 for n in counts.counts], [n + 1 for n in counts.totals], 7, 9
    )
    assert expected_bleu([candidate], [reference]) == pytest.approx([smoothed.score / 100])


def test_the_choice_is_what_most_samples_agree_on():
    common = "I bought 12 apples at the Millbrook market yesterday."
    assert chosen("Got 12 apples, Millbrook, yesterday.", common, common) == common


@pytest.mark.parametrize(
    "unfaithful",
    [
        "I bought 21 apples at the Millbrook market yesterday.",
        "I bought 12 apples at the market yesterday.",
        "I bought 12 apples at the Millbrook market with Anna yesterday.",
        "I sold 12 apples at the Millbrook market yesterday.",
        "I never bought 12 apples at the Millbrook market yesterday.",
        "I purchashed 12 apples at the Millbrook market yesterday.",
    ],
)
def test_the_choice_keeps_the_facts_even_against_every_sample(unfaithful):
    assert chosen(unfaithful, unfaithful) == PARAPHRASE


@pytest.mark.parametrize(("copied", "is_kept"), [(0.0, False), (1.0, True)])
def test_a_passage_that_was_copied_yields_less_to_the_samples(copied, is_kept):
    (passage,) = passages(Document.plain(PARAPHRASE), 120)
    samples = [PARAPHRASE.replace("purchased", "bought")] * 2 + [PARAPHRASE]
    assert (choose(passage, samples, None, copied) == PARAPHRASE) == is_kept


def test_a_persons_own_passage_counts_as_more_copied_than_a_paraphrased_one():
    text = f"{HUMAN}\n\n{REWORDED}"
    own, reworded = copied_shares(text, passages(Document.plain(text), 1000))
    assert 1 > own > reworded > 0


def test_a_claim_that_only_half_follows_is_not_chosen():
    class Doubtful:
        def follows(self, pairs):
            return [0.8] * len(pairs)

    near = Scripted(*["Yesterday I received 12 apples from the Millbrook market."] * 2)
    assert penname.invert(PARAPHRASE, 2, model=near, entailment=Doubtful()).text == PARAPHRASE


def test_a_draw_that_never_ended_loses_no_text():
    assert penname.invert(PARAPHRASE, 1, model=Scripted(None)).samples == (PARAPHRASE,)


def test_the_shipped_inverter_moves_a_paraphrase_toward_its_original(examples):
    original = (
        "I finally got to check out the new bakery on Mill Street this morning. I'd been meaning "
        "to go for weeks but something always came up. The line was really long and I almost left. "
        "I'm so glad I stayed, because the cinnamon rolls were the best I've ever had. I bought 6 "
        "and I've already eaten half. I guess I'll have to go back tomorrow."
    )
    paraphrase = (examples / "paraphrase.txt").read_text("utf-8")
    result = penname.invert(paraphrase, 20)
    before, after = (
        sacrebleu.sentence_bleu(t, [original]).score for t in (paraphrase, result.text)
    )
    assert after > before + 10
    assert len(set(result.samples)) == 20


def test_a_rows_result_does_not_depend_on_its_batch(run, jsonl):
    row, other = {"id": 1, "text": PARAPHRASE}, {"id": 2, "text": "The weather was most pleasant."}
    alone = run("invert", jsonl([row]), "-n", 4, "--json").rows
    assert run("invert", jsonl([other, row]), "-n", 4, "--json").rows[1:] == alone


def test_each_word_is_marked_by_the_samples_that_agree():
    usual = "Yesterday I bought 12 apples at Millbrook market."
    result = penname.invert(
        PARAPHRASE, 4, model=Scripted(*[usual] * 3, usual.replace("bought", "got"))
    )
    shares = {result.text[start:end]: share for start, end, share in result.agreement}
    assert (shares["bought"], shares["apples"], len(shares)) == (0.75, 1.0, 8)


def test_samples_are_scored_in_the_papers_four_ways():
    scores = penname.score(["The weather was poor all day.", PARAPHRASE], PARAPHRASE)
    assert set(scores) == {"bleu", "meaning", "style"}
    for values in scores.values():
        assert values["max"] == pytest.approx(1, abs=0.01)
        assert values["expected"] == pytest.approx((values["single"] + values["max"]) / 2, abs=1e-5)
        assert values["single"] < values["aggregate"] < values["max"]


@pytest.mark.parametrize("mode", ["embedding", "examples"])
def test_targeting_favours_the_authors_own_wording(examples, mode):
    casual, formal = (
        targeted("inverter", [(examples / "authors" / f"{n}.txt").read_text("utf-8")], mode, 1.0)
        for n in ("bex", "corwin")
    )
    pair = (
        "I do not know. I am very tired today, and I want to sleep.",
        "i dunno... im so tired today and i wanna sleep lol",
    )
    told, misled = (sum(nats for _, nats in m.surprisals([pair])[0]) for m in (casual, formal))
    assert told < misled


def test_targeting_carries_an_authors_habits_into_the_samples(examples):
    paraphrase = (examples / "paraphrase.txt").read_text("utf-8")
    casual, formal = (
        " ".join(penname.invert(paraphrase, 4, author=own, entailment=None).samples).split()
        for own in (
            (examples / "authors" / f"{n}.txt").read_text("utf-8") for n in ("bex", "corwin")
        )
    )
    assert casual.count("i") > casual.count("I") / 3
    assert formal.count("I") > 5 * formal.count("i")


def test_the_strength_dial_runs_from_untargeted_to_targeted(examples, monkeypatch):
    # In bfloat16 logits tie, and the least strength reorders the tied tokens under a seed's draws.
    parts = load(AutoModelForSeq2SeqLM, "inverter")
    exact = Seq2Seq(*parts, torch.device("cpu"), exact=True, rewords=True)
    monkeypatch.setattr("penname.inversion.targeting.local_generator", lambda *_: exact)
    author = (examples / "authors" / "bex.txt").read_text("utf-8")
    none, nearly_none, nearly_full, full = (
        penname.invert(PARAPHRASE, 8, author=author, strength=strength).samples
        for strength in (0, 1e-6, 1 - 1e-6, 1)
    )
    assert none == nearly_none == penname.invert(PARAPHRASE, 8, model=exact).samples
    assert full == nearly_full != none
