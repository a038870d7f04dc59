import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from penname.errors import InputError
from penname.text.document import Document
from penname.text.edits import Edit, apply_edits
from penname.text.language import is_english, require_english
from penname.text.limits import MOST_CHARACTERS
from penname.text.passages import passages
from penname.text.sentences import LONGEST_SENTENCE, sentences

PIECES = [
    *[
        "word",
        "It's",
        "Dr.",
        "end.",
        "why?",
        "…",
        "é",
        "😀",
        "3.5",
        '"',
        "“",
        "”",
        "’",
        "`",
        "(",
        ")",
    ],
    *[" ", " ", " ", "  ", "\n", "\r\n", "\n\n", "\t", "\xa0", "\u2028", "- ", "1. ", "> ", "```"],
    *["http://a.example/b", "x" * 450, "a long run of words " * 9],
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=40).map("".join))


def in_order(spans):
    return all(a.end <= b.start for a, b in itertools.pairwise(spans))


def wordings(text, characters=0):
    return [p.text for p in passages(Document.plain(text), characters) if p.is_prose]


@given(texts)
def test_sentences_cover_everything_but_white_space(text):
    spans = sentences(text)
    assert "".join("".join(span.of(text).split()) for span in spans) == "".join(text.split())
    assert in_order(spans)
    assert all(0 < span.end - span.start <= LONGEST_SENTENCE for span in spans)


@given(texts, st.integers(0, 300))
def test_putting_back_the_same_wording_gives_the_same_text(text, characters):
    document = Document.plain(text)
    assert in_order(document.runs)
    assert in_order(document.protected)
    edits = [passage.edit(passage.text) for passage in passages(document, characters)]
    assert apply_edits(text, edits) == text


@given(texts, st.lists(st.sampled_from(["word", "new", "end."]), min_size=1, max_size=30))
def test_an_edit_holds_the_new_words_and_no_others(text, words):
    for passage in passages(Document.plain(text), 100):
        assert passage.edit(" ".join(words)).replacement.split() == words


def test_layout_survives_rewording():
    text = "# Title\r\n\r\n- One thing here.  Two things here.\r\n\t2) Third thing here.\r\n"
    prose = [passage for passage in passages(Document.plain(text), 80) if passage.is_prose]
    edits = [passage.edit(passage.text.replace("thing", "small item")) for passage in prose]
    assert apply_edits(text, edits) == text.replace("thing", "small item")


def test_a_wrapped_paragraph_reads_like_an_unwrapped_one_and_stays_wrapped():
    wrapped = "The inspector came to the warehouse on Monday and spoke to Mr.\nHall about the door."
    assert wordings(wrapped) == wordings(wrapped.replace("\n", " "))
    (passage,) = passages(Document.plain(wrapped), 0)
    edit = passage.edit("On Monday the inspector asked Mr. Hall about the door.")
    assert edit.replacement == "On Monday the inspector asked Mr.\nHall about the door."


def test_greetings_code_and_whole_quotations_are_not_prose():
    text = 'Dear Sir,\nthe door is shut.\n\n```\nx = go now.\n```\n> Said so.\n\n"Go. Now."\nMe'
    assert wordings(text) == ["the door is shut."]


def test_links_code_and_quotations_are_fixed():
    text = "See https://a.example/x?y=1, run `ls -l`, mail a.b@c.example, “don’t go”, 'stop it'."
    (passage,) = passages(Document.plain(text), 200)
    assert passage.fixed == (
        *("https://a.example/x?y=1", "`ls -l`", "a.b@c.example", '"don\'t go"', "'stop it'"),
    )


@pytest.mark.parametrize("marks", ['"”', '“"'])
def test_a_quotation_with_mixed_marks_is_fixed(marks):
    (passage,) = passages(Document.plain("He said {}go home{} to us.".format(*marks)), 200)
    assert passage.fixed == ('"go home"',)


def test_a_quotation_of_several_paragraphs_is_not_prose():
    text = 'She wrote this.\n\n"The door is shut. It stays so.\n\n"Go home."\n\nWe went.'
    assert wordings(text) == ["She wrote this.", "We went."]


def test_new_words_take_the_drafts_quotation_marks():
    (passage,) = passages(Document.plain("I can’t say “yes” today."), 80)
    assert passage.edit('I won\'t answer "yes" now.').replacement == "I won’t answer “yes” now."


def test_a_run_on_text_is_cut_between_words():
    text = "and then we went on, " * 200
    assert all(re.fullmatch(r"and .* on,", span.of(text)) for span in sentences(text))


def test_overlapping_edits_are_refused():
    with pytest.raises(InputError, match="overlaps"):
        apply_edits("abcdef", [Edit(0, 3, "x"), Edit(2, 4, "y")])


@pytest.mark.parametrize(
    "text",
    [
        "omg dat wuz sooo kewl lol i cnt beleive u didnt come 2 da partay!! ttyl",
        "i definately recieved teh pakage yesturday but it wuz brokn",
        "Administer acetaminophen intravenously; monitor thrombocytopenia and hepatotoxicity.",
        "THE DOOR WAS LOCKED ALL NIGHT",
        "We met Jean-Pierre Lefebvre at Château de Villandry.",
    ],
)
def test_slang_jargon_and_bad_spelling_are_english(text):
    assert is_english(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("Hello there", "too short"),
        ("12 34 56 78", "too short"),
        ("Je vous écris pour signaler un problème important dans notre service.", "English"),
        ("Ich schreibe Ihnen, weil die Situation nicht mehr tragbar ist.", "English"),
        ("我写信是为了报告我们部门的一个问题。", "English"),
        ("half of a pair \ud83d here", "half a character"),
        pytest.param("a " * MOST_CHARACTERS, "Split it", id="too long"),
    ],
)
def test_unusable_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        require_english(text)
