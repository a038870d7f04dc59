import gzip
import io
import sys

import pytest

from penname.errors import InputError
from penname.text import files
from penname.text.corpora import read_corpus
from penname.text.rows import Row, read_rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize(
    "text", ["Zoë’s fee was £5 — “really”.\r\nIt rose.\r\n", "It’s so.", "é!!!?"]
)
def test_any_usual_encoding_gives_the_same_text(tmp_path, encoding, text):
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert [row.text for row in read_rows([tmp_path / "a.txt"])] == [text]


def test_a_bad_line_is_an_error_row_among_good_ones(jsonl):
    path = jsonl(
        [{"ID": 0, "Text": "a\u2028b", "Author": 7}, "", "{oops", {"id": "x"}, {"text": "c"}]
    )
    first, broken, textless, last = read_rows([path])
    assert (first.id, first.text, first.author) == (0, "a\u2028b", "7")
    assert (broken.id, "not a JSON object" in broken.error) == (f"{path}:3", True)
    assert (textless.id, "no 'text'" in textless.error) == ("x", True)
    assert (last.id, last.text, last.error) == (f"{path}:5", "c", None)


@pytest.mark.parametrize(
    ("data", "row"),
    [
        (b"Some text.\n", Row("-", "Some text.\n", is_file=True)),
        (b'{"text": "a"}', Row("-:1", "a")),
    ],
)
def test_standard_input_is_text_or_json_lines(monkeypatch, data, row):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert [vars(found) for found in read_rows(["-"])] == [vars(row)]


def test_a_corpus_folder_names_authors_and_passes_over_strays(tmp_path, capfd):
    for name in ("a/1.txt", "b/deep/2.MD", "b/.DS_Store", "b/photo.jpg", "loose.txt"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("Words.")
    assert [row.author for row in read_corpus(tmp_path)] == ["a", "b", None]
    assert "Passed over 2 file" in capfd.readouterr().err


def test_a_corpus_with_an_unreadable_row_is_refused_whole(jsonl):
    with pytest.raises(InputError, match=r"rows\.jsonl:2"):
        read_corpus(jsonl([{"text": "fine"}, "{oops"]))


def test_an_archive_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MOST_BYTES", 2**20)
    (tmp_path / "big.jsonl.gz").write_bytes(gzip.compress(b" " * 2**22))
    (row,) = read_rows([tmp_path / "big.jsonl.gz"])
    assert "more than 1 MB" in row.error


def test_a_foreign_name_in_utf8_is_not_taken_for_another_encoding(tmp_path, examples):
    text = (examples / "letter.txt").read_text("utf-8").replace("my supervisor", "零壕的功")
    (tmp_path / "a.txt").write_bytes(text.encode())
    assert [row.text for row in read_rows([tmp_path / "a.txt"])] == [text]
