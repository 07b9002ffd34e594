"""Cut a trial's text into the sentences that the rules read, each knowing its place and its heading."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from gender.tagger.results import FIELDS, TrialText
from trialdesign.text.sentences import split_sentences

PROSE, INCLUSION, EXCLUSION = "prose", "inclusion", "exclusion"

_WORD = re.compile(r'[^\s\-‐‑–—_*#\\"“”•·]+')
_BULLET = re.compile(r"(?:[-*•·◦▪–]|\(?(?:\d{1,2}(?:\.\d{1,2})?\\?[.)]|[a-z][.)])(?=\s))\s*")
_LINE = re.compile(r"^(?P<indent>[^\S\n]*+)(?P<text>\S[^\n]*)", re.MULTILINE)
_INLINE_HEADING = re.compile(
    r"(?i)\b(?:(?:key |main |non[- ]?)?(?:in|ex)clusions?"
    r"(?: criteri(?:a|on)(?: (?:for|of) [^:.\n]{1,80}| ?\([^()\n]{1,80}\))?)?"
    r"|who (?:can|may)(?: ?not|'t)? \w+(?: part)?) ?[:：?]"
)
_HEADING = re.compile(
    r"(?:[\w/.]{1,20} ){0,3}?(?:(?P<out>exclusions?|non ?inclusion)|inclusions?|eligibility)"
    r"(?: criteri\w+\b.{0,120}| for .{0,80}| ?[:：.])?"
)
_HEADING_IN_WORDS = re.compile(
    r".{0,120}?\b(?:(?P<out>excluded|ineligible|exclusion|not (?:be )?(?:eligible|included|enrolled)"
    r"|(?:cannot|can't|may not) (?:take part|participate|join))"
    r"|eligible|inclusion|(?:can|may) (?:take part|participate|join))\b[^:]{0,120}[:?]"
)
_NO_HEADING = re.compile(
    r"\b(?:see|meets?|meeting|not|other|fulfil\w*) (?:the |all |any )?(?:in|ex)clusion[^:]*$"
)
_COHORT = re.compile(
    r"\b(?:for|of) (?!the (?:study|trial)|all |this |study|the following)|\(|group|cohort|control|\barm\b"
)
_RUNS_ON = re.compile(r"criteri\w+ (?:will )?(?:includes?|are|is|were|be) \w")
_LEAD_IN = re.compile(
    r"(?: (?:any|one|either|at least one|one or more) of)?(?: the following| these)?(?: \w+)?? ?:$"
)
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
    heading: bool = False  # of a cohort's criteria
    for_cohort: bool = False  # under a heading for only some of the participants
    leads: bool = False  # a list of sub-items follows, and completes it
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


@dataclass
class _Item:
    """A list item or paragraph. A bullet sets it deeper than an unmarked line above it."""

    depth: int = 0
    start: int = 0
    end: int = 0
    bulleted: bool = False


def _criteria(field: str, source: str) -> Iterator[Passage]:
    section, block, for_cohort = INCLUSION, 0, False
    lead, lead_depth = "", 0
    for item, following in pairwise([*_items(source), _Item()]):
        if item.depth <= lead_depth:
            lead = ""
        for start, end in _sentences(source, item.start, item.end):
            passage = Passage(field, source, start, end, lead=lead)
            if opened := _section_opened(passage.text, item.bulleted):
                # "Exclusion criteria include ..." opens the section and is a criterion as well.
                section, runs_on = opened, _RUNS_ON.search(passage.text)
                for_cohort = not runs_on and bool(_COHORT.search(passage.text))
                block += section == INCLUSION
                passage.heading, lead = for_cohort, ""
            elif end == item.end:
                passage.leads = passage.text.endswith(":") or (item.bulleted and following.depth > item.depth)
                if passage.leads and not lead:
                    lead, lead_depth = _LEAD_IN.sub("", passage.text[-200:]) + " ", item.depth
            passage.section, passage.block, passage.for_cohort = section, block, for_cohort
            yield passage


def _section_opened(text: str, bulleted: bool) -> str:
    heading = _HEADING.fullmatch(text) if "clusion" in text or "eligibility" in text else None
    if not heading and not bulleted and text.endswith((":", "?")):
        heading = _HEADING_IN_WORDS.fullmatch(text)
    if not heading or _NO_HEADING.search(text):
        return ""
    return EXCLUSION if heading["out"] else INCLUSION


def _items(source: str) -> list[_Item]:
    items: list[_Item] = []
    previous = ""
    for line in _LINE.finditer(source):
        text, start, indent = line["text"].rstrip(), line.start("text"), len(line["indent"])
        bullet = _BULLET.match(text)
        wrapped = (
            len(previous) >= _WRAPPED_AT and previous[-1] not in ".:;" and line.start() - items[-1].end <= 2
        )
        if wrapped and not bullet and (indent > items[-1].depth or not text[0].isupper()):
            items[-1].end = start + len(text)
        else:
            first = start + (bullet.end() if bullet else 0)
            items.append(_Item(indent + bool(bullet), first, start + len(text), bool(bullet)))
        previous = text
    return items


def _sentences(source: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """An item's sentences. A heading inside it stands by itself."""
    cuts = [edge for heading in _INLINE_HEADING.finditer(source, start, end) for edge in heading.span()]
    for limit in [*cuts, end]:
        yield from ((start + first, start + last) for first, last in split_sentences(source[start:limit]))
        start = limit
