import numpy as np
import pytest

import penname
from penname.errors import ModelError
from penname.forensics import calibration
from penname.forensics.attribution import distinct_passages
from penname.forensics.comparison import comparable_parts, standing_out
from penname.forensics.gate import looks_paraphrased


def test_the_author_is_named_with_evidence(authors, unsigned):
    result = penname.attribute(unsigned, authors)
    assert result.author == next(iter(result.scores)) == "ashby"
    assert sum(result.probabilities.values()) + result.nobody == pytest.approx(1)
    known = " ".join(authors["ashby"][0].lower().split())
    assert result.habits
    assert all(h.words in known and h.words in unsigned.lower() for h in result.habits)
    assert all(p.known.lower() in known for p in result.passages)
    assert "weak evidence" in result.cautions[0]


@pytest.mark.parametrize("names", [["bex", "corwin"], ["bex"], ["corwin"]])
def test_nobody_is_named_when_the_author_is_absent(authors, unsigned, names):
    result = penname.attribute(unsigned, {name: authors[name] for name in names})
    assert (result.author, result.nobody > 0.5) == (None, True)


def test_one_candidate_is_verified(authors, unsigned):
    assert penname.attribute(unsigned, {"ashby": authors["ashby"]}).probabilities["ashby"] > 0.5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("omg sooo tired lol... anyways im gonna sleep haha!!!", "9 words"),
        ("Je vous écris pour signaler un problème dans notre service. " * 9, "English"),
    ],
)
def test_too_little_or_foreign_text_is_unsure_but_scored(authors, text, cause):
    result = penname.attribute(text, authors)
    assert (result.author, cause in result.reason, len(result.scores)) == (None, True, 3)


@pytest.mark.parametrize(
    "method", ["characters", "grams", "function-words", "burrows-delta", "cosine-delta", "style"]
)
def test_each_encoder_ranks_the_author_first_and_names_nobody(authors, unsigned, method):
    result = penname.attribute(unsigned, authors, method=method)
    assert (next(iter(result.scores)), result.author) == ("ashby", None)


def test_order_and_repeats_do_not_sway_the_result(authors, unsigned):
    split = {name: texts[0].split("\n\n") for name, texts in authors.items()}
    muddled = {name: texts[::-1] * 2 for name, texts in reversed(split.items())}
    assert penname.attribute([unsigned] * 3, muddled) == penname.attribute(unsigned, split)


def test_a_group_gives_one_row(run, jsonl, examples, unsigned):
    first, second = unsigned.split("\n\n")
    rows = [{"group": "g", "text": first}, {"id": 1, "text": ""}, {"group": "g", "text": second}]
    done = run("attribute", jsonl(rows), "--candidates", examples / "authors", "--json")
    assert (done.status, [row["id"] for row in done.rows]) == (1, ["g", 1])
    assert (done.rows[0]["author"], set(done.rows[0]["scores"])) == (
        "ashby",
        {"ashby", "bex", "corwin"},
    )


def test_the_command_shows_the_ranking_to_people(run, examples):
    done = run("attribute", examples / "unsigned.txt", "--candidates", examples / "authors")
    assert all(part in done.out for part in ("Author: ashby", "none of these", "Habits"))


def test_candidates_with_no_author_are_refused(run, jsonl, examples):
    done = run("attribute", examples / "unsigned.txt", "--candidates", jsonl([{"text": "Hi."}]))
    assert (done.status, "has no 'author'" in done.err) == (1, True)


def test_a_score_stands_out_by_its_z_score_among_many_others():
    scores = np.random.default_rng(0).normal(5, 2, 5000)
    expected = (scores[0] - scores[1:].mean()) / scores[1:].std()
    assert standing_out(scores, spread=1)[0] == pytest.approx(expected, rel=0.01)


def test_the_gate_tells_a_paraphrase_from_a_persons_writing(examples, authors):
    assert looks_paraphrased([(examples / "paraphrase.txt").read_text("utf-8")])
    assert not looks_paraphrased(authors["bex"])


@pytest.mark.parametrize("verb", ["attribute", "detect", "trace"])
def test_a_calibration_belongs_to_the_shipped_weights(verb, monkeypatch):
    assert calibration.load_calibration(verb)["weights_sha256"] == calibration.weights_hash(verb)
    monkeypatch.setattr(calibration, "weights_hash", lambda _: "other")
    with pytest.raises(ModelError, match="other weights"):
        calibration.load_calibration.__wrapped__(verb)


def test_two_candidates_who_both_fit_share_the_probability(authors, unsigned):
    paragraphs = authors["ashby"][0].split("\n\n")
    twins = {"one": paragraphs[:-1], "other": paragraphs[1:], "bex": authors["bex"]}
    result = penname.attribute(unsigned, twins)
    assert result.author is None
    assert min(result.probabilities["one"], result.probabilities["other"]) > 0.15


def test_a_long_text_leads_by_no_more_than_its_parts_do(authors, unsigned):
    lineup = penname.Lineup(authors, method="grams")
    parts = [f"{unsigned} That was note {n}." for n in range(12)]
    copies = [
        " ".join(f"{word}{n}" if i % 20 == 0 else word for i, word in enumerate(part.split()))
        for n, part in enumerate(parts)
    ]
    assert len(comparable_parts(distinct_passages(copies))) > 7
    short, long = (lineup.attribute(texts).scores["ashby"] for texts in (unsigned, copies))
    assert 0 < long <= short * 1.1
