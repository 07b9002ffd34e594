"""Tell what a line that stands above a list does: announce it, name its group, or lead into it."""

import re
from functools import lru_cache

from trialdesign.text.criteria.headings import BOTH_SIDES
from trialdesign.text.criteria.lines import COLONS
from trialdesign.text.criteria.words import any_of

# "Ineligible for surgery" is a finding about the patient, and not about the study.
_STUDY = r"(?:stud(?:y|ies)|trial|protocol|enrol|particip|inclus|entry|randomi|admiss|substud)"
_NOT_FOR_TREATMENT = rf"(?!\sfor\s(?!(?:\w+\s){{0,3}}{_STUDY}))"
_BARRED = (
    rf"(?:ineligible|not\s(?:be\s)?(?:considered\s)?eligible){_NOT_FOR_TREATMENT}"
    r"|(?:(?:are|were)\snot|not\sbe|cannot\sbe)\s(?:included|enrol+ed|admitted|entered|recruited)"
)
_EXCLUDES = re.compile(
    rf"\b(?:(?<!to\s)exclude[ds]?|exclusions?|exclusionary|disqualif\w+|{_BARRED}"
    r"|(?:cannot|can't|may\snot|must\snot|not\s(?:be\s)?(?:allowed|permitted|able)\sto)"
    r"\s(?:participate|take\spart|join|enrol+|enter|be\sin))\b",
    re.IGNORECASE,
)
_FORBIDS = re.compile(
    r"\b(?:must|may|should|can)\s?not\b(?:\s(?:have|meet|be)\b(?:.*following|\W*$)|\W*$)"
    r"|\bnone\sof\sthe\sfollowing|^contra-?indications?\W*$",
    re.I,
)
_REVERSED = re.compile(
    rf"\b(?:not|no|non)[\s-](?:\w+\s){{0,2}}exclu|\b(?:except\w*|unless(?!\sotherwise))\b|\bexclu\w+\sthe\spossib|{BOTH_SIDES}"
    r"|\b(?:are|is|(?:will|may|can)\sbe)\s(?:eligible|included|enrol+ed|allowed)\b",
    re.IGNORECASE,
)
_ADMITS = re.compile(r"\b(?:eligible|included|inclusion|enrol+ed|qualify|participate|take\spart)\b", re.I)
_POINTS_DOWN = re.compile(
    r"\b(?:(?:the|of|all|any)\sfollowings?|following\s(?:criteri|condition|patient|subject)\w*|as\sfollows"
    r"|(?:criteria|conditions)\sbelow|below\s(?:criteria|conditions))\b|\bbelow\W*$|ed\sbelow\b",
    re.IGNORECASE,
)
_ABOUT_ENTRY = re.compile(
    r"criteri|eligib|exclu|inclu(?:ded|sion)|enrol|participat|\b(?:must|should)\b", re.I
)
_ALTERNATIVES = re.compile(
    r"\b(?:any|one|two|three|[123]|either)\s(?:\w+\s){0,3}(?:of|following)\b", re.IGNORECASE
)
_TOGETHER = re.compile(r"\b(?:all|both|two|three|[23])\s(?:or\smore\s)?(?:of\s)?(?:the\s)?following\b", re.I)
_CONDITIONAL = re.compile(
    r"\b(?:(?:allowed|permitted|required)\b(?!\sto\s(?:enrol|particip|enter|meet))"
    r"|(?:recommended|avoided|within|except\w*|unless(?!\sotherwise))\b)",
    re.IGNORECASE,
)
_NEGATED = re.compile(r"\b(?:no|not|none|absence|free\sof)\b", re.IGNORECASE)
_LEADS_IN = re.compile(
    r"\b(?:following|follows|below|includ\w+|such\sas|defined|e\.?g|i\.?e|either|if|must|ha(?:ve|s)|are|is|adequate|"
    r"history|evidence)\b|[<>≤≥]|\b(?:of|with|by|to|for|from|and|or|on|in|as)\W*$",
    re.IGNORECASE,
)
_TRAILS_OFF = re.compile(
    r"\b(?:of|with|by|as|if|and|or|including|includes?|except|either)\W*$", re.IGNORECASE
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
_STATES_EXCLUSION = re.compile(
    rf"^(?:we\s(?:will\s)?)?exclude[ds]?\b|\b(?:(?:are|were|will\sbe)\s(?:also\s)?excluded|{_BARRED})"
    r"(?:\W*$|\s(?:if|because|due|from|to\sparticipate|(?:for|in)\s(?:th(?:e|is)\s(?:study|trial)|particip|enrol)))",
    re.IGNORECASE,
)
_CLOSING_NOTE = re.compile(
    r"\W*(?:(?:please )?note\W+)?(?:there are )?(?:other|additional|further)\b"
    r".{0,60}\b(?:criteri|(?:in|ex)clusions?\b).{0,30}\bappl",
    re.IGNORECASE,
)
_REQUIRES = re.compile(r"\bmust\b|^(?:Histologically|Cytologically|Diagnosis)")
_NCI_TOPIC = re.compile(any_of("nci_topics"), re.IGNORECASE)
NCI_SECTION = re.compile(rf"(?:{any_of('nci_sections')})[\s:-]*$", re.IGNORECASE)
LONGEST = 350
_remembered = lru_cache(maxsize=512)  # The same few headings come up in record after record.


@_remembered
def opens_exclusions(text: str) -> bool:
    """As in "Patients with the following are excluded:"."""
    return _points_at_list(text) and bool(_EXCLUDES.search(text)) and not _REVERSED.search(text)


def forbids(text: str) -> bool:
    """As in "Patients must not have any of the following:", with nothing more to it."""
    return _points_at_list(text) and bool(_FORBIDS.search(text)) and _own_words(text) <= 2


def opens_inclusions(text: str) -> bool:
    """As in "Volunteers are eligible if they meet all of the following criteria:"."""
    return _points_at_list(text) and bool(_ADMITS.search(text)) and not _EXCLUDES.search(text)


@_remembered
def announces(text: str, *, excludes: bool, first: bool) -> bool:
    """Whether the items below are criteria in their own right, and not the parts of this one."""
    if not _points_at_list(text) or _sets_logic(text, excludes=excludes):
        return False
    own_words = _own_words(text)
    if first and (
        own_words <= bool(_POINTS_DOWN.search(text)) or (own_words <= 8 and "criteri" in text.lower())
    ):
        return True
    return own_words <= (6 if first else 3) and bool(_ABOUT_ENTRY.search(text))


@_remembered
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
    if (
        _LEADS_IN.search(words)
        or _CONDITIONAL.search(words)
        or _NEGATED.search(words)
        or words.endswith((".", ";", ","))
    ):
        return False
    if not bulleted and _NCI_TOPIC.fullmatch(words):
        return True
    if bulleted:
        return words != text and bool(_NAMES_COHORT.match(words))
    if words != text:
        return size <= 6 or (size <= 14 and bool(_COHORT.search(words)))
    return size <= 7 and (
        (words.isupper() and len(words) > 5 and words[-1].isalpha()) or bool(_NAMES_COHORT.match(words))
    )


def introduces_criteria(text: str, *, excludes: bool) -> bool:
    """For a line with all of its side's items below it: whether it only says that they are the criteria."""
    about_entry = _EXCLUDES.search(text) or _ADMITS.search(text) or "following criteria" in text
    return bool(about_entry) and not _sets_logic(text, excludes=excludes) and _own_words(text) <= 8


def is_closing_note(text: str) -> bool:
    """As in "Other protocol-defined criteria may apply"."""
    return " appl" in text and bool(_CLOSING_NOTE.match(text))


def leads_in(text: str) -> bool:
    return text[-1] in COLONS or bool(_POINTS_DOWN.search(text) or _TRAILS_OFF.search(text[-30:]))


def _sets_logic(text: str, *, excludes: bool) -> bool:
    """ "One of the following" among inclusions, or "Allowed within 30 days": its items cannot stand alone."""
    if excludes:
        return bool(_TOGETHER.search(text) or _CONDITIONAL.search(text) or _REVERSED.search(text))
    if _NEGATED.search(text):
        return True
    return bool((_ALTERNATIVES.search(text) and " all " not in text.lower()) or _CONDITIONAL.search(text))


def names_cohort(text: str) -> bool:
    return bool(_NAMES_COHORT.match(text.strip(" :-")))


def states_exclusion(sentence: str) -> bool:
    """As in "Pregnant women will be excluded", but not "if infection has been excluded"."""
    mixed = _REVERSED.search(sentence) or _REQUIRES.search(sentence)
    return bool(_STATES_EXCLUSION.search(sentence)) and not mixed


def _points_at_list(text: str) -> bool:
    return len(text) <= LONGEST and (
        text[-1] in COLONS or bool(_POINTS_DOWN.search(text) and ":" not in text)
    )


def _own_words(text: str) -> int:
    return len(re.findall(r"\w+", _ANNOUNCING.sub("", text)))
