"""Files that hold one text. Each parser is imported when its kind of file turns up."""

import email.policy
from collections.abc import Callable, Mapping

from penname.errors import InputError
from penname.progress import notice
from penname.text.files import decoded, parsing
from penname.text.limits import MOST_CHARACTERS, require_text

MOST_PAGES = 2000


def _word(data: bytes) -> str:
    from penname.text.formats.word import WordFile

    return WordFile(data).text


def _pdf(data: bytes) -> str:
    import pypdfium2

    pages: list[str] = []
    with parsing("a PDF"), pypdfium2.PdfDocument(data) as pdf:
        if len(pdf) > MOST_PAGES:
            raise InputError(f"The PDF has more than {MOST_PAGES:,} pages. Split it.")
        for page in pdf:
            # These two stand for a hyphen that only broke a word at the end of a line.
            text = page.get_textpage().get_text_bounded().translate({2: None, 0xFFFE: None})
            pages.append(text.replace("\r\n", "\n").strip())
            if sum(map(len, pages)) > MOST_CHARACTERS:
                require_text("".join(pages))
    if not any(pages):
        raise InputError("The PDF has no text, so it is probably a scan. Run OCR on it first.")
    if blank := pages.count(""):
        notice(f"{blank} of a PDF's {len(pages)} pages have no text. Scanned pages need OCR.")
    return "\n".join(filter(None, pages))


def _html_text(markup: str) -> str:
    import html_text

    with parsing("HTML"):
        return str(html_text.extract_text(markup))


def _mail(data: bytes) -> str:
    with parsing("an email"):
        message = email.message_from_bytes(data, policy=email.policy.default)
        if (body := message.get_body(("plain", "html"))) is None:
            raise InputError("The email has no text. Save its attachment and give that.")
        raw = body.get_payload(decode=True)
        text = body.get_content() if body.get_content_charset() else decoded(bytes(raw))
    if attached := len(list(message.iter_attachments())):
        notice(f"Passed over {attached} attachment(s) of an email.")
    return _html_text(text) if body.get_content_subtype() == "html" else text


def _html(data: bytes) -> str:
    return _html_text(decoded(data, is_html=True))


READERS: Mapping[str, Callable[[bytes], str]] = {
    ".txt": decoded,
    ".text": decoded,
    ".md": decoded,
    ".markdown": decoded,
    ".docx": _word,
    ".pdf": _pdf,
    ".html": _html,
    ".htm": _html,
    ".eml": _mail,
}
# Documents that are not read. In a folder they get an error, since someone's essay may be one.
UNREAD = (".doc", ".odt", ".rtf", ".pages", ".xls", ".ods", ".msg")
