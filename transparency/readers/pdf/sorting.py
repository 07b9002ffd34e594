"""What each paragraph is: text, heading, caption, footnote, or something to leave out."""

import re
from collections import Counter

from transparency.readers import wording
from transparency.readers.blocks import Look
from transparency.readers.pdf.body import Body
from transparency.readers.pdf.headings import heading_look, heading_text, lead_in, looks_like_heading, runs_in
from transparency.readers.pdf.opening import find_title
from transparency.readers.pdf.paragraphs import Paragraph, starts_item

_TABLE_NOTE = re.compile(
    r"[*†‡§¶#]|[a-h] ?[A-Z]|(?:Notes?|Abbreviations?|Source|Legend)\b|(?:Data|Values|Figures|Results) (?:are|is)"
    r"|[\w-]{1,8} ?[=:,] ?[\w -]{3,50}[;,.] [\w-]{1,8} ?[=:,]"
)
_ADDRESSES = re.compile(r"authors?['’]? (?:details|affiliations)|affiliations", re.IGNORECASE)
_NUMBERED_REFERENCE = re.compile(r"\[?\d{1,3}[.\]]? +(?:[A-Z][\w’'-]+,? [A-Z]{1,3}[.,]|[A-Z]\. ).*\b(?:19|20)\d\d\b")


def sort_paragraphs(paragraphs: list[Paragraph], body: Body) -> None:
    """Set each paragraph's `kind` and `run_in`."""
    title, first_page = find_title(paragraphs, body)
    for paragraph in paragraphs:
        if paragraph is title:
            paragraph.kind = "title"
        elif paragraph.page >= first_page:
            paragraph.kind = "caption" if _is_caption(paragraph, body) else "text" if _is_body(paragraph, body) else ""
    own = [paragraph for paragraph in paragraphs if paragraph.page >= first_page]
    _find_headings(own, body)
    _find_small_print(own, body, first_page)
    _drop_references(own, body)
    _find_run_ins(own, body, first_page)


def _is_caption(paragraph: Paragraph, body: Body) -> bool:
    if wording.CAPTION.match(paragraph.text):
        return True
    lead = lead_in(paragraph)
    return bool(lead and wording.CAPTION.fullmatch(heading_text(lead)) and not body.has_look(paragraph.look))


def _is_body(paragraph: Paragraph, body: Body) -> bool:
    if not body.has_size(paragraph.look):
        return False
    is_prose = wording.reads_as_prose(paragraph.text)
    if paragraph.is_cell:
        return is_prose and body.has_look(paragraph.look)
    if sum(map(str.isalpha, paragraph.text)) < len(paragraph.text) * 0.3 and not paragraph.text.endswith("."):
        return False
    is_plain = sum(body.has_look(word.look) for word in paragraph.words) > len(paragraph.words) / 5
    return is_plain or starts_item(paragraph.lines[0]) or (is_prose and paragraph.width > body.width * 0.7)


def _find_headings(paragraphs: list[Paragraph], body: Body) -> None:
    """A heading stands over text or over another heading. One in a table or a figure does not."""
    candidates = []
    prose_looks = _prose_looks(paragraphs, body)
    for index in reversed(range(len(paragraphs))):
        paragraph = paragraphs[index]
        after = paragraphs[index + 1 : index + 200]
        if paragraph.kind not in ("", "text") or not looks_like_heading(paragraph, next(iter(after), None), body):
            continue
        usual = wording.is_usual_heading(heading_text(paragraph.words))
        if not usual and paragraph.look in prose_looks:
            continue
        below = after[0] if after else None
        reach = max(5, body.leading.get(body.look.size, 0) * 3 / paragraph.look.size)
        if below and not paragraph.stands_on(below, reach):
            # At the foot of a column, a heading's text is in the next one.
            at_foot = paragraph.lines[-1].baseline > paragraph.lines[-1].page.height * 0.8 and not paragraph.is_cell
            below = next((other for other in after if other.kind in ("text", "heading")), None) if at_foot else None
            if below and below.kind == "text" and below.text[0].islower():
                below = None
        if below and below.kind in ("text", "heading") and (usual or not paragraph.is_cell):
            paragraph.kind = "heading"
        elif usual and not (paragraph.is_cell and paragraph.look.size < body.look.size - 0.5 and not _wide(below, body)):
            paragraph.kind = "heading"
        elif not paragraph.is_cell or _wide(below, body):
            candidates.append((paragraph, below))
    looks = {heading_look(paragraph.words) for paragraph in paragraphs if paragraph.kind == "heading"}
    for paragraph, below in candidates:
        is_known = heading_look(paragraph.words) in looks
        is_large = paragraph.look.size >= body.look.size - 0.5
        if is_known and is_large and not paragraph.is_cell:
            paragraph.kind = "heading"
        elif below and (is_known or is_large or paragraph.look.bold):
            aligned = abs(below.lines[0].left - paragraph.lines[0].left) < body.look.size * 2.5
            fits = below.look.size <= paragraph.look.size + 0.6 and below.kind != "caption" and not below.is_cell
            if below.kind == "heading" or (aligned and fits and (_wide(below, body) or is_known)):
                paragraph.kind = "heading"


def _prose_looks(paragraphs: list[Paragraph], body: Body) -> set[Look]:
    """The plain types, other than the body's, in which lists and small print are set."""
    sentences = Counter(p.look for p in paragraphs if p.text.endswith(".") and len(p.words) > 8)
    return {
        look
        for look, count in sentences.items()
        if count > 2 and not (look.bold or look.italic or body.has_look(look) or look.size > body.look.size + 1)
    }


