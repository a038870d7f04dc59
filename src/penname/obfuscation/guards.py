"""Rules that refuse a candidate wording."""

import re
from collections import Counter
from collections.abc import Callable, Mapping

from penname.obfuscation.inflection import noun_forms, wrong_pasts
from penname.obfuscation.substitutions import is_known, is_respelling, swaps
from penname.style.function_words import FUNCTION_WORDS
from penname.text import facts
from penname.text.passages import Passage
from penname.text.words import WORD, bare, common_words, folded

# Whether the wording may replace the passage.
Guard = Callable[[Passage, str], bool]

_PEOPLE = {
    form: forms.split()[0]
    for forms in (
        "i me my mine myself im ive",
        "we us our ours ourselves",
        "you your yours yourself yourselves u ur ya",
        "he him his himself",
        "she her hers herself",
    )
    for form in forms.split()
}
_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|possibly|probably|likely|may|might|apparently|allegedly|supposedly"
    r"|reportedly|seem(?:s|ed|ingly)?|appear(?:s|ed)?|think|believe|guess|suppose|suspect)\b"
)
_LOGIC = [
    re.compile(rf"(?:{forms})\b")
    for forms in (
        r"\b(?:if|unless|whether)",
        r"\b(?:can|can'?t|cannot|(?:un)?able)",
        r"\bcould(?:n'?t)?",
        r"\b(?:will|won'?t|shall|gonna|going to(?! (?:the|a|my)\b))|'ll",
        r"\b(?:would(?:n'?t)?|had(?:n'?t)?)|'d",
        r"\b(?:should(?:n'?t)?|ought)",
        r"\b(?:must|gotta|(?:ha(?:ve|s)|needs?) to)",
        r"\b(?:was|were)(?:n'?t)?",
        r"\b(?:all|every\w*|each|always|whole|entire)",
        r"\bonly",
        r"\b(?:my|your|his|her|our|their) place",
        r"\bbit of an?",
        r"\bhear(?:s|d|ing)?",
        r"\bwatch(?:es|ed|ing)?",
        r"\bget(?:s|ting)? along|\bgot along",
        r"\bmeet(?:s|ing)?|\bmet",
        # Set phrases, which mean something else with a synonym in them.
        r"\b(?:often than|every single|yeah,? right|you think(?=\?)|sorry)",
        r"\b(?:few|several|handful)",
        r"\b(?:very|really|extremely|truly|super|incredibly|highly)",
        r"\b(?:great(?! deal)|excellent|wonderful|fantastic|amazing|awesome|terrific|superb"
        r"|outstanding|incredible|marvell?ous|fabulous)",
        r"\binclud(?:ing|e[sd]?)",
        r"\b(?:almost|nearly)",
        r"\b(?:before|prior)",
        r"\b(?:after(?:wards?)?|following|next)",
        r"\bor",
        *(rf"\b{time}s?" for time in "hour minute week weekend month year morning evening".split()),
        *(rf"\b{time}s?" for time in "afternoon night tonight today tomorrow yesterday".split()),
    )
]
_CAPITALS = re.compile(r"\b[A-Z]{4,}\b")
# Any other word in capitals may be an acronym.
_SHOUTED = re.compile(r"N?EVER|VERY|STILL|ALWAYS|MUCH|MUST|THAT|THIS|LOVE|HATE|HUGE|BEST|\w+LY")
_ODDITY = re.compile(
    r"\b[A-Z]{2,}\b|\w*[a-z][A-Z]|[^\w\s.,;:!?'()-]|[^ -~]|'(?:ll|d|m|re|ve)[.,!?]"
    r"|\b(?i:it|s?he|that|there)'s[.,!?]|\b(?:and|but) which\b|s' "
)
_DASH = re.compile(r"—|--+| [-–] ")
_STOPS = (".", "!", "?")
_SYMBOL = re.compile(r"[^ -~–—…]|[<>=]")


def same_numbers(passage: Passage, wording: str) -> bool:
    return facts.numbers(passage.text) == facts.numbers(wording)


def same_names(passage: Passage, wording: str) -> bool:
    """The same names in the same order, since a swap changes who did what to whom."""
    as_written = facts.names(passage.text)
    named = set(map(folded, as_written + facts.names(wording)))
    before, after = (
        list(dict.fromkeys(word for word in _words(text) if word in named))
        for text in (passage.text, wording)
    )
    if 2 * sum(map(str.isupper, passage.text)) < len(passage.text):
        as_written += [w for w in _CAPITALS.findall(passage.text) if not _SHOUTED.fullmatch(w)]
    return before == after and all(name in wording for name in as_written)


def same_terms(passage: Passage, wording: str) -> bool:
    """An unusual word may be a name or a technical term: it stays, or has its spelling mended."""
    before, after = set(_words(passage.text)), set(_words(wording))
    mended = after - before
    return mended <= common_words() and all(
        any(is_respelling(word, other) for other in mended)
        for word in before - after - common_words()
    )


