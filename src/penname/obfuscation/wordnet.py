"""WordNet's synonyms, from the table that `penname train wordnet` builds."""

import functools
import lzma
from collections import defaultdict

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
    synsets, irregular = _table()
    word, found = word.lower(), set()
    for part, endings in _ENDINGS.items():
        rules = (rule.split(":") for rule in endings.split())
        regular = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        for base in (word, *irregular.get((part, word), regular)):
            members = (m for synset in synsets.get((part, base), ()) for m in synset)
            found |= {member for member in members if member.lower() not in (base, word)}
    return sorted(member.replace("_", " ") for member in found)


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
