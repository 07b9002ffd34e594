"""Pass over the nineteen trials in twenty whose text adds nothing to their registered sex."""

import re
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation

from gender.tagger.groups import REGISTERED
from gender.tagger.results import TrialText
from gender.tagger.rulebook import load

_FOLD = bytes.maketrans(bytes(range(65, 91)) + b"-\n\r\t", bytes(range(97, 123)) + b"    ")
_ONE_SEX = re.compile(
    r"\n[\W\d]{0,24}+(?i:(?:(?:only|healthy|adult|be|being|must|an?|is|sex:|gender:) ){0,3}"
    r"(?:females?|wom[ae]n|girls|males?|m[ae]n|boys)"
    r"(?: (?:patients?|subjects?|participants?|volunteers?|sex|gender))?"
    r"(?=[.;]? ?\r?\n|,? (?:only|aged?|between|over|are|will|[\d>≥])))"
)


@cache
def _cues() -> BytesAhoCorasick:
    return BytesAhoCorasick([cue.encode() for cue in load("words")["cues"]], implementation=Implementation.DFA)


def needs_reading(trial: TrialText) -> bool:
    registered = REGISTERED.get(trial.sex.lower())
    if not registered or trial.gender_description:
        return True
    text = f"{trial.title}\n{trial.description}\n{trial.population}\n{trial.criteria}\n"
    if not text.isascii():
        text = text.replace("‐", "-").replace("‑", "-").replace("–", "-").replace("\xa0", " ")
    # Splitting closes up the indentation of wrapped lines.
    if _cues().find_matches_as_indexes(b" ".join(text.encode(errors="replace").translate(_FOLD).split()) + b" "):
        return True
    lines = f"\n{trial.criteria}\n"
    return _ONE_SEX.search(lines) is not None
