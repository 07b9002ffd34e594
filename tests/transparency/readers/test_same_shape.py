"""One manuscript in each format gives one document."""

from io import BytesIO

import docx
import pytest

TITLE = "Walking for sleep: a randomised trial"
AUTHORS = "Ann Smith1, Bo Li2 and Carla Jones1"
BACKGROUND = "Poor sleep is common in older adults, and it is seldom treated."
SUMMARY = "We randomised 80 adults to a daily walk or to their usual care."
OPENING = "Exercise may help (e.g. walking), but the evidence is thin [1]."
DESIGN = "This was a parallel trial of walking vs. rest, in two clinics."
FINDING = "Sleep was longer by 0.5 hours in those who walked, as Table 1 shows."
CAPTION = "Table 1 Hours of sleep by group"
FUNDING = "The trial was funded by the town council, which had no other role."
CITED = "Smith A. Sleep and steps. Sleep Notes. 2019;4:1-9."
PARTS = [
    (1, "Abstract"), (2, "Background"), (0, BACKGROUND), (2, "Methods"), (0, SUMMARY),
    (1, "Introduction"), (0, OPENING), (1, "Methods"), (2, "Trial design"), (0, DESIGN),
    (1, "Results"), (0, FINDING), (1, "Funding"), (0, FUNDING), (1, "References"), (0, CITED), (0, CAPTION),
]  # fmt: skip
EXPECTED = [
    ("Title", TITLE),
    ("Abstract > Background", BACKGROUND),
    ("Abstract > Methods", SUMMARY),
    ("Introduction", OPENING),
    ("Methods > Trial design", DESIGN),
    ("Results", FINDING),
    ("Results", CAPTION),
    ("Funding", FUNDING),
]
PLAIN = "\n".join([TITLE, AUTHORS, *(text for _, text in PARTS)])


def test_markdown(shape):
    body = [f"{'#' * (level + 1)} {text}" if level else text for level, text in PARTS]
    assert shape("\n\n".join([f"# {TITLE}", AUTHORS, *body])) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n\r\n", "\r"])
def test_plain_text(shape, encoding, newline):
    assert shape(PLAIN.replace("\n", newline).encode(encoding)) == EXPECTED


def test_text_pasted_with_its_line_numbers(shape):
    assert shape("\n".join(f"{n} {line}" for n, line in enumerate(PLAIN.splitlines(), 1))) == EXPECTED


def test_html(shape):
    body = "".join(f"<h{n + 1}>{text}</h{n + 1}>" if n else f"<p>{text}</p>" for n, text in PARTS)
    assert shape(f"<!DOCTYPE html><html><body><h1>{TITLE}</h1><p>{AUTHORS}</p>{body}") == EXPECTED


def test_jats(shape):
    def section(title, content):
        return f"<sec><title>{title}</title>{content if content[0] == '<' else f'<p>{content}</p>'}</sec>"

    article = f"""<article><front><article-meta>
        <title-group><article-title>{TITLE}</article-title></title-group>
        <abstract>{section("Background", BACKGROUND)}{section("Methods", SUMMARY)}</abstract>
        </article-meta></front>
        <body>{section("Introduction", OPENING)}{section("Methods", section("Trial design", DESIGN))}
        {section("Results", FINDING)}</body>
        <back>{section("Funding", FUNDING)}<ref-list><ref>{CITED}</ref></ref-list></back>
        <floats-group><table-wrap><label>Table 1</label><caption><p>Hours of sleep by group</p></caption>
        <table><tr><td>Walk</td><td>7.5</td></tr></table></table-wrap></floats-group></article>"""
    assert shape(article) == EXPECTED


@pytest.mark.parametrize("headings", ["styles", "bold", "unmarked"])
def test_word(shape, headings):
    document = docx.Document()
    for level, text in [(0, TITLE), (0, AUTHORS), *PARTS]:
        run = document.add_paragraph(
            style=f"Heading {level}" if level and headings == "styles" else None
        ).add_run(text)
        if headings == "bold":
            run.bold, run.italic = level > 0, level > 1
    file = BytesIO()
    document.save(file)
    assert shape(file.getvalue()) == EXPECTED


def test_line_numbered_pdf(shape, pdf):
    pdf.line(90, 80, TITLE, "bold", 16)
    for number, (level, text) in enumerate([(0, AUTHORS), *PARTS], 2):
        pdf.line(50, 80 + number * 24, str(number))
        pdf.line(90, 80 + number * 24, text, ("roman", "bold", "italic")[level], 12)
    assert shape(pdf.read()) == EXPECTED
