"""Tell what a line that stands above a list does: announce it, name its group, or lead into it."""

import re

from trialdesign.text.criteria.words import any_of

_EXCLUDES = re.compile(
    r"\b(?:excluded?|excludes|exclusions?|exclusionary|ineligible|disqualif\w+|not\s(?:be\s)?(?:considered\s)?"
    r"(?:eligible|included|enrol+ed|admitted|entered|recruited|(?:allowed|permitted|able)\sto\s(?:participate|enrol))|"
    r"(?:cannot|can't|may\snot|must\snot)\s(?:participate|take\spart|join|enrol+|enter|be\sin))\b",
    re.IGNORECASE,
)
_FORBIDS = re.compile(
    r"\b(?:(?:must|may|should|can)\s?not\s(?:have|meet|be)|none\sof\sthe\sfollowing)\b", re.I
)
_REVERSED = re.compile(
    r"\b(?:not|no|non)[\s-](?:\w+\s){0,2}exclu|\b(?:except\w*|unless)\b|\bexclu\w+\sthe\spossib",
    re.IGNORECASE,
)
_ADMITS = re.compile(
    r"\b(?:eligible|included|inclusion|enrol+ed|qualify|participate|take\spart)\b", re.IGNORECASE
)
_POINTS_DOWN = re.compile(r"\b(?:following|below|as\sfollows)\b", re.IGNORECASE)
_ABOUT_ENTRY = re.compile(
    r"criteri|eligib|exclu|inclu(?:ded|sion)|enrol|participat|\b(?:must|should)\b", re.I
)
_ALTERNATIVES = re.compile(
    r"\b(?:any|one|two|three|[123]|either)\s(?:\w+\s){0,3}(?:of|following)\b", re.IGNORECASE
)
_TOGETHER = re.compile(r"\b(?:all|both|two|three|[23])\s(?:or\smore\s)?(?:of\s)?(?:the\s)?following\b", re.I)
_CONDITIONAL = re.compile(
    r"\b(?:allowed|permitted|required|recommended|avoided|within|except\w*|unless)\b", re.I
)
_LEADS_IN = re.compile(
    r"\b(?:following|follows|below|includ\w+|such\sas|defined|e\.?g|i\.?e|either|if|must|ha(?:ve|s)|are|is|adequate|"
    r"history|evidence)\b|[<>≤≥]|\b(?:of|with|by|to|for|from|and|or|on|in|as)\W*$",
    re.IGNORECASE,
)
_ANNOUNCING = re.compile(any_of("announcing"), re.IGNORECASE)
_COHORT = re.compile(any_of("cohort"), re.IGNORECASE)
_NAMES_COHORT = re.compile(
    rf"(?:(?:for|all|only)\s)*{any_of('cohort')}(?:\s?[\dA-Z]{{1,3}}\b.*)?$|(?:\S+\s){{0,3}}{any_of('cohort')}(?:\sonly)?$",
    re.IGNORECASE,
)
_PART = re.compile(
    r"(?:for\s)?(?:cohort|group|arm|part|stratum|sub-?study)\s(?:\d\w?|[A-H]\d?|I{1,3})\b", re.I
)
NCI_SECTION = re.compile(rf"(?:{any_of('nci_sections')})[\s:-]*$", re.IGNORECASE)
LONGEST = 350


def opens_exclusions(text: str, *, bulleted: bool) -> bool:
    """As in "Patients with the following are excluded:". A bullet worded as a requirement stays one."""
    if not _points_at_list(text) or _REVERSED.search(text):
        return False
    return bool(_EXCLUDES.search(text) or (not bulleted and _FORBIDS.search(text) and _own_words(text) <= 3))


def opens_inclusions(text: str) -> bool:
    """As in "Volunteers are eligible if they meet all of the following criteria:"."""
    return _points_at_list(text) and bool(_ADMITS.search(text)) and not _EXCLUDES.search(text)


def announces(text: str, *, excludes: bool, first: bool) -> bool:
    """Whether the items below are criteria in their own right, and not the parts of this one."""
    if not _points_at_list(text) or _CONDITIONAL.search(text):
        return False
    if (_TOGETHER if excludes else _ALTERNATIVES).search(text) and not (
        not excludes and " all " in text.lower()
    ):
        return False
    own_words = _own_words(text)
    if first and (own_words <= 1 or (own_words <= 8 and "criteri" in text.lower())):
        return True
    return own_words <= (6 if first else 3) and bool(_ABOUT_ENTRY.search(text))


def is_label(text: str, *, bulleted: bool) -> bool:
    """As in "Cohort B:", "Hepatic:" or "HEALTHY CONTROLS"."""
    if len(text) > 120:
        return False
    words = text.rstrip(":： -")
    size = words.count(" ") + 1
    if NCI_SECTION.match(text) or (
        _PART.match(words) and (words != text or size <= 5) and not _LEADS_IN.search(words)
    ):
        return True
    if _LEADS_IN.search(words) or _CONDITIONAL.search(words) or words.endswith((".", ";", ",")):
        return False
    if bulleted:
        return words != text and bool(_NAMES_COHORT.match(words))
    if words != text:
        return size <= 6 or (size <= 14 and bool(_COHORT.search(words)))
    return size <= 7 and (
        (words.isupper() and len(words) > 5 and words[-1].isalpha()) or bool(_NAMES_COHORT.match(words))
    )


def names_cohort(text: str) -> bool:
    return bool(_NAMES_COHORT.match(text.strip(" :-")))


def states_exclusion(sentence: str) -> bool:
    """As in "Pregnant women will be excluded", but not "if infection has been excluded"."""
    return bool(_STATES_EXCLUSION.search(sentence)) and not _REVERSED.search(sentence)


_STATES_EXCLUSION = re.compile(
    r"^(?:we\s(?:will\s)?)?exclude[ds]?\b|(?<!\bif\s)\b(?:are|were|will\sbe|will)\s(?:also\s)?(?:excluded|ineligible|"
    r"not\s(?:be\s)?(?:eligible|included|enrolled))(?:\W*$|\s(?:if|because|due|from|to\sparticipate|"
    r"(?:for|in)\s(?:th(?:e|is)\s(?:study|trial)|participation|enrol)))",
    re.IGNORECASE,
)


def _points_at_list(text: str) -> bool:
    return len(text) <= LONGEST and (
        text.endswith((":", "：")) or bool(_POINTS_DOWN.search(text) and ":" not in text)
    )


def _own_words(text: str) -> int:
    return len(re.findall(r"\w+", _ANNOUNCING.sub("", text)))
