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
_PLURALS = {"child": "children", "woman": "women", "person": "people"}


def verb_forms(verb: str) -> list[str]:
    """As in take, takes, took, taken, taking."""
    stem = verb + verb[-1] if _DOUBLED.search(verb) else re.sub(r"(?<=ic)$", "k", verb)
    regular = re.sub(r"(?<![aeiou])y$", "i", stem).removesuffix("e") + "ed"
    ongoing = re.sub(r"ie$", "y", stem) if verb.endswith("ie") else re.sub(r"(?<!e)e$", "", stem)
    present = "has" if verb == "have" else noun_forms(verb)[1]
    return [verb, present, *_IRREGULAR.get(verb, [regular] * 2), ongoing + "ing"]


def noun_forms(noun: str) -> list[str]:
    stem = re.sub(r"(?<![aeiou])y$", "ie", noun)
    return [
        noun,
        _PLURALS.get(noun) or stem + ("es" if re.search(r"(?:[sx]|[cs]h|go)$", noun) else "s"),
    ]
