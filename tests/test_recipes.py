"""The UID paper's methods, and the parts that only they and the search use."""

import pytest

import penname
from penname import defaults
from penname.models.scorer import load_scorer
from penname.obfuscation.recipes import Recipe
from penname.obfuscation.wordnet import synonyms
from penname.text.diffs import word_changes

DRAFT = "The council  closed the old library on Monday.\nPeople were angry about the decision."


def test_wordnet_finds_synonyms_of_inflected_words():
    assert "automobile" in synonyms("cars")
    assert "purchase" in synonyms("bought")
    assert synonyms("zzzz") == []


def test_synonym_swap_changes_one_word_a_sentence_and_keeps_the_spacing():
    result = penname.obfuscate(DRAFT, method="synonym-swap")
    changes = [word_changes(DRAFT, edit) for edit in result.edits]
    assert [len(some) for some in changes] == [1, 1]
    for (change,) in changes:
        assert change.replacement in synonyms(DRAFT[change.start : change.end])
    assert (result.text.count("  "), result.text.count("\n")) == (1, 1)


@pytest.mark.parametrize(("method", "least"), [("uid-word-swap", 0.98), ("uid-paraphrase", 0.85)])
def test_the_similar_article_whose_uid_moved_most_is_chosen(method, least):
    result = penname.obfuscate(DRAFT, method=method)
    draft, *others = result.alternates
    assert (draft.text, len(others)) == (DRAFT, 10)
    near = [other for other in result.alternates if other.similarity >= least]
    assert result.text == max(near, key=lambda a: abs(a.variance - draft.variance)).text
    assert draft.variance == pytest.approx(penname.uid(DRAFT).variance, rel=0.01)
    assert [other for other in result.alternates if other.variance is not None] == near


def test_a_recipe_points_out_what_the_guards_would_refuse():
    recipe = Recipe(lambda prose: ([p.text.replace("Monday", "Friday")] for p in prose))
    result = penname.obfuscate(DRAFT, method=recipe)
    assert "Friday" in result.text
    assert [(note.start, note.end) for note in result.unsafe] == [(0, DRAFT.index("\n"))]


def test_the_papers_plot_is_drawn(run, jsonl, tmp_path):
    options = ["--method", "uid-word-swap", "--uid-measure", "difference2", "--json"]
    assert not run(
        "obfuscate", jsonl([{"text": DRAFT}]), *options, "--plot", tmp_path / "a.png"
    ).status
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_variants_scored_in_one_pass_agree_with_plain_passes():
    scorer, text = load_scorer(defaults.SCORER, "auto"), "We drove home after the long day."
    variants = ["We went home after the long day.", "Then we drove home.", f"{text} It rained."]
    together = scorer.variant_surprisals(text, variants, reach=99)
    for values, some in zip(together, [text, *variants], strict=True):
        assert values == pytest.approx(scorer.surprisals(some)[1], abs=1e-3)
