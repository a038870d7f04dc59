import io
import random

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from rich.console import Console

import penname
from penname.cli.display import coloured_diff
from penname.obfuscation.changes import best_combination, split_changes
from penname.obfuscation.cleaning import cleaned
from penname.obfuscation.guards import GUARDS
from penname.obfuscation.meaning import BothWays
from penname.obfuscation.objectives import AuthorLikeness
from penname.obfuscation.proposers import Rewrites
from penname.obfuscation.review import pieces
from penname.obfuscation.search import Search
from penname.text.document import Document
from penname.text.edits import apply_edits
from penname.text.facts import numbers

DRAFT = "I bought a big van, and then we started the 12 mile drive."


class Scripted:
    def __init__(self, *outputs):
        self.outputs = list(outputs)

    def generate(self, texts, strategy):
        return (self.outputs for _ in texts)


class Agrees:
    def __init__(self, unless="\0"):
        self.unless = unless

    def follows(self, pairs):
        return [float(self.unless not in claim) for _, claim in pairs]


def reworded(draft, *proposals, me=(), entailment=None):
    """The search on scripted proposals, with every rule but no model."""
    search = Search(
        proposers=[Rewrites(Scripted(*proposals), 1, 1.0)],
        guards=GUARDS,
        costs=lambda _, changes: [0.0] * len(changes),
        losses=lambda trials: [[2.0 * ("huge" in e.replacement) for e in es] for _, es in trials],
        same_meaning=BothWays(entailment or Agrees()),
        objective=AuthorLikeness(draft, me),
        rng=random.Random(0),
    )
    return search.run(Document.plain(draft))


@given(
    *[st.lists(st.sampled_from(["the", "The", "door", "shut", ",", "it's", "a"]), max_size=9)] * 2
)
def test_a_rewrites_changes_add_up_to_it(old, new):
    old, new = " ".join(old), " ".join(new)
    changes = split_changes(old, new)
    assert apply_edits(old, changes) == new
    assert best_combination(dict.fromkeys(changes, 1.0)) == changes


def test_a_moved_word_is_one_change():
    assert (
        len(
            split_changes(
                "We left early on Monday and slept.", "We left on Monday early and slept."
            )
        )
        == 1
    )


def test_the_choice_moves_away_from_the_authors_other_writing():
    draft, began, commenced = (
        f"The work {verb} on Monday." for verb in ("started", "began", "commenced")
    )
    assert (
        reworded(draft, began, commenced, me=["It began. The work began on time."]).text
        == commenced
    )
    assert reworded(draft, began, commenced, me=["The work commenced on time."]).text == began


def test_sound_changes_are_taken_from_rewrites_that_are_wrong_elsewhere():
    proposals = [
        "I purchased a big van, and then we started the 13 mile drive.",
        "I bought a huge van, and then we began the 12 mile drive.",
    ]
    result = reworded(DRAFT, *proposals, me=[DRAFT])
    assert result.text == "I purchased a big van, and then we began the 12 mile drive."


def test_a_passage_with_no_safe_rewrite_stays_and_says_why():
    proposals = [DRAFT.replace("bought", "purchased"), DRAFT.replace("van", "bus"), None]
    result = reworded(DRAFT, *proposals, me=[DRAFT], entailment=Agrees("purchased"))
    assert (result.text, result.edits) == (DRAFT, ())
    assert result.kept == ((0, len(DRAFT), "no safe rewrite (meaning, substitution)"),)


def test_a_long_draft_is_rewritten_to_its_end():
    wording = DRAFT.replace("bought", "purchased")
    assert reworded(f"{DRAFT}\n\n" * 100, wording).text == f"{wording}\n\n" * 100


def test_habits_of_case_and_punctuation_are_tidied_without_the_rewriter():
    draft = "well i went there on Monday... it was shut!!!"
    result = penname.obfuscate(draft, me=[draft], model=Scripted())
    assert not any(habit in result.text for habit in ("!!", "well", " i "))


