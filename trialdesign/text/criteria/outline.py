"""Step 4: gather one section's lines into criteria, each with its sub-items and the headings above it."""

import re
from dataclasses import dataclass, field

from trialdesign.text.criteria.announcements import (
    NCI_SECTION,
    announces,
    heads_whole_list,
    is_label,
    leads_in,
)
from trialdesign.text.criteria.lines import Line
from trialdesign.text.criteria.words import any_of

_CONNECTIVE = re.compile(r"\W*(?:(or|and/or)|and|plus)\W*$", re.IGNORECASE)
_ADDENDUM = re.compile(
    r"[(\[*†]|(?:notes?|n\.?b|exceptions?|except|unless|or|and|i\.e|e\.g|however)\b", re.IGNORECASE
)
_CLOSING_NOTE = re.compile(
    r"(?:other|additional|further)\b.{0,60}\b(?:criteri|clusions?\b).{0,30}\bappl", re.I
)
_MEASURE = re.compile(rf"{any_of('measures')}\s?:?$", re.IGNORECASE)
_NCI_TOPIC = re.compile(any_of("nci_topics"), re.IGNORECASE)
_TITLE = re.compile(r"[A-Z][a-z]+(?:(?:/| (?:and |of )?)[A-Z][a-z]+){0,5}")
_NO_VALUE = re.compile(r"(?:not specified|see (?:disease|patient|prior|general)\b.{0,30})\W*$", re.IGNORECASE)
_ABOUT_LABORATORY = re.compile(r"organ|marrow|\blab|function", re.IGNORECASE)
_LABORATORY = re.compile(any_of("laboratory"), re.IGNORECASE)
_ENDS_IN_OR = re.compile(r"\bor\W*$", re.IGNORECASE)
COLONS = ":："
SHORT = 11  # No connective is longer.
WHOLE_LIST = 5
MOST_LABELS = 4
MOST_REOPENED = 30  # Each reads its lines again, so this keeps the time linear.


@dataclass(slots=True)
class Item:
    """A criterion while it is being gathered."""

    lead: Line
    cohort: str
    parts: list[Line] = field(default_factory=list)


@dataclass(slots=True)
class Label:
    text: str
    announces: bool
    until: int
    """The line at which its own list ends, if an indent shows that."""


