"""Edits that touch how a thing is written and not what is said. They need no model's check."""

import math
import re
from collections.abc import Callable, Iterator, Sequence

from penname.text.passages import Passage

Rule = tuple[str, str | Callable[[re.Match[str]], str]]

_SUBJECT = r"(?:I|[Ww]e|[Yy]ou|[Tt]hey|[Hh]e|[Ss]he|[Ii]t|[Tt]here|[Tt]hat|[Tt]his)"
CLAUSE = r"(?:I|we|they|he|she|(?:it|there|you)(?:'\w+| (?:is|was|are|were|will|would|can)))\b"
# "Isn't it" is not "is not it".
_NO_INVERSION = r"(?! (?:I|we|you|they|he|she|it|there|that|this)\b)(?![^.!]*\?)"
_GOES_ON = r"(?= (?!and\b|but\b|or\b|at\b|to\b|in\b|now\b|today\b)\w)"
_AUXILIARY = r"do|does|did|is|are|was|were|has|had|could|would|should"
_PAUSE = r"(?<=\w) ?(?:\.{2,}|…|--+| [-–—] |—) ?"
_OUR = "col|fav|hon|hum|lab|neighb|flav|behavi|rum|harb"
_ISE = "real|organ|recogn|apolog|critic|emphas|summar|memor|priorit|special|categor|minim|maxim"
_SPELLINGS = (
    "grey gray, centre center, theatre theater, defence defense, travelling traveling, "
    "travelled traveled, cancelled canceled, learnt learned, dreamt dreamed, burnt burned, "
    "towards toward, afterwards afterward, backwards backward, okay OK, alright all_right"
)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


