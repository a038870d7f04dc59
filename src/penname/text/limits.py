"""What no verb can take: nothing, too much, or broken characters."""

import re

from penname.errors import InputError

MOST_CHARACTERS = 2_000_000
EMPTY = "The text is empty."
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")


def fault_of(text: str) -> str | None:
    if not text.strip():
        return EMPTY
    if len(text) > MOST_CHARACTERS:
        return f"The text has more than {MOST_CHARACTERS:,} characters. Split it."
    if half := _HALF_CHARACTER.search(text):
        return f"The text has half a character at offset {half.start()}."
    return None


def require_text(text: str) -> None:
    if fault := fault_of(text):
        raise InputError(fault)
