"""Swaps from a vetted list of equivalent phrases, each where its conditions hold."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from penname.obfuscation.inflection import noun_forms, verb_forms
from penname.obfuscation.surface import CLAUSE, capitalised
from penname.text.passages import Passage
from penname.text.words import opens_sentence

_MOST_WORDS = 5
_WORD = re.compile(r"[\w/]+(?:['-]\w+)*/?")
_DETERMINER = r"(?:the|a|an|my|your|his|her|its|our|their|this|these|those|some|any|another)\b"
_BE = r"\b(?:am|is|are|was|were|be|been|being|feels?|felt|feeling|seems?|looks?)|'m|'s|'re"
_DEGREE = r"(?: (?:not|so|very|really|pretty|quite|too|rather|a bit|a little|still|just))*"
_ADJECTIVE = (
    r"(?:good|bad|nice|great|cool|hard|easy|sad|happy|funny|weird|strange|odd|cold|hot|warm|sick|"
    r"old|big|small|long|busy|angry|late|dark|sure|slow|fast|well|clear|simple|worse|better|"
    r"tired|bored|boring|excited|exciting|annoyed|annoying|interesting|worried|confused|confusing|"
    r"\w{3,}(?:ful|ous|ive|able|ible|ant|ent))\b"
)
# What must stand before a phrase, and what after it.
_CONDITIONS = {
    "": ("", ""),
    "about": ("", " (?:about|that)"),
    "adjective": (r"(?<!\bnot )(?<!n't )(?<!\ba )", f" {_ADJECTIVE}"),
    "clause": (r"(?<!\bjust )(?<!\bever )(?<!\bis )(?<!'s )(?<!\bnot )(?<!\beven )", f" {CLAUSE}"),
    "closing": ("[a-z],? ", r"[.!]|$"),
    "content": (f"(?:{_BE}){_DEGREE} ", rf" (?:to|that|{CLAUSE})"),
    "contrast": (", ", f" {CLAUSE}"),
    "determiner": ("", f" {_DETERMINER}"),
    "effort": (rf"(?:{_BE}){_DEGREE} |\ba ", r"[.,!]| (?:to|for|time|day|thing|decision)\b"),
    "example": ("", r" (?!by|in|when|with|for|to|through|on|at)\w"),
    "for": ("", " for "),
    "gerund": ("", r" \w+(?<!th)ing\b"),
    "indefinite": ("", " an? "),
    "kind": (r"\b(?:this|that|the|what|some|any|same|every|one) ", ""),
    "mass": ("", r" (?:time|money|work|fun|trouble|effort|progress|attention|stress|pain)\b"),
    "modifier": (
        r"\b(?:the|my|his|her|its|our|their|this|these|those|one|nice|an?(?! little)) ",
        r" \w",
    ),
    "motion": ("", r"[.,!]| (?:from|home)\b"),
    "noun": (rf"\b{_DETERMINER} (?:\w+ )?", ""),
    "number": (r"\b(?:for|in|at|of|is|was|are|were|took|takes|only|has|have|had) ", r" \$?\d"),
    "opening": (r"(?:^|[.!?] )", ""),
    "opening clause": (r"(?:^|[.!?] )", f" {CLAUSE}"),
    "opinion": ("", rf" (?:that (?!\w+[.,!?])|{CLAUSE}|{_DETERMINER}.* (?:is|was|are|will)\b)"),
    "person": (rf"\b(?:I|we|he|she|they|you) ?(?:{_BE}){_DEGREE} ", r"(?! of\b| off\b)"),
    "place": ("", f" {_DETERMINER}"),
    "plain verb": ("", " (?:be|have|get|go|do|make|take|try|need|start|see|say|write|keep|give) "),
    "plural": ("", r" (?:days|weeks|months|years|hours|minutes|times|things|people|friends)\b"),
    "praise": (rf"(?:{_BE}){_DEGREE} (?:a )?|\b(?:had|have|has|what|such) a ", r"(?! deal| many)"),
    "progressive": ("", r" (?:I|we|he|she|they) (?:was|were) \w+ing\b"),
    "quantity": (r"\b(?:have|has|had|are|were|with|for|in|of|made|got) ", r" \w+s\b"),
    "question": ("", " (?:what|why|how|where|who|when) "),
    "result": (", ", f" {CLAUSE}"),
    "singular": ("", r" (?!single|other|one|so|now|once|last|bit|little|few)\w"),
    "state": (rf"(?:{_BE}){_DEGREE} ", r"[.,!]|$| (?:to|with|for|that|and|but)\b"),
    "taken": (r"\b(?:tak(?:e|es|ing)|took) (?:\w+ ){0,2}", ""),
    "thing": ("", rf" (?:{_DETERMINER}|(?:it|them|him|me|us|you)\b)"),
    "to": ("", " to "),
    "unwell": (rf"(?:{_BE}){_DEGREE} ", r"(?! of\b| and tired| to\b)"),
    "verbal": (r"\b(?:I|we|you|he|she|they|it|is|was|am|are|will|would|should)(?:'\w+)? ", r" \w"),
    "with": ("", " with "),
}
_AN = re.compile(r"(?:[aeio]|u(?!n[ia]|s[eu]|t[ie])|hon|hour)", re.IGNORECASE)


@dataclass(frozen=True)
class Equivalents:
    """`name` is a list in the folder `phrases`."""

    name: str
    tolerance: float

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        return (list(dict.fromkeys(equivalent_wordings(p.text, self.name))) for p in passages)


# A content word may have another sense here, or be part of a term, so it gets less leeway.
EQUIVALENTS = (Equivalents("small_words", 2.5), Equivalents("content_words", 1.5))


def equivalent_wordings(text: str, name: str) -> Iterator[str]:
    words = list(_WORD.finditer(text))
    for index, first in enumerate(words):
        for last, comma in itertools.product(words[index : index + _MOST_WORDS], (0, 1)):
            start, end = first.start(), last.end() + comma
            is_opening = opens_sentence(text, start)
            phrase = text[start:end]
            # A capital anywhere else marks a name.
            key = phrase[0].lower() + phrase[1:] if is_opening else phrase
            for other, (before, after) in _table(name).get(key, ()):
                if before.search(text[max(0, start - 40) : start]) and after.match(text, end):
                    yield substituted(text, start, end, other)


def substituted(text: str, start: int, end: int, phrase: str) -> str:
    """The text with a phrase in place, capitalised as the old one was, after the right article."""
    before, after = text[:start], text[end:]
    if text[start].isupper() and opens_sentence(text, start):
        phrase = capitalised(phrase)
    before = re.sub(r"\b([Aa])n? $", r"\1n " if _AN.match(phrase) else r"\1 ", before)
    return before + phrase + (after.removeprefix(",") if phrase.endswith(",") else after)


@functools.cache
def _table(name: str) -> Mapping[str, list[tuple[str, tuple[re.Pattern[str], re.Pattern[str]]]]]:
    conditions = {
        label: (re.compile(f"(?:{before})$"), re.compile(after))
        for label, (before, after) in _CONDITIONS.items()
    }
    table = defaultdict(list)
    lines = (Path(__file__).parent / "phrases" / f"{name}.txt").read_text("utf-8").splitlines()
    for entry in (e for line in lines if line and line[0] != "#" for e in line.split("; ")):
        entry, _, condition = entry.removesuffix("]").partition(" [")
        one, is_one_way, others = entry.partition(" > ")
        pairs = [(one, other) for other in others.split(", ")]
        for old, new in pairs if is_one_way else itertools.permutations(entry.split(" = "), 2):
            for old_form, new_form in zip(_forms(old), _forms(new), strict=True):
                table[old_form].append((new_form, conditions[condition]))
    return dict(table)


def _forms(phrase: str) -> list[str]:
    if not (marked := re.search(r"([\w-]+)([~+])", phrase)):
        return [phrase]
    forms = verb_forms(marked[1]) if marked[2] == "~" else noun_forms(marked[1])
    return [phrase.replace(marked[0], form) for form in forms]
