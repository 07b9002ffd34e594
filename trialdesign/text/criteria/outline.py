"""Step 4: gather one section's lines into criteria, each with its sub-items and the headings above it."""

import re
from dataclasses import dataclass, field

from trialdesign.text.criteria.announcements import NCI_SECTION, announces, is_label
from trialdesign.text.criteria.lines import Line
from trialdesign.text.criteria.words import any_of

_CONNECTIVE = re.compile(r"\W*(?:(or|and/or)|and|plus)\W*$", re.IGNORECASE)
_ADDENDUM = re.compile(
    r"[(\[*†]|(?:notes?|n\.?b|exceptions?|except|unless|or|and|i\.e|e\.g|however)\b", re.IGNORECASE
)
_CLOSING_NOTE = re.compile(
    r"(?:other|additional|further)\b.{0,60}\b(?:criteri|clusions?\b).{0,30}\bappl", re.I
)
_MEASURE = re.compile(rf"{any_of('measures')}\s?:$", re.IGNORECASE)
_NO_VALUE = re.compile(r"(?:not specified|see (?:disease|patient|prior|general)\b.{0,30})\W*$", re.IGNORECASE)
_ABOUT_LABORATORY = re.compile(r"organ|marrow|laborator|function", re.IGNORECASE)
_LABORATORY = re.compile(any_of("laboratory"), re.IGNORECASE)
_ENDS_IN_OR = re.compile(r"\bor\W*$", re.IGNORECASE)
COLONS = ":："


@dataclass(slots=True)
class Item:
    """A criterion while it is being gathered."""

    lead: Line
    cohort: str
    parts: list[Line] = field(default_factory=list)


class Outline:
    def __init__(self, lines: list[Line], cohort: str, *, excludes: bool) -> None:
        self.lines, self.excludes = lines, excludes
        self.section_cohort = self.cohort = cohort
        self.items: list[Item] = []
        self.labels: list[str] = []
        self.last_at = {(line.style, line.number): index for index, line in enumerate(lines) if line.number}

    def gather(self) -> list[Item]:
        index, fresh_labels = 0, []
        while index < len(self.lines):
            line = self.lines[index]
            if (not line.style or line.text[-1] in COLONS or not index) and self._is_heading(
                index, fresh_labels
            ):
                fresh_labels.append(line.text.rstrip(" :：-"))
                index += 1
                continue
            if fresh_labels:
                self._put_under(fresh_labels)
                fresh_labels = []
            closing = not line.style and _CLOSING_NOTE.search(line.text[:150])
            self.items.append(item := Item(line, self.section_cohort if closing else self.cohort))
            index += 1
            while index < len(self.lines) and self._belongs(item, index):
                item.parts.append(self.lines[index])
                index += 1
        return self.items

    def _is_heading(self, index: int, fresh_labels: list[str]) -> bool:
        """Whether the line stands above several criteria, and is not one itself."""
        if index + 1 == len(self.lines):
            return False
        line, below = self.lines[index], self.lines[index + 1]
        first, colon = not self.items, line.text[-1] in COLONS
        if line.style and (below.indent > line.indent + 1 or below.style != line.style):
            # A bullet with its own sub-list is a parent, unless that list is all there is.
            whole = first and not any(
                other.indent <= line.indent and other.style == line.style
                for other in self.lines[index + 1 : index + 200]
            )
            return (
                whole and len(fresh_labels) < 3 and announces(line.text, excludes=self.excludes, first=True)
            )
        if announces(line.text, excludes=self.excludes, first=first):
            return not line.style or first or "criteri" in line.text.lower()
        if NCI_SECTION.match(line.text):
            return True
        if not (colon or below.style or below.text[-1] in COLONS) or _CONNECTIVE.match(line.text):
            return False
        if _MEASURE.match(line.text) or _ADDENDUM.match(line.text) or self._has_no_value(index):
            return False
        return is_label(line.text, bulleted=bool(line.style))

    def _has_no_value(self, index: int) -> bool:
        """ "Hepatic:" over "Not specified" and nothing else."""
        after = self.lines[index + 2 : index + 3]
        return bool(_NO_VALUE.match(self.lines[index + 1].text)) and not (after and after[0].style)

    def _put_under(self, fresh: list[str]) -> None:
        """A run of labels takes the place of as many labels above; a main heading takes the place of all."""
        kept = [] if NCI_SECTION.match(fresh[0]) else self.labels[: -len(fresh)]
        if not kept and self.labels and NCI_SECTION.match(self.labels[0]) and not NCI_SECTION.match(fresh[0]):
            kept = self.labels[:1]
        self.labels = kept + fresh
        self.cohort = " · ".join(filter(None, (self.section_cohort, *self.labels)))

    def _belongs(self, item: Item, index: int) -> bool:
        line, lead = self.lines[index], item.lead
        above = item.parts[-1] if item.parts else lead
        if len(above.text) < 12 and item.parts and (connective := _CONNECTIVE.match(above.text)):
            # Inclusions are joined by "and" anyway, and exclusions by "or".
            if bool(connective[1]) != self.excludes and line.text[-1] not in COLONS:
                return True
        if not line.style:
            return self._paragraph_belongs(item, above, index)
        if not lead.style:
            return self._follows_lead_in(item, line)
        if line.style == lead.style and lead.number and line.number == lead.number + 1:
            return line.indent > lead.indent + 1 and above is not lead and above.number == lead.number
        if line.indent > lead.indent + 1:
            return True
        if line.style != lead.style:
            return self._starts_inner_list(item, above, index)
        if item.parts and above.style == line.style and line.number > 1 and line.number == above.number + 1:
            return True
        if lead.text[-1] in COLONS or (len(line.text) < 12 and _CONNECTIVE.match(line.text)):
            return self._in_flattened_list(item, above, line)
        return False

    def _follows_lead_in(self, item: Item, line: Line) -> bool:
        """A list belongs to a paragraph that leads into it."""
        return (
            item.lead.text[-1] in COLONS
            or bool(item.parts and item.parts[0].style)
            or "following" in item.lead.text[-40:]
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
            return not (heads_outer_list and self._is_heading(index, []))
        if above.text[-1] in COLONS:
            return not NCI_SECTION.match(line.text) and not (lead.style and self._is_heading(index, []))
        if line.text[-1] in COLONS and not _ADDENDUM.match(line.text):
            return False
        if _ADDENDUM.match(line.text):
            return not self._is_heading(index, [])
        if lead.number and self.last_at.get((lead.style, lead.number + 1), 0) > index:
            return not self._is_heading(index, [])
        if item.parts and not above.style and lead.text[-1] in COLONS:
            return bool(lead.style) or line.text[0].islower() or bool(_ENDS_IN_OR.search(above.text[-6:]))
        return (
            line.text[0].islower()
            and lead.text[0].isupper()
            and len(above.text) > 45
            and above.text[-1] not in ".;"
        )
