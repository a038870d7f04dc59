"""Which words have stood in for which in real paraphrases."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from rapidfuzz.distance import OSA

from penname.obfuscation.wordnet import share_a_sense
from penname.shipped import WEIGHTS
from penname.style.function_words import FUNCTION_WORDS
from penname.text.diffs import differing_blocks
from penname.text.words import TERM, bare, common_words, folded

FILE = "substitutions.tsv"
MOST_WORDS = 4

# WordNet cannot vouch for a phrase, so real paraphrases must do so more strongly.
_UNVOUCHED = 0.15
_ARTICLE = re.compile(r"^(?:an?|the) ")
# All that may be put in where there was nothing, and all that may be left out.
_LINKS = frozenset(["that", "and"])
_FILLERS = _LINKS | frozenset("well oh ok okay anyway anyways actually lol haha".split())
# Paraphrasers exchange small words freely while recasting a sentence. Alone, only these are equal.
_EQUALS = {
    word: group
    for group in (
        "someone somebody, anyone anybody, everyone everybody, till until, toward towards, "
        "among amongst, while whilst, but yet though although, because since, if whether, "
        "maybe perhaps, that which who, very really, almost nearly, quite rather pretty, "
        "however nevertheless, thus hence therefore, moreover furthermore, ok okay, yes yeah, "
        "anyway anyways, upon on, should ought_to, each every, nobody no_one, this_is it's"
    ).split(", ")
    for word in (word.replace("_", " ") for word in group.split())
}
# These are not misspelt contractions.
_OTHER_WORDS = frozenset("its were well ill shell hell wed shed lets".split())
_CONTRACTIONS = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "n't": " not",
    "'ll": " will",
    "'re": " are",
    "'ve": " have",
    "'m": " am",
}


def is_known(old: str, new: str) -> bool:
    """Whether one phrase can be trusted to stand in for the other, before any model is asked."""
    if not (old and new):
        return old in _FILLERS or new in _LINKS
    if is_same_words(old, new):
        return True
    olds, news = old.split(), new.split()
    if 1 < len(olds) == len(news) and all(map(is_known, olds, news, strict=True)):
        return True
    if all(word in FUNCTION_WORDS for word in olds + news):
        return old in _EQUALS and _EQUALS[old] == _EQUALS.get(new)
    # Paraphrasers also trade a word for a neighbour, as "hands" for "fingers".
    strength = stand_ins().get(old, {}).get(new, 0)
    cores = [_ARTICLE.sub("", phrase) for phrase in (old, new)]
    if any(" " in core or core in FUNCTION_WORDS for core in cores) and len(olds + news) > 2:
        return strength >= _UNVOUCHED
    return bool(strength) and share_a_sense(*cores)


def is_same_words(old: str, new: str) -> bool:
    """Apart from spelling and contractions."""
    return is_respelling(old, new) or bool(_spelt_out(old) & _spelt_out(new))


def is_respelling(old: str, new: str) -> bool:
    if old.replace("'", "").replace(" ", "") == new.replace("'", "").replace(" ", ""):
        return old == new or not {old, new} & _OTHER_WORDS
    is_mended = bare(old) not in common_words() and bare(new) in common_words()
    return is_mended and " " not in old and OSA.distance(old, new) <= 1 + (len(old) > 6)


def _spelt_out(phrase: str) -> set[str]:
    """What the phrase may be without its contractions."""
    phrase = re.sub("|".join(_CONTRACTIONS), lambda match: _CONTRACTIONS[match[0]], phrase)
    return {
        phrase.replace("'s", s).replace("'d", d)
        for s in (" is", " has")
        for d in (" would", " had")
    }


def swaps(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Each phrase that was replaced and its replacement, letter case and punctuation aside."""
    before, after = (TERM.findall(folded(text)) for text in (old, new))
    for a, b, c, d in differing_blocks(before, after):
        yield " ".join(before[a:b]), " ".join(after[c:d])


@functools.cache
def stand_ins() -> Mapping[str, Mapping[str, float]]:
    """For each phrase, those that stand in for it and how strongly, from 0 to 1, best first."""
    table: dict[str, dict[str, float]] = defaultdict(dict)
    for line in (WEIGHTS / "statistics" / FILE).read_text("utf-8").splitlines()[1:]:
        one, other, strength = line.split("\t")
        table[one][other] = table[other][one] = float(strength)
    return dict(table)
