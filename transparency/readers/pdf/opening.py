"""The first pages: cover sheets that a journal or repository put in front, and the title."""

import re
from itertools import pairwise

from transparency.readers import wording
from transparency.readers.pdf.body import Body
from transparency.readers.pdf.paragraphs import Paragraph

LAST_TITLE_PAGE = 4
_COVER = re.compile(
    r"manuscript (?:id|number|draft|type)|date submitted|complete list of authors|order of authors|article type"
    r"|to link to this article|terms (?:&|and) conditions|submit your article|this is a pdf file|provisional pdf"
    r"|take.?down policy|general rights|link to publication|citation for published version|document version"
    r"|please cite this|to appear in|to cite this|this version is available|repository",
    re.IGNORECASE,
)


def find_title(paragraphs: list[Paragraph], body: Body) -> tuple[Paragraph | None, int]:
    """The title, and the page on which the manuscript itself begins."""
    pages: dict[int, list[Paragraph]] = {}
    for paragraph in paragraphs:
        if paragraph.page > paragraphs[0].page + LAST_TITLE_PAGE:
            break
        pages.setdefault(paragraph.page, []).append(paragraph)
    numbers = list(pages)
    start = numbers[0]
    for number, following in pairwise(numbers):
        cues = set(_COVER.findall(" ".join(paragraph.text.lower() for paragraph in pages[number])))
        has_body = any(wording.is_named(p.text, wording.ABSTRACT, wording.OPENING) for p in pages[number])
        if number == start and len(cues) >= (3 if has_body else 2):
            start = following
    if start > numbers[0] and (on_cover := _largest(pages[numbers[0]], body)):
        # A cover can run over several pages, but the manuscript begins where its title is repeated.
        repeats = (p.page for p in paragraphs[:300] if p.page in numbers[1:] and _key(p) == _key(on_cover))
        start = max(start, next(repeats, start))
    return _largest(pages[start], body), start


def _key(paragraph: Paragraph) -> str:
    return re.sub(r"\W", "", paragraph.text.lower())[:30]


def _largest(page: list[Paragraph], body: Body) -> Paragraph | None:
    """The largest words that could be a title. In a plain manuscript, the first."""
    candidates = []
    for paragraph in page:
        text = paragraph.text
        if wording.is_named(text, wording.ABSTRACT, wording.MAIN_SECTION):
            if candidates and candidates[0].look.size >= body.look.size - 0.5:
                break
        elif len(paragraph.words) >= 3 and len(text) < 450 and not paragraph.words[0].text.islower():
            if not (
                wording.is_named(text, wording.ARTICLE_TYPE)
                or re.search(r"(?i)^(?:the )?journal|^www\.", text)
            ):
                candidates.append(paragraph)
    # A journal's name can be as large as the title, but is seldom as long.
    return max(
        candidates,
        key=lambda p: round(p.look.size * (1 if len(p.words) > 5 else 0.6 if len(p.words) < 5 else 0.8)),
        default=None,
    )
