"""The checks that run on every save. All are rules, quick enough for the web process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from drafts.checks.finding import KINDS, Finding
from drafts.checks.inclusiveness import find_discouraged, review_gender
from drafts.checks.numbers import find_clashes, find_missing_units
from drafts.checks.overlap import find_overlaps
from drafts.checks.phrasing import find_leftovers, find_vagueness
from drafts.content import Content
from gender.tagger import Tags

__all__ = ["Finding", "Report", "check"]

_MOST_FOR_ONE_CELL = 6


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    ignored: list[Finding]
    gender: Tags


def check(content: Content, interventions: Mapping[str, Sequence[str]] | None = None) -> Report:
    """`interventions` are those of the trials that criteria name as their source, by id."""
    tags, findings = review_gender(content)
    overlaps = list(find_overlaps(content))
    pairs = {(finding.key, finding.other) for finding in overlaps}
    findings += overlaps
    findings += [finding for finding in find_clashes(content) if (finding.key, finding.other) not in pairs]
    findings += find_discouraged(content)
    own_words = " ".join(map(content.text, ("title", "intervention", "comparator", "population"))).lower()
    for criterion in content.written():
        findings += find_missing_units(criterion)
        findings += find_vagueness(criterion)
        findings += find_leftovers(criterion, own_words, interventions or {})

    shown: dict[str, list[Finding]] = {}
    ignored = []
    for finding in sorted(dict.fromkeys(findings), key=lambda found: list(KINDS).index(found.kind)):
        (ignored if finding.ignore_key in content.cells else shown.setdefault(finding.key, [])).append(
            finding
        )
    kept = [finding for group in shown.values() for finding in group[:_MOST_FOR_ONE_CELL]]
    return Report(sorted(kept, key=lambda found: list(KINDS).index(found.kind)), ignored, tags)