_CASE_AND_PUNCTUATION: list[Rule] = [
    (r"(?<=[a-z,] )[A-Z]{4,}\b", lambda match: match[0].lower()),
    (r"[!?]{2,}", lambda match: "?" if "?" in match[0] else "!"),
    (r"(?<=\w) ?(?:\.{2,}|…|!+)$", "."),
    (r"(?<=[a-z])!+(?= [A-Z])", "."),
    # A comma in a semicolon's place would splice two sentences.
    (_PAUSE + r"(?=[A-Za-z]{2}|I )", ", "),
    (rf"(?:{_PAUSE}|(?<=\w); )(?={CLAUSE})(\w)", lambda match: f". {match[1].upper()}"),
    (rf"(?<=[a-z]) ?(?:\.{{2,}}|…|--+| [-–—] |—) ?(?={CLAUSE})", "; "),
    (r"(?<=\w) ?(?:\.{2,}|…) ?(?=[A-Z][a-z])", ". "),
    (r"(?<=[a-z]) & (?=[a-z])", " and "),
    (r"(?<=[a-z]) (?=[,.!?](?: |$))", ""),
    (r"(?<=[a-z]{2}),(?=[a-z]{2})", ", "),
    (rf"(?<=[a-z])(?= (?:but|so|although|though) {CLAUSE})", ","),
    # Only after a clause of its own, and not after a name or a noun, as in "my sister and I".
    (rf"(\b(?i:{CLAUSE})(?: [\w']+){{2,}}(?<=[a-z]))(?= and (?!I\b){CLAUSE})", r"\1,"),
    (rf"(?<=[a-z]),(?= (?:but|and(?! I\b)) {CLAUSE})", ""),
    (rf"(?<![^.!?] )\b(Today|Yesterday|Tonight|Now|Then|Also|Well|Anyway|So)(?= {CLAUSE})", r"\1,"),
    (rf"\b(Today|Yesterday|Tonight|Then|So|But|And),(?= {CLAUSE})", r"\1"),
]
_CONTRACTIONS: list[Rule] = [
    (rf"\b((?i:{_AUXILIARY}|have))n'?t\b{_NO_INVERSION}", r"\1 not"),
    (rf"\b((?i:{_AUXILIARY}|have))nt\b", r"\1n't"),
    (rf"\b({_AUXILIARY}) not\b(?! only)", r"\1n't"),
    (rf"\b([Cc])an'?t\b{_NO_INVERSION}", r"\1annot"),
    (r"\b([Cc])annot\b", r"\1an't"),
    (rf"\b([Ww])on't\b{_NO_INVERSION}", r"\1ill not"),
    (r"\bwill not\b", "won't"),
    (r"\b[Ii]'?m\b", "I am"),
    (r"(?<=\w)'re\b", " are"),
    (r"(?<=\w)'ve\b", " have"),
    (r"(?<=\w)'ll\b", " will"),
    (rf"\b({_SUBJECT})'s(?= (?:a|an|the|not an?|no|my|what|why|how|all|\w+ing)\b)", r"\1 is"),
    (rf"\b({_SUBJECT})'s(?= been\b)", r"\1 has"),
    (rf"\bI am{_GOES_ON}", "I'm"),
    (rf"\b(I|[Ww]e|[Tt]hey) will{_GOES_ON}", r"\1'll"),
    (r"\b(I|[Ww]e|[Tt]hey) have(?= (?:been|had|never|always|\w{3,}ed)\b)", r"\1've"),
    (rf"\b(It|That|There|He|She) is{_GOES_ON}", r"\1's"),
    (rf"\b(We|You|They) are{_GOES_ON}", r"\1're"),
]
_SPELLING: list[Rule] = [
    (rf"\b({_OUR})our(?=(?:s|ed|ing|ite|ites|ful|hood|able)?\b)", r"\1or"),
    (rf"\b({_OUR})or(?=(?:s|ed|ing|ite|ites|ful|hood|able)?\b)", r"\1our"),
    (rf"\b({_ISE})is(?=(?:e|ed|ing|ations?)\b)", r"\1iz"),
    (rf"\b({_ISE})iz(?=(?:e|ed|ing|ations?)\b)", r"\1is"),
    *(
        (rf"\b{old}\b", new)
        for pair in _SPELLINGS.split(", ")
        for old, new in [[word.replace("_", " ") for word in pair.split()]]
    ),
]
_SPLITS_AND_JOINS: list[Rule] = [
    (rf"(?<=[a-z]), (but|so) (?={CLAUSE})", lambda match: f". {capitalised(match[1])} "),
    (r"(?<=[a-z]{3})\. (But|And|So|Because) (?=\w)", lambda match: f", {match[1].lower()} "),
    (r"(?<=[a-z]{3})\. (It|We|They|He|She|There|You)\b", lambda match: f"; {match[1].lower()}"),
]
_REPORTING = (
    r"(?:think|thought|knew|know|said|hope|guess|believe|realized?|feel|felt|sure|glad|means?)"
)
_OPTIONAL_WORDS: list[Rule] = [
    (rf"(?<!\byou )\b({_REPORTING}) (?=(?:I|we|they|he|she)\b)", r"\1 that "),
    (rf"\b({_REPORTING}) that (?={CLAUSE})", r"\1 "),
    (r"\b(things?|something|everything|way) that (?=(?:I|we|they|he|she)\b)", r"\1 "),
    (
        r"\b(things|something|everything|anything) "
        r"(?=(?:I|we|they) (?:have|had|can|could|want|need|like|do|did)\b)",
        r"\1 that ",
    ),
]
_RULES = [
    (re.compile(pattern), new)
    for pattern, new in (
        _CASE_AND_PUNCTUATION + _CONTRACTIONS + _SPELLING + _SPLITS_AND_JOINS + _OPTIONAL_WORDS
    )
]


class Surface:
    """One wording for each place where case, punctuation, a contraction or spelling may differ."""

    tolerance = math.inf

    def propose(self, passages: Sequence[Passage]) -> Iterator[list[str]]:
        return (list(surface_wordings(passage.text)) for passage in passages)


def surface_wordings(text: str) -> Iterator[str]:
    for pattern, new in _RULES:
        for match in pattern.finditer(text):
            replacement = match.expand(new) if isinstance(new, str) else new(match)
            yield text[: match.start()] + replacement + text[match.end() :]
