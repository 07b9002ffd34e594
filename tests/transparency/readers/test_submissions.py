"""What a submission holds besides its text: letters, checklists, tables, margins and struck-out words."""

import quopri

import pytest

from transparency.readers.formats import read_file
from trialdesign.errors import UserError

TITLE = "Honey for cough: a randomised trial"
PAPER = f"{TITLE}\n\nAbstract\n\nHoney eased the cough of most children in this small trial.\n\nMethods\n\n"
PROMPTS = [
    "CONSORT 2010 checklist",
    "Identification as a randomised trial in the title",
    "How sample size was determined",
    "Method used to generate the random allocation sequence",
    "Sources of funding and other support, role of funders",
]
LETTER = [
    "12 March 2026",
    "Dear Editor,",
    "We hope that you will consider our paper.",
    "Yours sincerely,",
    "Ann Lee",
]


def texts(source):
    data = source.encode() if isinstance(source, str) else source
    return [sentence.text for sentence in read_file(data, "paper").sentences]


def table(*rows):
    cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    return texts(f"<html><h2>Methods</h2><table>{cells}</table></html>")[1:]


def paragraph(text, settings=""):
    return f"<w:p><w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r></w:p>"


def test_a_reporting_checklist_is_left_out_and_refused_on_its_own():
    checklist = "\n\nPage 3\n\n".join(PROMPTS)
    assert texts(PAPER + "We gave honey.\n\n" + checklist) == texts(PAPER + "We gave honey.")
    with pytest.raises(UserError, match="reporting checklist"):
        texts(checklist)


def test_answers_under_a_checklists_prompts_are_kept():
    answers = [f"The authors give their own full answer to question {n} here." for n in range(5)]
    filled = "\n\n".join(f"{prompt}\n\n{answer}" for prompt, answer in zip(PROMPTS, answers, strict=True))
    assert set(answers) <= set(texts(PAPER + filled))


def test_a_cover_letter_is_left_out_but_a_paper_written_as_a_letter_is_not():
    assert texts("\n\n".join([*LETTER, PAPER])) == texts(PAPER)
    assert LETTER[2] in texts("\n\n".join(LETTER))


def test_a_pdf_loses_its_letter_and_checklist_and_keeps_the_version_in_its_foot(pdf):
    for n, line in enumerate(LETTER):
        pdf.line(60, 120 + 40 * n, line)
    for n, heading in enumerate(["Abstract", "Introduction", "Methods"]):
        pdf.new_page()
        if not n:
            pdf.line(60, 120, TITLE, "bold")
        pdf.line(60, 150, heading, "bold")
        pdf.paragraph(60, 170 + n * 5, pdf.prose(6))
        pdf.line(60, 780, "Protocol version 3.0, May 2026", size=8)
    pdf.new_page()
    for n, line in enumerate(PROMPTS):
        pdf.line(60, 130 + 40 * n, line)
    document = pdf.read()
    read = [sentence.text for sentence in document.sentences]
    assert document.title == TITLE
    assert not {*LETTER, *PROMPTS} & set(read)
    assert read.count("Protocol version 3.0, May 2026") == 1
    assert document.sentences[-1].page == 2


def test_a_word_file_keeps_the_version_in_its_foot_and_loses_struck_out_text(word):
    body = paragraph("Methods") + paragraph("We took 40.", "<w:strike/>") + paragraph("We took 80.")
    file = word(body, header1=paragraph("Confidential"), footer1=paragraph("Version 3.0, May 2026"))
    assert texts(file) == ["Methods", "We took 80.", "Footnotes", "Version 3.0, May 2026"]


@pytest.mark.parametrize(
    "source", ["## Methods\n\nWe took ~~40~~ 80.", "<html><h2>Methods</h2><p>We took <s>40</s> 80."]
)
def test_struck_out_text_is_left_out(source):
    assert texts(source) == ["Methods", "We took 80."]


def test_criteria_side_by_side_are_read_as_two_lists():
    read = table(("Inclusion criteria", "Exclusion criteria"), ("Age 2–12", "Asthma"), ("Cough", ""))
    assert read == ["Inclusion criteria:", "• Age 2–12", "• Cough", "Exclusion criteria:", "• Asthma"]


def test_a_table_after_the_references_moves_with_its_caption_to_where_it_is_cited():
    source = (
        "## Methods\n\nSee Table 1.\n\n## Results\n\nIt worked.\n\n## References\n\nLee A. BMJ 2019;3:1.\n\n"
        "Table 1. Who took part\n\n| Inclusion | Exclusion |\n|-|-|\n| Cough | Asthma |"
    )
    table = ["Table 1. Who took part", "Inclusion:", "• Cough", "Exclusion:", "• Asthma"]
    assert texts(source) == ["Methods", "See Table 1.", *table, "Results", "It worked."]


@pytest.mark.parametrize("masthead", ["S TUD Y P RO TOCO L Open Access", "www.journal.org Vol 3"])
def test_a_masthead_in_pasted_text_is_not_the_title(masthead):
    assert read_file(f"{masthead}\n\n{PAPER}".encode(), "paper").title == TITLE


def test_a_pdfs_table_of_criteria_is_read(pdf):
    pdf.line(60, 60, TITLE, "bold", 16)
    pdf.line(60, 100, "Methods", "bold")
    y = pdf.paragraph(60, 120, pdf.prose(8))
    pdf.line(60, y + 20, "Table 1. Eligibility criteria", "bold", 8)
    pdf.line(60, y + 40, "Asthma", size=8)
    assert "Asthma" in texts(pdf.save())


def test_a_table_of_outcomes_is_read_and_one_of_their_results_is_not():
    assert table(("Outcome", "Tool", "Time"), ("Cough", "Diary", "Day 7"))[1] == "Cough; Diary; Day 7"
    assert not table(("Outcome", "Honey", "Syrup"), ("Cough", "12 (4%)", "−3.1"))


def test_a_dated_heading_after_the_references_ends_them():
    source = (
        "# A trial\n\n## References\n\nLee A. Honey. BMJ 2019;3:1.\n\n## Changes in 2026\n\nA site joined."
    )
    assert texts(source) == ["A trial", "Changes in 2026", "A site joined."]


def test_a_web_page_saved_as_a_single_file_reads_as_the_page():
    page = (
        f'<html><h1 class="title">{TITLE}</h1><h2>Methods</h2><p>Children ≥2 years old took part.</p></html>'
    )
    archive = (
        b"From: <Saved by Blink>\r\nMIME-Version: 1.0\r\n"
        b'Content-Type: multipart/related;\r\n\tboundary="cut"\r\n'
        b"\r\n--cut\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n"
        + quopri.encodestring(page.encode())
        + b"\r\n--cut--\r\n"
    )
    assert texts(archive) == texts(page)


def test_latex_source_is_refused():
    with pytest.raises(UserError, match="LaTeX"):
        texts("% draft\n\\documentclass{article}\n\\begin{document}Honey.\\end{document}")
