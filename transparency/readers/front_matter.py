"""What stands before the first section: the title is kept, the authors and addresses are not."""

import re

from transparency.readers import wording
from transparency.readers.blocks import Block, Place

LONGEST_TITLE = 450
_TITLE_LABEL = re.compile(r"(?:(?:full|study|protocol|manuscript|official) )?title ?: *(?=\S)", re.IGNORECASE)
_ABSTRACT_LABEL = re.compile(r"(?:Abstract|ABSTRACT)(?:[:.—]\s*|\s+)(?=[A-Z])")
_SUMMARY = re.compile(r"key \w+|highlights|[\w ]{0,20}(?:summary|synopsis)", re.IGNORECASE)
_NAME = re.compile(r"[A-Z][^\W\d]*[.-]?(?: [A-Z][\w.’'-]*){1,3}[\d*†‡,a-z]{0,12}(?: ?[,;&·]| and |$)")


def trim_front_matter(blocks: list[Block]) -> list[Block]:
    blocks = _with_abstract_heading(blocks)
    start = next((index for index, block in enumerate(blocks) if _opens_body(block)), None)
    if start is None or start > 150:
        start = next((index for index, block in enumerate(blocks) if index and block.role == "heading"), 1)
        start = min(start, 15)
    front, body = blocks[:start], blocks[start:]
    title = next((block for block in blocks if block.role == "title"), None) or _find_title(front)
    if title:
        title.role = "title"
        if label := _TITLE_LABEL.match(title.text):
            _drop_start(title, label.end())
    kept = [block for block in front if block is not title and not _is_byline(block)]
    has_abstract = any(b.role == "heading" and wording.is_named(b.text, wording.ABSTRACT) for b in body[:40])
    if title and body and not has_abstract and wording.is_named(body[0].text, wording.OPENING):
        first = next((i for i, b in enumerate(kept) if b.role == "text" and len(b.text) > 250), None)
        if first is not None and not any(block.role == "heading" for block in kept[:first]):
            kept.insert(first, Block("Abstract", "heading", body[0].level, body[0].look))
    return [*([title] if title else []), *kept, *(block for block in body if block is not title)]


def _opens_body(block: Block) -> bool:
    return block.role == "heading" and wording.is_named(block.text, wording.ABSTRACT, wording.MAIN_SECTION)


def _with_abstract_heading(blocks: list[Block]) -> list[Block]:
    """Give a heading to an abstract that has only a label or labelled parts."""
    for index, block in enumerate(blocks[:60]):
        if block.look.run_in and wording.is_named(block.text, wording.ABSTRACT_PART):
            return [*blocks[:index], Block("Abstract", "heading"), *blocks[index:]]
        if _opens_body(block):
            break
        if block.role == "text" and (label := _ABSTRACT_LABEL.match(block.text)):
            heading = Block("Abstract", "heading", places=block.places[:1])
            _drop_start(block, label.end())
            return [*blocks[:index], heading, *blocks[index:]]
    return blocks


def _find_title(front: list[Block]) -> Block | None:
    labelled = next((block for block in front if _TITLE_LABEL.match(block.text)), None)
    for block in [labelled] if labelled else front:
        if block.role == "footnote" or not block.text or wording.is_named(block.text, wording.ARTICLE_TYPE):
            continue
        if not wording.IMPRINT.search(block.text):
            return block if len(block.text) <= LONGEST_TITLE else None
    return None


def _is_byline(block: Block) -> bool:
    text = block.text
    if wording.STATEMENT.search(text) or wording.KEYWORDS.match(text) or block.role == "footnote":
        return False
    if block.role == "heading" and (wording.is_usual_heading(text) or _SUMMARY.fullmatch(text)):
        return False
    if wording.is_named(text, wording.ARTICLE_TYPE) or wording.IMPRINT.search(text):
        return len(text) < 800
    if len(text) < 80 and wording.AFFILIATION.search(text):
        return True
    if wording.reads_as_prose(text) or re.search(r"(?i)\b(?:trial|study|protocol|randomi[sz]ed)\b", text):
        return False
    return bool(wording.AFFILIATION.search(text) or (not block.level and _NAME.match(text)))


def _drop_start(block: Block, length: int) -> None:
    block.text = block.text[length:]
    block.places = [
        Place(start - length, end - length, box) for start, end, box in block.places if end > length
    ]
