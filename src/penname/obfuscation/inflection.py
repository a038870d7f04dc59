"""The forms of the verbs and nouns in the lists of equivalent phrases."""

import re

_IRREGULAR = {
    forms.split()[0]: forms.split()[1:]
    for forms in (
        "bear bore borne, become became become, begin began begun, bring brought brought, "
        "build built built, buy bought bought, choose chose chosen, come came come, "
        "deal dealt dealt, eat ate eaten, feel felt felt, find found found, "
        "forbid forbade forbidden, get got gotten, give gave given, go went gone, "
        "grow grew grown, hang hung hung, have had had, hide hid hidden, hold held held, "
        "hurt hurt hurt, keep kept kept, lead led led, leave left left, let let let, "
        "make made made, meet met met, put put put, quit quit quit, run ran run, say said said, "
        "see saw seen, seek sought sought, set set set, show showed shown, shut shut shut, "
        "sit sat sat, speak spoke spoken, spend spent spent, take took taken, tell told told, "
        "think thought thought, throw threw thrown, understand understood understood, "
        "unwind unwound unwound, wake woke woken, weep wept wept, wind wound wound"
    ).split(", ")
}
_DOUBLED = re.compile(
    r"^(?:[^aeiou]*|qu)[aeiou][^aeiouwxy]$|(?:(?:ad|per|sub)mit|occur|pel|begin|forbid)$"
)
_TWO_PASTS = {verb: forms for verb, forms in _IRREGULAR.items() if forms[0] != forms[1]}
_PAST = re.compile(rf"\b(?:{'|'.join(past for past, _ in _TWO_PASTS.values())})\b")
_PARTICIPLE = re.compile(
    rf"\b(?:{'|'.join(done for verb, (_, done) in _TWO_PASTS.items() if done != verb)})\b"
)
_AUXILIARY = re.compile(
    r"(?:\b(?:ha(?:ve|s|d|ving)|is|are|was|were|be|been|being)(?:n't)?|'(?:ve|s|d))"
    r"(?: (?:not|never|just|already|also|\w+ly))* $"
)
_PLURALS = {"child": "children", "woman": "women", "person": "people"}


def verb_forms(verb: str) -> list[str]:
    """As in take, takes, took, taken, taking."""
    stem = verb + verb[-1] if _DOUBLED.search(verb) else re.sub(r"(?<=ic)$", "k", verb)
    regular = re.sub(r"(?<![aeiou])y$", "i", stem).removesuffix("e") + "ed"
    ongoing = re.sub(r"ie$", "y", stem) if verb.endswith("ie") else re.sub(r"(?<!e)e$", "", stem)
    present = "has" if verb == "have" else noun_forms(verb)[1]
    return [verb, present, *_IRREGULAR.get(verb, [regular] * 2), ongoing + "ing"]


def wrong_pasts(text: str) -> int:
    """How often lower-case text has the likes of "have began" and "we begun"."""

    def helped(verbs: re.Pattern[str]) -> list[bool]:
        starts = (verb.start() for verb in verbs.finditer(text))
        return [bool(_AUXILIARY.search(text, max(0, start - 40), start)) for start in starts]

    return helped(_PAST).count(True) + helped(_PARTICIPLE).count(False)


def noun_forms(noun: str) -> list[str]:
    stem = re.sub(r"(?<![aeiou])y$", "ie", noun)
    return [
        noun,
        _PLURALS.get(noun) or stem + ("es" if re.search(r"(?:[sx]|[cs]h|go)$", noun) else "s"),
    ]
