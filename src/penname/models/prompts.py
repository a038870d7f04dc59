"""What a prompted model is asked, and what is left of its reply without the chatter."""

import re
from collections.abc import Callable, Sequence

Prompt = Callable[[str], str]

# The inversion paper's, from its appendix B.
PARAPHRASE: Prompt = (
    "Rephrase the following passage: {}\n\nOnly output the rephrased-passage, "
    "do not include any other details.\n\nRephrased passage:"
).format
REPLY: Prompt = "Write a response to the following Reddit comment: {}".format
INVERT: Prompt = (
    "The following passage is a mix of human and machine text, recover the original human text: {}"
).format

_LEAD_IN = re.compile(
    r"\A\s*(?:(?:sure|certainly|absolutely|of course|okay)\b[!,.]\s*)?"
    r"[^\n:]{0,120}\b(?:version|rewrit\w+|rephras\w+|paraphras\w+|revis\w+|refined|polished"
    r"|enhance\w*|concise|here(?: is|['’]s) (?:a|the|my))\b[^\n:]{0,120}:\**[ \t]*\n"
    r"|\A\s*rephrased passage: *",
    re.IGNORECASE,
)
_CLOSING_NOTE = re.compile(
    r"\n\W*(?:note:|changes made|key (?:changes|points)|i (?:made|changed|tried)|let me know).*\Z",
    re.IGNORECASE | re.DOTALL,
)
_REFUSAL = re.compile(
    r"\A\s*(?:i(?:['’]m| am) sorry\b[^.]{0,20}|i apologi[sz]e\b[^.]{0,20})?"
    r"i (?:can(?:not|['’]t)|won['’]t|(?:do not|don['’]t) feel comfortable) "
    r"(?:help with|assist|fulfil|comply|rephras|rewrit|paraphras|provide|create).*",
    re.IGNORECASE | re.DOTALL,
)


def tuned_prompt(task: str, text: str, examples: Sequence[str] = ()) -> str:
    """What a decoder-only inverter or rewriter is trained to complete."""
    shown = "".join(f"Example: {example}\n-----\n" for example in examples)
    shown = shown and f"Here are examples of the original author:\n{shown}"
    request = PARAPHRASE(text) if task == "rewriter" else shown + INVERT(text)
    return f"[INST] {request} [/INST]\n###Output:"


def invert_with_pairs(pairs: Sequence[tuple[str, str]]) -> Prompt:
    """The prompted baseline, shown some originals with their paraphrases."""
    shown = "".join(f"Paraphrase: {new}\nOriginal: {old}\n-----\n" for old, new in pairs)
    return lambda text: (
        f"Here are examples of paraphrases and their original:\n{shown}{INVERT(text)}"
    )


def without_chatter(reply: str, source: str) -> str:
    """No lead-in, closing note or enclosing quotation marks. A refusal leaves nothing."""
    for pattern in (_LEAD_IN, _CLOSING_NOTE, _REFUSAL):
        if not pattern.search(source):
            reply = pattern.sub("", reply)
    reply = reply.strip()
    is_enclosed = reply.count('"') == 2 and reply[0] == reply[-1] == '"'
    return reply[1:-1] if is_enclosed and source[:1] != '"' else reply
