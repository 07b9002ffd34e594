"""Headings on a line of their own, known by standing out from the text and by standing over it."""

import re
from collections import Counter

from transparency.readers import wording
from transparency.readers.blocks import Look
from transparency.readers.pdf.body import Body
from transparency.readers.pdf.lines import commonest_look
from transparency.readers.pdf.paragraphs import Paragraph, starts_item
from transparency.readers.pdf.words import Word


def find_headings(paragraphs: list[Paragraph], body: Body) -> None:
    """From the last to the first, so that a heading over another heading is known."""
    doubtful = []
    prose_looks = _prose_looks(paragraphs, body)
    for index, paragraph in reversed(list(enumerate(paragraphs))):
        after = paragraphs[index + 1 : index + 200]
        if paragraph.kind not in ("", "text") or not _looks_like_heading(
            paragraph, next(iter(after), None), body
        ):
            continue
        usual = wording.is_usual_heading(heading_text(paragraph.words))
        if not usual and (
            paragraph.look in prose_looks or (index and _is_next_item(paragraphs[index - 1], paragraph))
        ):
            continue
        below = _below(paragraph, after, body)
        in_table = paragraph.is_cell and not (below and below.is_wide_prose(body))
        if below and below.kind in ("text", "heading") and (usual or not in_table):
            paragraph.kind = "heading"
        elif usual and not (in_table and paragraph.look.size < body.look.size - 0.5):
            paragraph.kind = "heading"
        elif not in_table:
            doubtful.append((paragraph, below))
    looks = {heading_look(paragraph.words) for paragraph in paragraphs if paragraph.kind == "heading"}
    for paragraph, below in doubtful:
        if _heads_small_print(paragraph, below, heading_look(paragraph.words) in looks, body):
            paragraph.kind = "heading"


def heading_text(words: list[Word]) -> str:
    text = " ".join(word.text for word in words)
    return text.replace(" ", "") if re.fullmatch(r"(?:\w ){4,}\w", text) else text  # A B S T R A C T


def heading_look(words: list[Word], run_in: bool = False) -> Look:
    text, look = heading_text(words), commonest_look(words)
    size = max(word.look.size for word in words if word.look.family == look.family)
    return look._replace(size=round(size * 2) / 2, capitals=text.isupper() and len(text) > 5, run_in=run_in)


def _looks_like_heading(paragraph: Paragraph, following: Paragraph | None, body: Body) -> bool:
    text = heading_text(paragraph.words)
    if len(paragraph.lines) > 3 or not wording.could_be_heading(text) or wording.KEYWORDS.match(text):
        return False
    if wording.is_usual_heading(text):
        return not (body.has_look(paragraph.look) and (paragraph.is_cell or text.endswith(".")))
    number = wording.NUMBERING.match(text)
    if paragraph.look.size < body.look.size - 3 or following is None or re.search(r"[=@]|://", text):
        return False
    stressed = paragraph.look.bold or paragraph.look.italic or paragraph.look.size > body.look.size + 0.5
    if text.endswith(".") and len(paragraph.words) > (12 if stressed else 4) + bool(number):
        return False
    if wording.IMPRINT.search(text) or text[0] in '([*†‡“‘"' or text.endswith((" and", " or")):
        return False
    lettered = [word for word in paragraph.words if word.text[0].isalpha() and word.text.isascii()]
    plain = sum(body.has_look(word.look) and word.look.colour == body.look.colour for word in lettered)
    if plain * 4 <= len(lettered):
        return paragraph.look != following.look or _is_set_apart(paragraph, following, body)
    # In the body's own type, only capitals or a section number can show a heading.
    if len(paragraph.lines) > 1 or text.endswith((".", ":")):
        return False
    return (text.isupper() and len(text) > 5) or bool(number and "." in (number[1] or ""))


def _is_set_apart(paragraph: Paragraph, following: Paragraph, body: Body) -> bool:
    """One heading over another that looks the same."""
    strong = paragraph.look.bold or paragraph.look.size > body.look.size + 0.5 or paragraph.look.italic
    return strong and len(following.lines) <= 2 and not following.text.endswith(".")


def _prose_looks(paragraphs: list[Paragraph], body: Body) -> set[Look]:
    """The plain types, other than the body's, in which lists and small print are set."""
    sentences = Counter(p.look for p in paragraphs if p.text.endswith(".") and len(p.words) > 8)
    return {
        look
        for look, count in sentences.items()
        if count > 2
        and not (look.bold or look.italic or body.has_look(look) or look.size > body.look.size + 1)
    }


def _is_next_item(previous: Paragraph, paragraph: Paragraph) -> bool:
    return (
        previous.look == paragraph.look and starts_item(previous.lines[0]) and starts_item(paragraph.lines[0])
    )


def _below(paragraph: Paragraph, after: list[Paragraph], body: Body) -> Paragraph | None:
    """What would be the heading's first paragraph: just under it or, at a column's foot, in the next."""
    reach = max(5, body.leading.get(body.look.size, 0) * 3 / paragraph.look.size)
    if after and paragraph.stands_on(after[0], reach):
        return after[0]
    last = paragraph.lines[-1]
    if last.baseline < last.page.height * 0.8 or paragraph.is_cell or paragraph.in_table:
        return None
    below = next((other for other in after if other.kind in ("text", "heading")), None)
    return None if below and below.text[0].islower() else below


def _heads_small_print(paragraph: Paragraph, below: Paragraph | None, is_known: bool, body: Body) -> bool:
    """`is_known` says that sure headings look the same."""
    is_large = paragraph.look.size >= body.look.size - 0.5
    if is_known and is_large and not paragraph.is_cell:
        return True
    if not below or paragraph.in_table or not (is_known or is_large or paragraph.look.bold):
        return False
    aligned = abs(below.lines[0].left - paragraph.lines[0].left) < body.look.size * 2.5
    fits = below.look.size <= paragraph.look.size + 0.6 and below.kind != "caption" and not below.is_cell
    return below.kind == "heading" or (aligned and fits and (is_known or below.is_wide_prose(body)))
