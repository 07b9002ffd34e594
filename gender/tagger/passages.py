"""Cut a trial's text into the sentences that the rules read, each knowing its place and its heading."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from gender.tagger.results import FIELDS, TrialText
from trialdesign.text.sentences import split_sentences

PROSE, INCLUSION, EXCLUSION = "prose", "inclusion", "exclusion"

_WORD = re.compile(r'[^\s\-‐‑–—_*\\"“”•·]+')
_BULLET = re.compile(r"(?:[-*•·◦▪–]|\(?(?:\d{1,2}(?:\.\d{1,2})?\\?[.)]|[a-z][.)])(?=\s))\s*")
_LINE = re.compile(r"^(?P<indent>[^\S\n]*+)(?P<text>\S[^\n]*)", re.MULTILINE)
_INLINE_HEADING = re.compile(r"(?i)\b(?:key |main |non[- ]?)?(?:in|ex)clusions?(?: criteria)? ?:")
_HEADING = re.compile(
    r"(?:[\w/]{1,20} ){0,3}?(?:(?P<out>exclusions?|non ?inclusion)|inclusions?|eligibility)(?: criteri\w+\b.{0,120}| for .{0,80}| ?:.{0,200})?"
    r"|.{0,120}\b(?:(?P<barred>excluded|ineligible|exclusion|not (?:be )?(?:eligible|included|enrolled)"
    r"|(?:cannot|can't|may not) (?:take part|participate|join))|eligible|inclusion"
    r"|(?:can|may) (?:take part|participate|join))\b[^:]{0,120}:"
)
_NO_HEADING = re.compile(r"\b(?:see|meets?|meeting|not|other|fulfil\w*) (?:the |all |any )?(?:in|ex)clusion[^:]*$")
_COHORT = re.compile(r"\b(?:for|of) (?!the (?:study|trial)|all |this |study|the following)|\(|group|cohort|control|\barm\b")
_LEAD_IN = re.compile(r"(?: (?:any|one|either|at least one|one or more) of)?(?: the following| these)?(?: \w+)?? ?:$")
_WRAPPED_AT = 55  # a line shorter than this was ended on purpose


@dataclass
class Passage:
    """One sentence. `text` is its normal form, which the rules match."""

    field: str
    source: str
    start: int
    end: int
    section: str = PROSE
    block: int = 0  # counts the lists of inclusion criteria, of which a trial with cohorts has several
    heading: bool = False
    for_cohort: bool = False  # under a heading for only some of the participants
    lead: str = ""  # the words that bring in the list to which it belongs

    @cached_property
    def text(self) -> str:
        # Lower-casing would lengthen a dotted capital I and shift every offset after it.
        return " ".join(_WORD.findall(self.source, self.start, self.end)).replace("İ", "I").lower()

    @cached_property
    def _starts(self) -> tuple[list[int], list[int]]:
        normal, original, at = [], [], 0
        for word in _WORD.finditer(self.source, self.start, self.end):
            normal.append(at)
            original.append(word.start())
            at += len(word[0]) + 1
        return normal, original

    def locate(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in the field."""
        normal, original = self._starts
        first, last = bisect_right(normal, start) - 1, bisect_right(normal, end - 1) - 1
        return original[first] + start - normal[first], original[last] + end - normal[last]


def read_passages(trial: TrialText) -> Iterator[Passage]:
    for field in FIELDS:
        source = getattr(trial, field)
        if field in ("criteria", "gender_description"):
            yield from _criteria(field, source)
        else:
            yield from (Passage(field, source, start, end) for start, end in split_sentences(source))


def _criteria(field: str, source: str) -> Iterator[Passage]:
    section, block, for_cohort = INCLUSION, 0, False
    lead, lead_indent = "", 0
    for indent, start, end in _items(source):
        if indent <= lead_indent:
            lead = ""
        for first, last in _sentences(source, start, end):
            passage = Passage(field, source, first, last, lead=lead)
            heading = _HEADING.fullmatch(passage.text)
            if heading and not _NO_HEADING.search(passage.text):
                section = EXCLUSION if heading["out"] or heading["barred"] else INCLUSION
                block += section == INCLUSION
                for_cohort = bool(_COHORT.search(passage.text))
                passage.heading, lead = True, ""
            elif passage.text.endswith(":") and not lead:
                lead, lead_indent = _LEAD_IN.sub("", passage.text[-200:]) + " ", indent
            passage.section, passage.block, passage.for_cohort = section, block, for_cohort
            yield passage


def _items(source: str) -> list[list[int]]:
    """The indent, start and end of each list item or paragraph, with wrapped lines joined."""
    items: list[list[int]] = []
    previous = ""
    for line in _LINE.finditer(source):
        text, start = line["text"].rstrip(), line.start("text")
        bullet = _BULLET.match(text)
        wrapped = len(previous) >= _WRAPPED_AT and previous[-1] not in ".:;"
        hanging = bool(items) and len(line["indent"]) > items[-1][0]
        if wrapped and not bullet and (hanging or not text[0].isupper()) and line.start() - items[-1][2] <= 3:
            items[-1][2] = start + len(text)
        else:
            # A bullet sets its item deeper than an unmarked line above it.
            indent = len(line["indent"]) + bool(bullet)
            items.append([indent, start + (bullet.end() if bullet else 0), start + len(text)])
        previous = text
    return items


def _sentences(source: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """An item's sentences. A heading inside it stands by itself."""
    cuts = [edge for heading in _INLINE_HEADING.finditer(source, start, end) for edge in heading.span()]
    for limit in [*cuts, end]:
        yield from ((start + first, start + last) for first, last in split_sentences(source[start:limit]))
        start = limit
