import csv
import io
import zipfile

import docx
import openpyxl
import pyarrow
import pytest
from documents import WRITER, complaint, contents, in_each_format, pdf_file, word_file
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from penname.text import files
from penname.text.drafts import document_of, written
from penname.text.edits import Edit
from penname.text.formats import tables
from penname.text.formats.markdown import markdown_document
from penname.text.formats.tables import Columns
from penname.text.formats.word import WordFile
from penname.text.rows import read_rows

TEXT = "The café was shut, and nobody said why."
RECORDS = [("a", 'She said "no"; I left,\nearly.'), ("b", TEXT)]


@pytest.fixture
def read(tmp_path):
    def rows(name, data, **columns):
        (tmp_path / name).write_bytes(data)
        return list(read_rows([tmp_path / name], Columns(**columns)))

    return rows


def found(rows):
    return [row.error or (row.author, row.text) for row in rows]


@pytest.mark.parametrize("suffix", in_each_format(TEXT))
def test_each_kind_of_document_gives_its_text(read, suffix):
    (row,) = read(f"a{suffix.upper()}", in_each_format(TEXT)[suffix])
    assert (row.error, row.text.strip()) == (None, TEXT)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf_file(""), "probably a scan"),
        ("a.pdf", b"Secret", "damaged"),
        ("a.docx", word_file(TEXT)[:-90], "damaged"),
        ("a.xlsx", b"Secret", "damaged"),
        ("a.parquet", b"Secret", "damaged"),
        ("a.csv", b"who,what\na,Secret\n", "--text-column"),
        ("a.csv", b"text,Text\na,Secret\n", "two columns"),
        ("a.csv", b'id,text\n1,"Secret\n2,b\n', "never closed"),
        ("a.csv", b"id,text\n1,Secret, and more\n", "more cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_file_names_the_cause_and_quotes_nothing(read, name, data, cause):
    (row,) = read(name, data)
    assert cause in row.error
    assert "Secret" not in row.error


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("above", [[], [["Essays, term 2"], []], [["Text", ""]]])
def test_a_table_reads_alike_however_it_was_saved(read, separator, encoding, above):
    saved = io.StringIO()
    rows = [*above, [" AUTHOR", "Text "], RECORDS[0], ["", ""], RECORDS[1], []]
    csv.writer(saved, delimiter=separator).writerows(rows)
    assert found(read("a.csv", saved.getvalue().encode(encoding))) == RECORDS


def test_a_workbook_and_parquet_read_like_csv(read):
    book, saved, other = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in [["Class 3"], [], ["Pupil", "Answer given"], *RECORDS]:
        book.active.append(row)
    book.save(saved)
    named = {"text": ["answer given"], "author": ["PUPIL"]}
    assert found(read("a.xlsx", saved.getvalue(), **named)) == RECORDS
    parquet.write_table(
        pyarrow.Table.from_pylist([{"Author": a, "Body": t} for a, t in RECORDS]), other
    )
    assert found(read("a.parquet", other.getvalue())) == RECORDS


def test_too_many_rows_and_an_expanding_archive_are_refused(read, monkeypatch):
    monkeypatch.setattr(tables, "MOST_ROWS", 3)
    assert "more than 3 rows" in read("a.csv", b"text\n" + b"a\n" * 4)[0].error
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * (files.MOST_XML_BYTES + 1))
    assert "expands" in read("a.docx", bomb.getvalue())[0].error


def test_word_is_read_as_it_looks_with_changes_accepted():
    assert WordFile(complaint()).text.split("\n\n") == [
        "A complaint",
        "I bought a big van, and it didn't start. See the rules.",
        "We can't use the big door.",
        "12 May",
        "They didn't fix the big leak.",
        "It's a big problem, and I don't like it.",
    ]


def test_word_keeps_its_structure_and_loses_its_history(read):
    (row,) = read("a.docx", complaint())
    edits = [Edit(*run, run.of(row.text).replace("big", "large")) for run in document_of(row).runs]
    file = written(row, edits, ".docx")
    assert WordFile(file.data).text == row.text.replace("big", "large")
    opened = docx.Document(io.BytesIO(file.data))
    assert [p.style.name for p in opened.paragraphs] == ["Heading 1", "Normal", "List Bullet"]
    assert [run.text for run in opened.paragraphs[1].runs if run.bold] == ["large"]
    assert opened.paragraphs[1].hyperlinks[0].url == "https://example.org/rules"
    assert "large leak" in opened.tables[0].cell(0, 1).text
    assert "footnoteReference" in (left := contents(file.data))
    for trace in (WRITER, "Secret", "rsid", "<w:lang", "docProps", "comment", "python-docx"):
        assert trace in contents(row.data)
        assert trace not in left.replace("annotation", "")
    assert {m.date_time[0] for m in zipfile.ZipFile(io.BytesIO(file.data)).infolist()} == {1980}
    assert {"comments", "hidden text", "the template's path"} <= set(file.removed)
    assert file.unchecked == ("the addresses of links",)


@given(
    st.lists(st.sampled_from(["big", "van", "it", "<&>", "didn't", "é"]), min_size=1, max_size=9)
)
def test_any_wording_comes_back_from_word_as_given(words):
    file, wording = WordFile(_SHORT), " ".join(words)
    assert WordFile(file.written([Edit(0, len(file.text), wording)])).text == wording


def _short():
    """Only the main part, so that each example is quick."""
    data, source = io.BytesIO(), zipfile.ZipFile(io.BytesIO(word_file("a big van, it didn't")))
    with zipfile.ZipFile(data, "w") as archive:
        for name in ("[Content_Types].xml", "_rels/.rels", "word/document.xml"):
            archive.writestr(name, source.read(name))
    return data.getvalue()


_SHORT = _short()


def test_markdown_offers_prose_wherever_it_sits_and_protects_markup():
    text = (
        "---\nauthor: me\n---\n# Title\nA **big** [link](http://a.example/b) and `code`.[^1]\n\n"
        "| one | two |\n| --- | --- |\n| a cell | another |\n\n    indented code\n\n"
        "<!-- note -->\n- an item\n\n[^1]: A footnote.\n"
    )
    document = markdown_document(text)
    prose = [run.of(text) for run in document.runs]
    assert {"Title", "a cell", "another", "an item", "A footnote."} <= set(prose)
    assert not any(word in " ".join(prose) for word in ("indented", "author", "note -"))
    assert {"**", "`code`", "[^1]"} <= {span.of(text) for span in document.protected}
    assert [edit.reason for edit in document.hidden] == ["front matter", "comment"]
