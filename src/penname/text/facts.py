"""What a rewrite may not change, as far as that can be checked without a model."""

import re

from penname.text.words import WORD, bare, common_words, folded, opens_sentence

_SMALL = "zero one two three four five six seven eight nine".split()
# "One" is left out: it is more often a pronoun or an article than a count.
_NUMBER = re.compile(
    r"(?:(?<![^\s(])[-−+.])?\d+(?:[.,:/]\d+)*(?:[kmb]\b|bn\b| ?[ap]\.?m\b)?|[$£€¥%]"
    r"|\b(?:zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|twice"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|(?:hundred|thousand|[mb]illion|trillion|dozen)s?"
    r"|third|(?:four|fif|six|seven|eigh|nin|ten)th)\b"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|none|nothing|nobody|nowhere|neither|without|cannot|unable|dunno|\w+n't"
    r"|(?:do|does|did|is|are|was|were|has|have|had|could|would|should|ca|wo|ai)nt)\b"
)


def numbers(text: str) -> list[str]:
    """Figures, number words and currency signs, in order. "5" and "five" are the same number."""
    found = (re.sub(r"\.(?=m)| ", "", item) for item in _NUMBER.findall(text.lower()))
    return [str(_SMALL.index(item)) if item in _SMALL else item for item in found]


def negations(text: str) -> int:
    return len(_NEGATION.findall(folded(text)))


def names(text: str) -> list[str]:
    """Words capitalised for no other reason, and capitalised words that are not ordinary."""
    found = []
    for match in WORD.finditer(text):
        word = bare(match[0])
        if match[0].islower() or word == "i":
            continue
        # Shorter ones may be initials, as in "US" or "WHO".
        is_shouted = len(word) > 3 and match[0].isupper()
        by_position = not match[0][1:2].isupper() and opens_sentence(text, match.start())
        if word not in common_words() or not (is_shouted or by_position):
            found.append(match[0][: len(word)])
    return found


def lacks_name(text: str, source: str) -> bool:
    """Whether a name in `source` is missing from `text`, in any letter case."""
    present = {bare(word) for word in WORD.findall(text)}
    return any(folded(name) not in present for name in names(source))


def changes_names(before: str, after: str) -> bool:
    return lacks_name(after, source=before) or lacks_name(before, source=after)


def keeps_verbatim(text: str, parts: tuple[str, ...]) -> bool:
    """Whether each part stands in the text, in order."""
    place = 0
    for part in parts:
        if (found := text.find(part, place)) < 0:
            return False
        place = found + len(part)
    return True
