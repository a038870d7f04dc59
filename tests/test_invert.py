import pytest
import sacrebleu

import penname
from penname.measures.bleu import expected_bleu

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
        "I never bought 12 apples at the Millbrook market yesterday.",
    ],
)
def test_the_choice_keeps_the_facts_even_against_every_sample(unfaithful):
    assert chosen(unfaithful, unfaithful) == PARAPHRASE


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
