"""The draft in the order of SPIRIT 2025, with how far each row has got."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from drafts.content import SIDES, Content
from drafts.fields import ELIGIBILITY_ROW, TITLE_ROW, key_for_row, spirit
from transparency.checklists import Row

BLANK = re.compile(r"\[\[([^\[\]]{0,200})\]\]")
QUESTION = ("population", "intervention", "comparator", "outcome")


@cache
def _starters() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("starters.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Entry:
    row: Row
    content: Content

    @property
    def key(self) -> str:
        return key_for_row(self.row.number)

    @property
    def on_design_page(self) -> bool:
        return self.row.number in (TITLE_ROW, ELIGIBILITY_ROW)

    @property
    def text(self) -> str:
        return self.content.text(self.key)

    @property
    def blanks(self) -> int:
        return len(BLANK.findall(self.text))

    @property
    def is_started(self) -> bool:
        return bool(self.content.written() if self.row.number == ELIGIBILITY_ROW else self.text)

    @property
    def is_written(self) -> bool:
        return self.is_started and not self.blanks

    @property
    def starter(self) -> str:
        def fill(blank: re.Match[str]) -> str:
            return (self.content.text(blank[1]) if blank[1] in QUESTION else "").rstrip(".") or blank[0]

        return BLANK.sub(fill, _starters().get(self.row.number, ""))


@dataclass(frozen=True)
class Section:
    name: str
    entries: list[Entry]

    @property
    def written(self) -> int:
        return sum(entry.is_written for entry in self.entries)


def sections(content: Content) -> list[Section]:
    grouped = groupby(spirit().rows, lambda row: row.section)
    return [Section(name, [Entry(row, content) for row in rows]) for name, rows in grouped]


def who_may_join(content: Content) -> list[tuple[str, str]]:
    """An age that is not set is left unsaid, since the criteria may set one."""
    age = content.age_range if content.text("min_age") or content.text("max_age") else ""
    facts = [("Age", age), ("Sex", content.shown("sex")), ("Gender", content.text("gender"))]
    return [(label, value) for label, value in facts if value]


def criteria_text(content: Content) -> str:
    """Both lists as ClinicalTrials.gov asks for them: bullets under its two headings."""
    blocks = []
    for side in SIDES:
        blocks.append(f"{side.capitalize()} Criteria:")
        for heading, criteria in content.groups(side):
            lines = [f"{heading.rstrip(':')}:", ""] if heading else []
            for _, entry in criteria:
                lines.append(f"* {entry.lead}")
                lines += [f"{'  ' * depth}* {item}" for depth, item in entry.sub_items]
            blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