def test_the_letter_is_reworded_with_its_facts_and_layout(examples):
    letter = (examples / "letter.txt").read_text("utf-8")
    result = penname.obfuscate(letter, candidates=8, seed=0)
    assert len(result.edits) >= 5
    assert result.text == penname.apply_edits(letter, result.edits)
    assert numbers(result.text) == numbers(letter)
    assert all(part in result.text for part in ('"stop making trouble"', "Eastside", "March 12"))
    before, after = ([(not s, s[:2] == "- ") for s in t.split("\n")] for t in (letter, result.text))
    assert before == after


def test_draws_cannot_be_replayed_unless_a_seed_is_given():
    seeds = []

    class Watching:
        def generate(self, texts, strategy):
            seeds.append(strategy.random.initial_seed())
            return ([] for _ in texts)

    for _ in range(2):
        penname.obfuscate(DRAFT, model=Watching(), entailment=Agrees())
    assert len(set(seeds)) == 2


def test_a_row_uses_only_its_own_authors_writing(run, jsonl, monkeypatch):
    used = []

    def watching(text, *, me, **_):
        used.append(me)
        return penname.Obfuscation(text.text, ())

    monkeypatch.setattr(penname, "obfuscate", watching)
    me = jsonl([{"author": "a", "text": "By a."}, {"author": "b", "text": "By b."}], "me.jsonl")
    rows = jsonl([{"author": name, "text": DRAFT} for name in ("b", "c", None)])
    assert "only the draft is used" in run("obfuscate", rows, "--me", me, "--json").err
    assert used == [["By b."], [], ["By a.", "By b."]]


def test_the_diff_colours_changes_and_obeys_nothing_in_the_text():
    draft = "[bold]\x1b[2J It was big."
    screen = Console(
        file=io.StringIO(), force_terminal=True, color_system="standard", no_color=False
    )
    screen.print(coloured_diff(draft, (penname.Edit(11, 22, "It was large."),)))
    assert (
        screen.file.getvalue()
        == "[bold]\ufffd[2J It was \x1b[9;31mbig\x1b[0m\x1b[32mlarge\x1b[0m.\n"
    )


def test_capitals_are_mended_but_not_in_quotations_links_or_brands():
    draft = 'so i said "i quit". iPhones cost more. www.a.example/i says so, i.e. it is true.'
    result = reworded(draft)
    assert result.text == draft.replace("so i said", "So I said")
    assert ([edit.reason for edit in result.edits], len(result.kept)) == (["capitals"], 2)


def test_kept_terms_stay_and_tracking_marks_and_redacted_names_go():
    draft = "I didn't buy the b\u200big van from Acme, and I can't afford a big car."
    result = penname.obfuscate(draft, keep="Big Van", redact=True, model=Scripted(), strength=1)
    assert result.text == penname.apply_edits(draft, result.edits)
    assert ("big van" in result.text, "[place 1]" in result.text) == (True, True)
    assert [mark.reason for mark in result.marks] == ["invisible character"]


def test_more_strength_changes_more(examples):
    letter = (examples / "signed" / "rota.txt").read_text("utf-8")
    weak, strong = (
        Levenshtein.distance(
            letter, penname.obfuscate(letter, strength=s, model=Scripted(), seed=0).text
        )
        for s in (0, 1)
    )
    assert weak < strong


def test_a_decoy_draws_the_wording_toward_its_own():
    plain, drawn = (AuthorLikeness(DRAFT, [], decoy) for decoy in ([], ["We commenced it."] * 9))
    began, commenced = (DRAFT.replace("started", verb) for verb in ("began", "commenced"))
    assert drawn(commenced) - drawn(began) < plain(commenced) - plain(began)
    assert "12" in penname.obfuscate(DRAFT, decoy="We commenced it.", candidates=1).text


def test_refusing_a_piece_keeps_its_cleaning():
    draft = "Notes\n\nI didn't see the b\u200big van.  It's gone, and we can't find it at all."
    result = penname.obfuscate(draft, model=Scripted(), me=draft)
    cleaning = cleaned(Document.plain(draft), [], redact=False, typography=True)
    found = pieces(draft, result, cleaning.edits)
    own, new = (
        [penname.Edit(p.start, p.end, getattr(p, side)) for p in found] for side in ("own", "new")
    )
    assert (apply_edits(draft, own), apply_edits(draft, new)) == (
        cleaning.document.text,
        result.text,
    )
    assert found[0].note == "heading, greeting or quotation"
