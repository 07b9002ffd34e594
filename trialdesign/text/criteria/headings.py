"""Recognise the words that open an inclusion or an exclusion list, wherever in a line they stand."""

import re
from dataclasses import dataclass

from trialdesign.text.criteria.words import any_of

_OUT = (
    r"non?[- ]?inclusions?|ex(?:cl|l|lc|c)us(?:ions?|ionary|ive(?= crit))|ineligibility|elimination(?= crit)"
)
_IN = r"i?in(?:cl|l|cul|c)usi?oi?n(?:s|ary)?|eligibi?lity"
_CRITERIA = r"c(?:ri|ir|it|rt)[a-z]{2,7}"
_NAME = re.compile(
    rf"(?:(?P<first>\b{_CRITERIA})\s(?:of|for)\s)?(?:\b|(?-i:(?<=[a-z])(?=E)))(?:(?P<out>{_OUT})|{_IN})"
    rf"(?:\s?(?P<last>{_CRITERIA}))?\b",
    re.IGNORECASE,
)
# What may follow the name, in the order tried.
_COLON = re.compile(r"\s?[:：][-\s]*$|\s?[:：]+\s?")
_END = re.compile(r"[\s.;*=_-]*$")
_VERB = re.compile(
    r"\s(?:(?P<qualifier>for\s[^:.]{1,60}?)\s)?(?:will\s|would\s)?(?:includ(?:e[sd]?|ing)|are|were|is|was|be)\b"
    r"(?!\s(?:not|no|met|listed|described|defined|given|provided|kept|based|applied|the\ssame|similar|identical)\b)"
    r"(?:,?\s(?:but\s(?:are\s)?not\slimited\sto,?|(?:any\sof\s)?the\sfollowing|as\sfollows))*\s?[:.]?\s?",
    re.IGNORECASE,
)
_QUALIFIER = re.compile(
    r"[\s,]?(?P<qualifier>[(\[][^:]{1,150}?|(?i:for|of|in|at|to|on|related|specific|common|applicable|prior|before|"
    r"during|after|only|regarding|based|part|phase|step|group|cohort|arm)\b[^:]{0,120}?|[A-Z][\w -]{0,30}?(?=\s?:))"
    r"\s?(?:(?P<colon>[:：])\s?|\.?$)"
)
_RUN_ON = re.compile(r"\s?\.\s|\s?(?=[-–—•·●*]|\(?[1a][.)]|[A-Z])")
_PREDICATE = re.compile(r"\b(?:appl(?:y|ies|ied)|may|could|met|are|is|were|was|will|have|has)\b(?![^(]*\))")

_EMPHASIS = re.compile(rf"(?:{any_of('emphasis')}\s?)*[\W_]*$", re.IGNORECASE)
_MENTION = re.compile(any_of("mention"), re.IGNORECASE)
_JUST_BEFORE = re.compile(rf"(?:{any_of('mention', 'link')}|[/&\"“(\[])\s?$", re.IGNORECASE)
_BOTH = re.compile(r"\s?(?:/|&|and\b|or\b)\s?(?:or\s)?(?:non|in|ex)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.;!](?:\s|$)")
LOOK_AROUND = 200


@dataclass(slots=True)
class Heading:
    excludes: bool
    start: int
    end: int
    before: str = ""
    """Words just before the name. They may be a cohort's name, or else the end of a criterion."""
    after: str = ""
    named: bool = False
    """It has the word "criteria"."""
    colon: bool = False
    capital: bool = False


def find_headings(text: str) -> list[Heading]:
    found: list[Heading] = []
    for name in _NAME.finditer(text):
        floor = found[-1].end if found else 0
        if name.start() >= floor and (heading := _heading(text, name, floor)):
            found.append(heading)
    return found


def _heading(text: str, name: re.Match[str], floor: int) -> Heading | None:
    start = max(floor, name.start() - LOOK_AROUND)
    for sentence_end in _SENTENCE_END.finditer(text, start, name.start()):
        start = sentence_end.end()
    opening = text[start : name.start()]
    before = opening[: _EMPHASIS.search(opening).start()].strip()  # type: ignore[union-attr]
    linked = bool(before and _JUST_BEFORE.search(before[-20:])) or opening.rstrip().endswith(
        ("/", "(", "&", '"')
    )
    if linked or _BOTH.match(text, name.end()):
        return None
    heading = Heading(bool(name["out"]), start, name.end(), before, named=bool(name["first"] or name["last"]))
    heading.capital = name[0][0].isupper()
    if not _read_ending(text, heading, name[0]):
        return None
    if before and _MENTION.search(
        before
    ):  # Then it is no cohort's name, so the heading must stand on its own.
        stands = (heading.colon and heading.named) or (heading.capital and (heading.colon or heading.named))
        if not stands or (not heading.capital and not heading.excludes):
            return None
    if name[0].lower().startswith("elig") and (start or not heading.named or len(before) > 30):
        return None
    if name[0].lower().startswith("no ") and not heading.colon:
        return None
    return heading


def _read_ending(text: str, heading: Heading, name: str) -> bool:
    at, alone = heading.end, not heading.before
    if ending := _COLON.match(text, at):
        heading.colon = True
    elif ending := _END.match(text, at):
        if not (heading.named or (alone and heading.capital) or name.lower() == "exclusions"):
            return False
    elif (heading.named or name.lower() == "exclusions") and (ending := _VERB.match(text, at)):
        heading.after, heading.colon = ending["qualifier"] or "", ":" in ending[0]
        if not (alone or heading.colon):
            return False
    elif (ending := _QUALIFIER.match(text, at)) and not _PREDICATE.search(ending["qualifier"]):
        heading.after, heading.colon = ending["qualifier"], bool(ending["colon"])
        if not heading.named and not (heading.colon and heading.after.lower().startswith(("(", "for "))):
            return False
    elif not (alone and (heading.named or name.isupper()) and (ending := _RUN_ON.match(text, at))):
        return False
    heading.end = ending.end()
    return True
