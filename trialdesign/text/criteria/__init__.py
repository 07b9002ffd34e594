"""Split a registry's eligibility text into inclusion and exclusion criteria."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Criterion:
    lead: str
    sub_items: tuple[str, ...] = ()
    cohort: str = ""

    @property
    def text(self) -> str:
        """The lead and its sub-items, one a line."""
        return "\n".join((self.lead, *self.sub_items))


@dataclass(frozen=True, slots=True)
class Criteria:
    inclusion: list[Criterion]
    exclusion: list[Criterion]


def split_criteria(text: str) -> Criteria:
    criteria = Criteria([], [])
    side = criteria.inclusion
    for block in re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.)\s)", re.sub(r"\\(\W)", r"\1", text)):
        words = re.sub(r"^(?:[-*]|\d+\.) ", "", " ".join(block.split()))
        if heading := re.match(r"(?i)(?:key )?(in|ex)clusion criteria:? ?", words):
            side = criteria.inclusion if heading[1].lower() == "in" else criteria.exclusion
            words = words[heading.end() :]
        if words:
            side.append(Criterion(words))
    return criteria
