import pytest
from hypothesis import given
from hypothesis import strategies as st

from penname.text.diffs import word_changes
from penname.text.edits import Edit, OffsetMap, apply_edits, composed
from penname.text.marks import hidden_marks, without_marks

TEXTS = st.text("ab .", max_size=12)


@st.composite
def edits_of(draw, text):
    cuts = sorted(draw(st.sets(st.integers(0, len(text)), max_size=6)))
    return [Edit(a, b, draw(TEXTS)) for a, b in zip(cuts[::2], cuts[1::2], strict=False)]


@given(TEXTS, st.data())
def test_composed_edits_do_what_both_rounds_did(text, data):
    first = data.draw(edits_of(text))
    second = data.draw(edits_of(middle := apply_edits(text, first)))
    assert apply_edits(text, composed(text, first, second)) == apply_edits(middle, second)


@given(TEXTS, st.data())
def test_an_untouched_character_is_followed_to_its_new_place(text, data):
    edits = data.draw(edits_of(text))
    for place in range(len(text)):
        if not any(edit.start <= place < edit.end for edit in edits):
            moved = OffsetMap(edits).span(place, place + 1)
            assert moved.of(apply_edits(text, edits)) == text[place]


@given(TEXTS, TEXTS)
def test_word_changes_add_up_to_the_edit(old, new):
    assert apply_edits(old, word_changes(old, Edit(0, len(old), new))) == new


def test_tracking_marks_are_found_and_removed():
    text = "The re\u200bport is\u00a0d\u043ene.\U000e0041"
    assert without_marks(text) == "The report is done."
    reasons = {mark.reason for mark in hidden_marks(text)}
    assert reasons == {"invisible character", "unusual space", "look-alike letter"}


@pytest.mark.parametrize("text", ["Zoë said привет.", "An α-helix.", "👩\u200d🔬 ❤\ufe0f"])
def test_real_foreign_words_and_emoji_stay(text):
    assert hidden_marks(text) == []
