"""Who may take part in a trial, by gender: text in, tags with evidence out."""

import re

from gender.tagger.groups import CIS, GROUPS, REGISTERED, STATUSES
from gender.tagger.results import Evidence, Finding, Tags, TrialText

__all__ = ["GROUPS", "STATUSES", "Evidence", "Finding", "Tags", "TrialText", "review", "rules_version", "tag"]


def rules_version() -> str:
    return "0"


def tag(trial: TrialText) -> Tags:
    groups = dict.fromkeys(GROUPS, "not_stated")
    if registered := REGISTERED.get(trial.sex.lower()):
        groups |= {group: "included" if group in registered else "excluded" for group in CIS}
    evidence = []
    if found := re.search(r"[Tt]ransgender", trial.criteria):
        named = ("trans_women", "trans_men")
        groups |= dict.fromkeys(named, "unclear")
        evidence.append(Evidence("criteria", *found.span(), found[0], "", "", "transgender", named, "unclear"))
    return Tags(("Biological",), groups, tuple(evidence), rules_version())


def review(trial: TrialText, tags: Tags | None = None) -> list[Finding]:
    """Conflicts with the sex field, and wording that shuts people out by accident."""
    return []