def _wide(paragraph: Paragraph | None, body: Body) -> bool:
    return bool(paragraph and paragraph.width > body.width * 0.7 and wording.reads_as_prose(paragraph.text))


def _find_small_print(paragraphs: list[Paragraph], body: Body, first_page: int) -> None:
    """Sort what is not in the body's type: abstracts, back matter, boxes, legends, notes and tables."""
    previous: Paragraph | None = None
    section: Paragraph | None = None  # the first text under the latest heading, or that heading
    table_page = 0
    for paragraph in paragraphs:
        if paragraph.kind == "caption":
            table_page = paragraph.page if "table" in paragraph.text[:20].lower() else table_page
        elif paragraph.kind in ("text", "heading") and not paragraph.is_cell:
            table_page = 0
        if not paragraph.kind:
            paragraph.kind = _small_print(paragraph, previous, section, body, paragraph.page == table_page, first_page)
        if paragraph.kind == "heading" or (paragraph.kind == "text" and (not section or section.kind == "heading")):
            section = paragraph
        previous = paragraph


def _small_print(
    paragraph: Paragraph, previous: Paragraph | None, section: Paragraph | None, body: Body, in_table: bool, first_page: int
) -> str:
    text = paragraph.text
    under = previous if previous and previous.stands_on(paragraph, 2.6) else None
    same_size = bool(under and abs(under.look.size - paragraph.look.size) < 0.6)
    label = heading_text(lead_in(paragraph) or paragraph.words[:3])
    is_statement = bool(wording.STATEMENT.search(text)) and not wording.REFERENCE.search(text)
    if under and under.kind == "caption" and not paragraph.is_cell:
        is_title = wording.CAPTION.fullmatch(under.text) and len(paragraph.words) > 1
        if is_title or (not in_table and same_size and wording.reads_as_prose(text)):
            return "caption"
    if in_table:
        return ""
    if section and section.kind == "heading" and section is previous and not (paragraph.is_cell and len(text) < 60):
        return "text"
    if wording.KEYWORDS.match(text):
        return "aside"
    if wording.IMPRINT.search(text[:300]):
        return "footnote" if is_statement else ""
    if section and section.kind == "text" and section.look.size == paragraph.look.size and not paragraph.is_cell:
        goes_on = (under and under.kind == "text") or paragraph.width > min(body.width, section.width) * 0.7
        if goes_on and not (paragraph.page == first_page and not under and _is_address(text)):
            return "text"
    if is_statement and (paragraph.page <= first_page + 1 or wording.STATEMENT.search(label) or _wide(paragraph, body)):
        in_abstract = paragraph.page == first_page and paragraph.look.size > body.look.size - 1.1 and _wide(paragraph, body)
        return "aside" if in_abstract else "footnote"
    if under and same_size and under.kind == "footnote" and (len(under.words) < 6 or text[0].islower()):
        return "footnote"
    if paragraph.is_cell or _TABLE_NOTE.match(text) and not (under and under.kind) or _is_address(text):
        return ""
    if _wide(paragraph, body) or (under and same_size and under.kind in ("text", "aside")):
        return "aside"
    return "aside" if under and under.kind == "text" and starts_item(paragraph.lines[0]) else ""


def _is_address(text: str) -> bool:
    return bool(wording.AFFILIATION.search(text)) and not wording.reads_as_prose(text)


def _drop_references(paragraphs: list[Paragraph], body: Body) -> None:
    """Bold words in a reference list are no headings, and some lists have no heading of their own."""
    looks = set()
    inside = False
    for paragraph in paragraphs:
        text = paragraph.text
        if paragraph.kind == "heading":
            look = heading_look(paragraph.words)
            if not inside or wording.is_usual_heading(text) or (look in looks and look.size >= body.look.size - 0.5):
                inside = wording.is_named(heading_text(paragraph.words), wording.REFERENCES, _ADDRESSES)
                paragraph.kind = "" if _ADDRESSES.fullmatch(text) else "heading"
                looks.add(look)
            else:
                paragraph.kind = ""
        elif paragraph.kind in ("text", "aside", "footnote"):
            lead = lead_in(paragraph)
            if lead and wording.is_named(heading_text(lead), wording.REFERENCES):
                inside = True
            if inside:
                is_statement = wording.STATEMENT.search(heading_text(lead)[:60] if lead else text.split(":")[0][:40])
                paragraph.kind = "footnote" if is_statement and not re.match(r"\W?\d", text) and ":" in text[:45] else ""
            elif _NUMBERED_REFERENCE.match(text):
                paragraph.kind = ""


def _find_run_ins(paragraphs: list[Paragraph], body: Body, first_page: int) -> None:
    parts = []
    in_abstract = True
    for paragraph in paragraphs:
        if paragraph.kind == "heading" and wording.is_named(paragraph.text, wording.OPENING) and parts:
            in_abstract = False
        if paragraph.kind not in ("text", "aside", "footnote") or not (lead := lead_in(paragraph)):
            continue
        label = heading_text(lead)
        if in_abstract and paragraph.page <= first_page + 3 and wording.is_named(label, wording.ABSTRACT_PART):
            if paragraph.kind != "footnote" or (parts and parts[-1][0].look == paragraph.look):
                parts.append((paragraph, len(lead)))
        elif body.has_size(paragraph.look) and paragraph.kind == "text":
            paragraph.run_in = runs_in(paragraph, body)
        elif wording.is_named(label, wording.BACK_MATTER) or wording.STATEMENT.search(label):
            paragraph.kind = "footnote"
    if len(parts) >= 3:
        for paragraph, length in parts:
            paragraph.kind, paragraph.run_in = "text", length
