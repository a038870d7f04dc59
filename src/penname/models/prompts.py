"""What a prompted model is asked, and what is left of its reply without the chatter."""

import re
from collections.abc import Callable

Prompt = Callable[[str], str]

# The inversion paper's, from its appendix B.
PARAPHRASE: Prompt = (
    "Rephrase the following passage: {}\n\nOnly output the rephrased-passage, "
    "do not include any other details.\n\nRephrased passage:"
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


def without_chatter(reply: str, source: str) -> str:
    """No lead-in, closing note or enclosing quotation marks. A refusal leaves nothing."""
    for pattern in (_LEAD_IN, _CLOSING_NOTE, _REFUSAL):
        if not pattern.search(source):
            reply = pattern.sub("", reply)
    reply = reply.strip()
    is_enclosed = reply.count('"') == 2 and reply[0] == reply[-1] == '"'
    return reply[1:-1] if is_enclosed and source[:1] != '"' else reply
