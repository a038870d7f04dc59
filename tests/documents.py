"""Files as Word, a PDF printer and a mail program save them."""

import io
import zipfile

import docx
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from fpdf import FPDF

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
WRITER = "The Draft's Writer"


def word_file(*paragraphs):
    document, data = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data)
    return data.getvalue()


def complaint(*more):
    """With a heading, emphasis, a list, a table, a link, a footnote, a comment and a history."""
    document, data = docx.Document(), io.BytesIO()
    document.core_properties.author = WRITER
    document.add_heading("A complaint", 1)
    first = document.add_paragraph("I bought a ")
    first.add_run("big").bold = True
    document.add_comment(first.add_run(" van, and it didn't start."), "Secret remark", WRITER)
    link = document.part.relate_to("https://example.org/rules", f"{RELATION}hyperlink", True)
    for xml in (
        f'<w:r {W}><w:footnoteReference w:id="1"/></w:r>',
        f'<w:del {W} w:id="7" w:author="{WRITER}"><w:r><w:delText>Secret</w:delText></w:r></w:del>',
        f'<w:ins {W} w:id="8" w:author="{WRITER}"><w:r><w:t> See </w:t></w:r></w:ins>',
        f'<w:r {W} w:rsidR="00AB12CD"><w:rPr><w:vanish/></w:rPr><w:t>Secret</w:t></w:r>',
        f'<w:hyperlink {W} xmlns:r="{RELATION[:-1]}" r:id="{link}"><w:r w:rsidR="00AB12CD">'
        '<w:rPr><w:lang w:val="en-NZ"/></w:rPr><w:t>the rules.</w:t></w:r></w:hyperlink>',
    ):
        first._p.append(parse_xml(xml))
    document.add_paragraph("We can't use the big door.", "List Bullet")
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].text, cells[1].text = "12 May", "They didn't fix the big leak."
    for paragraph in more:
        document.add_paragraph(paragraph)
    note = "<w:p><w:r><w:t>It's a big problem, and I don't like it.</w:t></w:r></w:p>"
    footnotes = Part(
        PackURI("/word/footnotes.xml"),
        "application/vnd.openxmlformats-officedocument.wordprocessingml.footnotes+xml",
        f'<w:footnotes {W}><w:footnote w:id="1">{note}</w:footnote></w:footnotes>'.encode(),
    )
    document.part.relate_to(footnotes, f"{RELATION}footnotes")
    template = "file:///C:/Users/Secret/Normal.dotm"
    document.part._settings_part.relate_to(template, f"{RELATION}attachedTemplate", True)
    document.save(data)
    return data.getvalue()


def contents(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(name + archive.read(name).decode("latin-1") for name in archive.namelist())


def pdf_file(text):
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.multi_cell(0, text=text)
    return bytes(pdf.output())


def in_each_format(text):
    mail = "Subject: Essay\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
    return {
        ".txt": text.encode("utf-16"),
        ".md": text.encode(),
        ".docx": word_file(*text.split("\n\n")),
        ".pdf": pdf_file(text),
        ".html": f"<style>p {{}}</style><p>{text}</p><script>hidden()</script>".encode(),
        ".eml": (mail + text).encode(),
    }
