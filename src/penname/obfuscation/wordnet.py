"""WordNet's synonyms, from the table that `penname train wordnet` builds."""

import functools
import lzma
from collections import defaultdict
from collections.abc import Iterator

from penname.shipped import WEIGHTS

FILE = "synonyms.txt.xz"
# WordNet's own rules for finding a word's base form, by part of speech.
_ENDINGS = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}
PARTS = tuple(_ENDINGS)


def synonyms(word: str) -> list[str]:
    """Every other member of every synset of the word, in any sense, as the paper pools them."""
    senses = list(_senses(word.lower()))
    found = {m for base, synset in senses for m in synset if m.lower() not in (base, word.lower())}
    return sorted(member.replace("_", " ") for member in found)


def share_a_sense(one: str, other: str) -> bool:
    theirs = [synset for _, synset in _senses(other)]
    return any(synset in theirs for _, synset in _senses(one))


def _senses(word: str) -> Iterator[tuple[str, list[str]]]:
    """Each synset of each base form."""
    synsets, irregular = _table()
    for part, endings in _ENDINGS.items():
        rules = (rule.split(":") for rule in endings.split())
        regular = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        for base in (word, *irregular.get((part, word), regular)):
            yield from ((base, synset) for synset in synsets.get((part, base), ()))


@functools.cache
def _table() -> tuple[dict[tuple[str, str], list[list[str]]], dict[tuple[str, str], list[str]]]:
    synsets, irregular = defaultdict(list), {}
    for line in (
        lzma.decompress((WEIGHTS / "wordnet" / FILE).read_bytes()).decode().splitlines()[1:]
    ):
        kind, part, *words = line.split()
        if kind == "=":
            for word in words:
                synsets[part, word.lower()].append(words)
        else:
            irregular[part, words[0]] = words[1:]
    return dict(synsets), irregular