class Outline:
    def __init__(self, lines: list[Line], cohort: str, *, excludes: bool) -> None:
        self.lines, self.excludes = lines, excludes
        self.section_cohort = self.cohort = cohort
        self.items: list[Item] = []
        self.labels: list[Label] = []
        self.reopened = 0
        self.last_at = {(line.style, line.number): index for index, line in enumerate(lines) if line.number}

    def gather(self) -> list[Item]:
        index, fresh = 0, []
        while index < len(self.lines):
            line = self.lines[index]
            if self.labels and (ended := [n for n, one in enumerate(self.labels) if 0 < one.until <= index]):
                del self.labels[ended[0] :]
                self._put_under([])
            if (
                (not line.style or line.text[-1] in COLONS)
                and len(fresh) < MOST_LABELS
                and self._is_heading(index)
            ):
                fresh.append(self._label(line))
                index += 1
                continue
            if fresh:
                self._put_under(fresh)
                fresh = []
            closing = not line.style and _CLOSING_NOTE.search(line.text[:150])
            item, end = Item(line, self.section_cohort if closing else self.cohort), index + 1
            while end < len(self.lines) and self._belongs(item, end):
                item.parts.append(self.lines[end])
                end += 1
            index = self._add(item, index, end)
        return self.items

    def _add(self, item: Item, index: int, end: int) -> int:
        """Keep the item, unless it has swallowed a whole list of criteria. Gives the next line to read."""
        lead, everything = item.lead, not self.items and end == len(self.lines)
        if len(item.parts) >= 2 and self.reopened < MOST_REOPENED:
            many = sum(part.indent <= item.parts[0].indent + 1 for part in item.parts) >= WHOLE_LIST
            if (many and heads_whole_list(lead.text, excludes=self.excludes)) or (
                everything and announces(lead.text, excludes=self.excludes, first=True)
            ):
                self.reopened += 1
                self.labels.append(self._label(lead, until=end))
                self._put_under([])
                return index + 1
            # The registry nests a list under its first item if that item's bullet was typed differently.
            if many and everything and not leads_in(lead.text):
                item.parts, end = [], index + 1
        self.items.append(item)
        return end

    def _is_heading(self, index: int) -> bool:
        """Whether the line stands above several criteria, and is not one itself."""
        if index + 1 == len(self.lines):
            return False
        line, below = self.lines[index], self.lines[index + 1]
        first, colon = not self.items, line.text[-1] in COLONS
        if line.style and (below.indent > line.indent + 1 or below.style != line.style):
            return False  # It has a list of its own.
        if announces(line.text, excludes=self.excludes, first=first):
            return not line.style or first or "criteri" in line.text.lower()
        if NCI_SECTION.match(line.text):
            return True
        if not (colon or below.style or below.text[-1] in COLONS) or _CONNECTIVE.match(line.text):
            return False
        if below.number and not line.style and _TITLE.fullmatch(line.text):
            return True
        if _MEASURE.match(line.text) or _ADDENDUM.match(line.text) or self._has_no_value(index):
            return False
        return is_label(line.text, bulleted=bool(line.style))

    def _has_no_value(self, index: int) -> bool:
        """ "Hepatic:" over "Not specified" and nothing else."""
        after = self.lines[index + 2 : index + 3]
        return bool(_NO_VALUE.match(self.lines[index + 1].text)) and not (after and after[0].style)

    def _label(self, line: Line, until: int = 0) -> Label:
        return Label(
            line.text.strip(" :：-"),
            announces(line.text, excludes=self.excludes, first=True)
            and not is_label(line.text, bulleted=False),
            until,
        )

    def _put_under(self, fresh: list[Label]) -> None:
        """New labels replace the old, except one whose indented list goes on, and one that heads them all."""
        kept = [label for label in self.labels if label.until or not fresh]
        if self.labels and not kept and not NCI_SECTION.match(fresh[0].text):
            top = self.labels[0]
            if NCI_SECTION.match(top.text) or (top.announces and not any(one.announces for one in fresh)):
                kept = [top]
        self.labels = kept + fresh
        self.cohort = " · ".join(filter(None, (self.section_cohort, *(label.text for label in self.labels))))

    def _belongs(self, item: Item, index: int) -> bool:
        line, lead = self.lines[index], item.lead
        sibling = line.style and line.style == lead.style and line.indent == lead.indent
        if sibling and not item.parts and lead.text[-1] not in COLONS and len(line.text) > SHORT:
            return False
        above = item.parts[-1] if item.parts else lead
        connective = item.parts and _CONNECTIVE.match(above.text)
        # Inclusions are joined by "and" anyway, and exclusions by "or".
        if connective and bool(connective[1]) != self.excludes and line.text[-1] not in COLONS:
            return True
        if not line.style:
            return self._paragraph_belongs(item, above, index)
        if not lead.style:
            return self._follows_lead_in(item)
        if line.style == lead.style and lead.number and line.number == lead.number + 1:
            return line.indent > lead.indent + 1 and above is not lead and above.number == lead.number
        if line.indent > lead.indent + 1:
            return True
        if line.style != lead.style:
            return self._starts_inner_list(item, above, index)
        if item.parts and above.style == line.style and line.number > 1 and line.number == above.number + 1:
            return True
        if lead.text[-1] in COLONS or (len(line.text) <= SHORT and _CONNECTIVE.match(line.text)):
            return self._in_flattened_list(item, above, line)
        return False

    def _follows_lead_in(self, item: Item) -> bool:
        """A list belongs to a paragraph that leads into it."""
        if item.parts and item.parts[0].style:
            return True
        text = item.lead.text
        label = _MEASURE.match(text) or _NCI_TOPIC.fullmatch(text)
        return (
            bool(label)
            or (not item.parts and leads_in(text[-60:]) and not _ENDS_IN_OR.search(text[-6:]))
            or text[-1] in COLONS
        )

    def _starts_inner_list(self, item: Item, above: Line, index: int) -> bool:
        """A list of another kind, with no indent to show that it is inside this item."""
        line, lead = self.lines[index], item.lead
        if line.indent < lead.indent - 1:
            return False
        if lead.number and self.last_at.get((lead.style, lead.number + 1), 0) > index:
            return True
        if above is not lead and above.style == line.style and above.indent <= line.indent + 1:
            return True
        lettered = line.style in ("a", "i", "1.1") and lead.style not in ("a", "i", "1.1")
        return lettered or (above.text[-1] in COLONS and line.number <= 1)

    def _in_flattened_list(self, item: Item, above: Line, line: Line) -> bool:
        """The registry often loses a sub-list's indent. Its items are taken only while something marks them."""
        if _CONNECTIVE.match(line.text) or (line.number == 1 and not item.parts):
            return True
        if any(part.indent > line.indent + 1 for part in item.parts[:1]):
            return False
        return bool(
            (line.text[0].islower() and item.lead.text[0].isupper() and line.text[1:2].islower())
            or _ENDS_IN_OR.search(above.text[-6:])
            or (above.text[-1] in ",;" and self.items and self.items[-1].lead.text[-1] not in ",;")
            or (
                line.text[-1] in ",;"
                and self.items
                and self.items[-1].lead.text[-1] not in ",;:"
                and above is item.lead
            )
            or (_ENDS_IN_OR.search(line.text[-6:]) and not self.excludes)
            or (_LABORATORY.match(line.text) and _ABOUT_LABORATORY.search(item.lead.text[-200:]))
        )

    def _paragraph_belongs(self, item: Item, above: Line, index: int) -> bool:
        line, lead = self.lines[index], item.lead
        below = self.lines[index + 1] if index + 1 < len(self.lines) else None
        if _CLOSING_NOTE.search(line.text[:150]):
            return False
        if _CONNECTIVE.match(line.text):
            return True
        heads_outer_list = below and below.style and below.indent <= lead.indent + 1
        if line.indent > lead.indent + 1:
            return not (heads_outer_list and self._is_heading(index))
        if above.text[-1] in COLONS:
            return not NCI_SECTION.match(line.text) and not (lead.style and self._is_heading(index))
        if line.text[-1] in COLONS and not _ADDENDUM.match(line.text):
            return False
        if _ADDENDUM.match(line.text):
            return not self._is_heading(index)
        if lead.number and self.last_at.get((lead.style, lead.number + 1), 0) > index:
            return not self._is_heading(index)
        if item.parts and not above.style and lead.text[-1] in COLONS:
            return bool(lead.style) or line.text[0].islower() or bool(_ENDS_IN_OR.search(above.text[-6:]))
        return (
            line.text[0].islower()
            and lead.text[0].isupper()
            and len(above.text) > 45
            and above.text[-1] not in ".;"
        )
