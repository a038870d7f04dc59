"""Characters that a reader cannot see for what they are. They can track a copy or fool a model."""

import re
import unicodedata

from penname.text.edits import Edit, apply_edits
from penname.text.words import bare, common_words

_PICTURE = "\u2190-\u2bff\U0001f000-\U0001faff"
_INVISIBLE = re.compile(
    "(?:[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b\u200c\u200e\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0e\ufeff\uffa0\ufff9-\ufffb"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
    # These two also build emoji.
    f"|(?<![{_PICTURE}])\ufe0f|\u200d(?![{_PICTURE}])|(?<![{_PICTURE}\ufe0f])\u200d)+"
)
_ODD_SPACE = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u2800\u3000]")
# Greek letters that science uses, such as alpha and rho, do not pass for Latin and are not here.
_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁԛԝһӏАВЕКМНОРСТХУІЈЅԚԜοΑΒΕΖΗΙΚΜΝΟΡΤΥΧօսհոɡɑ",
    "aeopcyxijsdqwhlABEKMHOPCTXYIJSQWoABEZHIKMNOPTYXouhnga",
)
_WIDE_OR_STYLED = re.compile("[\ufb00-\ufb06\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3]")
_LETTERS = re.compile(rf"(?:[^\W\d_]|(?<=\w)['’]|{_INVISIBLE.pattern})+|{_ODD_SPACE.pattern}")


def hidden_marks(text: str) -> list[Edit]:
    """Edits that leave what a reader sees. Words that are really in another script stay."""
    edits = []
    for match in () if text.isascii() else _LETTERS.finditer(text):
        if (old := match[0]).isascii():
            continue
        if _ODD_SPACE.fullmatch(old):
            edits.append(Edit(*match.span(), " ", "unusual space"))
            continue
        visible = _INVISIBLE.sub("", old)
        new = _latin(visible)
        if new != old:
            reason = "invisible character" if new == visible else "look-alike letter"
            edits.append(Edit(*match.span(), new, reason))
    return edits


def without_marks(text: str) -> str:
    return apply_edits(text, hidden_marks(text))


def _latin(word: str) -> str:
    plain = _WIDE_OR_STYLED.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), word)
    latin = plain.translate(_LOOK_ALIKES)
    is_mixed = bool(re.search("[A-Za-z]", plain))
    is_english = bare(latin).isascii() and (is_mixed or bare(latin) in common_words())
    return latin if is_english else plain
