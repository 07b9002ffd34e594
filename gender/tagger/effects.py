"""Whether a list of mentions admits or bars its groups: negation, verbs, and the exclusion's reversal."""

import re

from gender.tagger.groups import EXCLUDED, INCLUDED, UNCLEAR
from gender.tagger.mentions import NAMED, Mention
from gender.tagger.passages import EXCLUSION, PROSE
from gender.tagger.rulebook import WINDOW, ends_with, fits, load, pattern, starts_with

_BRACKETED = re.compile(r"\([^()]*\)?")
_CLAUSE = re.compile(r";|\b(?:but|whereas|while|however)\b")
_REQUIREMENTS = ("inclusion", "described", "reversed")


def judge(listed: list[Mention], before: str, after: str) -> None:
    context, passage = load("context"), listed[0].passage
    verdict = find_verdict(before, _BRACKETED.sub("", _CLAUSE.split(after)[0]))
    aside = next((rule["id"] for rule in context["aside"] if fits(rule, before, after)), "")
    effect, reason = _effect(listed[0], before, verdict, aside)
    only = reason == "said-eligible" and fits(context["only"], before, after)
    bare = _is_bare(before, after, or_with_age=passage.section != EXCLUSION and not passage.leads)
    for mention in listed:
        mention.effect, mention.reason = effect, reason
        if effect == EXCLUDED:
            mention.firm = bare or bool(verdict)
            _weigh_exclusion(mention, after, aside)
            continue
        mention.limits = only or (
            reason in _REQUIREMENTS and (mention.kind, reason) != ("treatment", "reversed")
        )
        mention.firm = mention.firm or bare or passage.heading or bool(verdict and not before)
        loose = mention.kind == "plain" and mention.outright and not mention.firm
        if loose and (passage.section == EXCLUSION or fits(context["passing"], before, after)):
            mention.ignore("passing")


def _effect(first: Mention, before: str, verdict: dict[str, str] | None, aside: str) -> tuple[str, str]:
    """The effect, and the reason for it."""
    context, passage = load("context"), first.passage
    negated = ends_with(context["negation"], before)
    if passage.section == PROSE and first.kind not in NAMED:
        negated = False  # "who feel male, not female" bars nobody
    if first.kind == "open" and not negated:
        return INCLUDED, "said-eligible"
    if verdict and negated:
        return (EXCLUDED, "negated") if verdict["effect"] == INCLUDED else (INCLUDED, "reversed")
    if verdict:
        return verdict["effect"], verdict["id"]
    if passage.heading:  # "Exclusion criteria for transgender women" shows that they take part
        return INCLUDED, "condition" if passage.section == EXCLUSION else "inclusion"
    if passage.section != EXCLUSION:
        stands_in = "described" if passage.section == PROSE else "inclusion"
        return (EXCLUDED, "negated") if negated else (INCLUDED, aside or stands_in)
    if (negated or first.kind in NAMED) and ends_with(context["exception"], before):
        return INCLUDED, "excepted"
    if negated:
        return INCLUDED, "reversed"
    return (INCLUDED, aside) if aside == "condition" else (EXCLUDED, "exclusion")


def find_verdict(before: str, after: str) -> dict[str, str] | None:
    """The rule of the nearest verb that admits or bars the group."""
    nearest, distance = None, WINDOW + 1
    for rule in load("context")["verdict"]:
        if ends_with(rule["before"], before):
            return rule
        if (match := pattern(rule["after"]).match(after)) and match.end() < distance:
            nearest, distance = rule, match.end()
    return nearest


def _is_bare(before: str, after: str, or_with_age: bool) -> bool:
    context = load("context")
    endings = ("bare_after", "age") if or_with_age else ("bare_after",)
    return bool(pattern(context["bare_before"]).fullmatch(before)) and any(
        pattern(context[ending]).fullmatch(after) for ending in endings
    )


def _weigh_exclusion(mention: Mention, after: str, aside: str) -> None:
    """Excluding pregnant women excludes no group, and transgender women on hormones only part of one."""
    qualified = starts_with(load("context")["qualified"], after) or mention.passage.leads
    if mention.kind in ("trans", "other", "treatment"):
        if qualified or mention.kind == "treatment":
            mention.effect, mention.reason = UNCLEAR, "partial"
        return
    subgroup = mention.kind in ("open", "community") or mention.words.startswith(("girl", "boy"))
    if mention.kind == "plain":
        whole = mention.beside_trans or (
            mention.firm and (mention.reason == "exclusion" or not mention.before)
        )
    else:
        whole = mention.firm or mention.beside_trans or mention.reason == "negated"
    if qualified or aside or subgroup or not whole:
        mention.ignore("partial")
