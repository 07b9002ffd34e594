"""Headings, on a line of their own or run into their paragraph, known by standing out from the text."""

import re
from itertools import takewhile

from transparency.readers import wording
from transparency.readers.blocks import Look
from transparency.readers.pdf.body import Body
from transparency.readers.pdf.lines import commonest_look
from transparency.readers.pdf.paragraphs import Paragraph
from transparency.readers.pdf.words import Word


def heading_text(words: list[Word]) -> str:
    text = " ".join(word.text for word in words)
    return text.replace(" ", "") if re.fullmatch(r"(?:\w ){4,}\w", text) else text  # A B S T R A C T


def heading_look(words: list[Word], run_in: bool = False) -> Look:
    text, look = heading_text(words), commonest_look(words)
    size = max(word.look.size for word in words if word.look.family == look.family)
    return look._replace(size=round(size * 2) / 2, capitals=text.isupper() and len(text) > 5, run_in=run_in)


def looks_like_heading(paragraph: Paragraph, following: Paragraph | None, body: Body) -> bool:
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
    if wording.IMPRINT.search(text) or text[0] in "(*†‡“‘\"" or text.endswith((" and", " or")):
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


def lead_in(paragraph: Paragraph) -> list[Word]:
    """The words at the start that are set in another type than the rest, such as a label."""
    words = paragraph.words
    start = 1 if len(words) > 1 and not any(map(str.isalpha, words[0].text)) else 0
    first = words[start].look
    lead = words[:start] + list(takewhile(lambda word: _is_like(word, first), words[start:41]))
    while lead and len(lead) < len(words) and not any(map(str.isalnum, lead[-1].text)) and lead[-1].text not in ".:":
        lead.pop()
    rest = words[len(lead) :]
    if not lead or not rest or len(lead) > 30 or commonest_look(rest) == first:
        return []
    # The lead ends at its stop, though the next word may be in italics too.
    stops = (i for i, word in enumerate(lead) if i >= start and len(word.text) > 4 and word.text[-1] in ".:")
    return lead[: next(stops, len(lead)) + 1]


def _is_like(word: Word, look: Look) -> bool:
    return (word.look.family, word.look.colour) == (look.family, look.colour) or not (
        word.text.isascii() and word.text[0].isalpha() or re.search("[A-Za-z]{3}", word.text)
    )


def runs_in(paragraph: Paragraph, body: Body) -> int:
    """How many words at the start of a paragraph of the body are its heading."""
    lead = lead_in(paragraph)
    if not lead:
        return 0
    text, look, after = heading_text(lead), commonest_look(lead), paragraph.words[len(lead)]
    if not wording.could_be_heading(text) or wording.KEYWORDS.match(text) or after.text[0].islower():
        return 0
    if text.startswith("(") or body.has_look(look) and look.colour == body.look.colour:
        return 0
    number = wording.NUMBERING.match(text)
    if number:
        return len(lead) if "." in (number[1] or "") else 0
    spaced = after.baseline != lead[-1].baseline or after.left - lead[-1].right > look.size * 0.45
    is_heading = len(lead) <= 14 and (text.endswith(".") or (text[-1].isalpha() and (look.bold or spaced)))
    return len(lead) if is_heading and not re.search(r"\bet al|\b[A-Z]\.$", text) else 0