def same_quotations(passage: Passage, wording: str) -> bool:
    """Quotations, links and code stay to the letter, and none is added."""
    same_marks = all(passage.text.count(mark) == wording.count(mark) for mark in '"`')
    return same_marks and facts.keeps_verbatim(wording, passage.fixed)


def same_negations(passage: Passage, wording: str) -> bool:
    return facts.negations(passage.text) == facts.negations(wording)


def same_people(passage: Passage, wording: str) -> bool:
    before, after = (
        Counter(_PEOPLE[word] for word in _words(text) if word in _PEOPLE)
        for text in (passage.text, wording)
    )
    return before == after


def same_certainty(passage: Passage, wording: str) -> bool:
    """A guess stays a guess, a statement a statement and a question a question."""
    before, after = (
        (bool(_HEDGE.search(folded(text))), "?" in text) for text in (passage.text, wording)
    )
    return before == after


def same_logic(passage: Passage, wording: str) -> bool:
    """Conditions, duties, degrees and times turn on small words that models take for alike."""
    before, after = folded(passage.text), folded(wording)
    return all(len(kind.findall(before)) == len(kind.findall(after)) for kind in _LOGIC)


def known_substitutions(passage: Passage, wording: str) -> bool:
    """Every exchange of words is one that real paraphrases make, or mends a spelling."""
    return all(is_known(old, new) for old, new in swaps(passage.text, wording))


def same_things(passage: Passage, wording: str) -> bool:
    """One does not become many, nor a room a bedroom, nor a bedroom a room."""
    pairs = (sorted(swap, key=len) for swap in swaps(passage.text, wording))
    return not any(
        {short, long} <= common_words()
        and (long in noun_forms(short) or long.endswith(short))
        and not (short in FUNCTION_WORDS or short.endswith("ward"))
        for short, long in pairs
    )


def same_lists(passage: Passage, wording: str) -> bool:
    """Semicolons group the items of a list, and commas in their place would regroup them."""
    before = passage.text
    return wording.count(";") >= before.count(";") or wording.count(",") <= before.count(",")


def same_asides(passage: Passage, wording: str) -> bool:
    """Of two dashes around an aside, neither can go alone."""
    before, after = (len(_DASH.findall(text)) for text in (passage.text, wording))
    return (before, after) != (2, 1)


def no_wrong_past(passage: Passage, wording: str) -> bool:
    """Where one verb has a single form for both pasts, its stand-in may have two."""
    return wrong_pasts(folded(wording)) <= wrong_pasts(folded(passage.text))


def no_repetition(passage: Passage, wording: str) -> bool:
    return _repeats(wording) <= _repeats(passage.text)


def no_oddities(passage: Passage, wording: str) -> bool:
    """No new capitals, symbols or open brackets, and no stop or meaningful symbol lost."""
    before = passage.text
    return (
        Counter(_ODDITY.findall(wording)) <= Counter(_ODDITY.findall(before))
        and set(_SYMBOL.findall(before)) <= set(wording)
        and _open_brackets(wording) == _open_brackets(before)
        and (wording.endswith(_STOPS) or not before.endswith(_STOPS))
    )


def like_length(passage: Passage, wording: str) -> bool:
    return 0.75 * len(passage.text) - 4 <= len(wording) <= 1.3 * len(passage.text) + 6


ATTESTED = "substitution"
GUARDS: Mapping[str, Guard] = {
    ATTESTED: known_substitutions,
    "length": like_length,
    "number": same_numbers,
    "quotation": same_quotations,
    "negation": same_negations,
    "name": same_names,
    "term": same_terms,
    "person": same_people,
    "certainty": same_certainty,
    "logic": same_logic,
    "thing": same_things,
    "list": same_lists,
    "aside": same_asides,
    "tense": no_wrong_past,
    "repetition": no_repetition,
    "oddity": no_oddities,
}


def broken_rule(
    guards: Mapping[str, Guard], passage: Passage, wording: str, *, trusted: bool = False
) -> str | None:
    """The name of the first rule that refuses. A trusted wording's swaps need not be attested."""
    asked = (name for name in guards if not (trusted and name == ATTESTED))
    return next((name for name in asked if not guards[name](passage, wording)), None)


def _words(text: str) -> list[str]:
    return [bare(word) for word in WORD.findall(text)]


def _repeats(text: str) -> int:
    """Doubled words, "x and x", and runs of three words that come again."""
    words = _words(text)
    triples = list(zip(words, words[1:], words[2:], strict=False))
    doubled = re.findall(r"\b(\w+),? (?:and |or )?\1\b", text.lower())
    return len(doubled) + len(triples) - len(set(triples))


def _open_brackets(text: str) -> int:
    text = re.sub(r"[:;]-?[()]", "", text)
    return text.count("(") - text.count(")")
