"""Decide what each mention does, from the words around it: partners, negation, the exclusion's reversal."""

import re
from dataclasses import replace
from itertools import pairwise

from gender.tagger.groups import EXCLUDED, INCLUDED, UNCLEAR, genders_of
from gender.tagger.mentions import Mention, joined
from gender.tagger.passages import EXCLUSION, PROSE
from gender.tagger.rulebook import WINDOW, ends_with, fits, load, pattern, starts_with

NAMED = ("trans", "cis", "other", "open", "treatment")
_OR = re.compile(r"\bor\b|/")
_BRACKETED = re.compile(r"\([^()]*\)?")
_CLAUSE = re.compile(r";|\b(?:but|whereas|while|however)\b")


def verify(mentions: list[Mention]) -> list[Mention]:
    """Set the effect of one passage's mentions, and drop those that only looked like one."""
    previous: list[Mention] = []
    for listed in _lists(mentions):
        before, after = listed[0].before, listed[-1].after
        listed = [mention for mention in listed if mention.kind != "skip"]  # noqa: PLW2901
        if not listed:
            continue
        _read_kinds(listed, before, after)
        gives_examples = bool(previous) and _gives_examples(previous[-1], listed[0])
        if gives_examples and _follow(previous[-1], listed):
            continue
        if reason := _reason_to_ignore(listed[0], before, after):
            for mention in listed:
                mention.ignore(reason)
        else:
            _judge(listed, before, after)
        previous = listed
    mentions = [mention for mention in mentions if mention.kind != "skip"]
    for first, second in pairwise(mentions):
        gap = first.passage.text[first.end : min(second.start, first.end + WINDOW)]
        if _OR.search(gap) and len(gap) < 40 and not first.groups <= second.groups >= first.groups & second.groups:
            first.alternative = second.alternative = True
    return mentions


def _lists(mentions: list[Mention]) -> list[list[Mention]]:
    """Mentions that are joined by "or", "and" or commas share one context."""
    lists = [[mentions[0]]]
    for first, second in pairwise(mentions):
        if joined(first, second) and not _opens_statement(first, second):
            lists[-1].append(second)
        else:
            lists.append([second])
    return lists


def _opens_statement(first: Mention, second: Mention) -> bool:
    """As in "Women (transgender women are not eligible)"."""
    gap = first.passage.text[first.end : second.start]
    apart = ";" in gap or gap.count("(") > gap.count(")")
    return apart and _verdict("", second.after.split(")")[0]) is not None


def _read_kinds(listed: list[Mention], before: str, after: str) -> None:
    """After "identifies as", a plain word is a gender identity."""
    context = load("context")
    identity = ends_with(context["identity"], before) or starts_with(context["identity_after"], after)
    for head, mention in pairwise(listed):
        if mention.rule.id == "cis-or-trans" and head.kind in ("plain", "community"):
            mention.groups, mention.rule = genders_of(head.groups), replace(mention.rule, broad=False)
    beside_trans = any(mention.names_trans for mention in listed)
    named = any(mention.kind in NAMED for mention in listed)
    for mention in listed:
        mention.beside_trans, mention.firm = beside_trans, named
        if identity and mention.kind == "plain":
            mention.kind = "identity"
            mention.groups = genders_of(mention.groups)


def _gives_examples(first: Mention, second: Mention) -> bool:
    examples = pattern(load("context")["examples"])
    return bool(examples.fullmatch(first.passage.text, first.end, second.start))


def _follow(head: Mention, examples: list[Mention]) -> bool:
    """Examples share the fate of what they exemplify.

    In "does not identify as a man (i.e. transgender)" they explain the whole negated phrase instead.
    """
    if head.reason in ("negated", "reversed") and not head.names_trans and "includ" not in examples[0].before[-30:]:
        return False
    if head.reason == "passing":
        return False
    for mention in examples:
        mention.effect, mention.reason = head.effect, head.reason
        mention.limits = head.limits and head.kind in NAMED
        if mention.effect == INCLUDED and head.kind not in NAMED:
            head.firm = head.alternative = head.beside_trans = True
    return True


def _reason_to_ignore(first: Mention, before: str, after: str) -> str:
    context = load("context")
    where = "criteria" if first.outright else "prose"
    for rule in context["ignore"]:
        if rule.get("where", where) == where and fits(rule, before, after):
            return rule["id"]
    background = context["background"]
    if first.passage.field == "description":
        own = pattern(background["own_before"]).search(before) or starts_with(background["own_after"], after)
        if not own or pattern(background["elsewhere"]).search(before):
            return background["id"]
    return ""


def _judge(listed: list[Mention], before: str, after: str) -> None:
    context = load("context")
    passage = listed[0].passage
    negated = ends_with(context["negation"], before)
    verdict = _verdict(before, _BRACKETED.sub("", _CLAUSE.split(after)[0]))
    aside = next((rule["id"] for rule in context["aside"] if fits(rule, before, after)), "")
    bare = _is_bare(before, after, or_with_age=passage.section != EXCLUSION and not passage.leads)
    only = before.startswith("only ") or starts_with(r"(?: {people})? only\b(?!\))", after)

    if listed[0].kind == "open" and not negated:
        effect, reason = INCLUDED, "said-eligible"
    elif verdict:
        effect, reason = verdict["effect"], verdict["id"]
        if negated:
            effect, reason = (EXCLUDED, "negated") if effect == INCLUDED else (INCLUDED, "reversed")
    elif passage.heading:
        effect, reason, aside = INCLUDED, "inclusion", "condition" if passage.section == EXCLUSION else ""
    elif passage.section == EXCLUSION:
        effect, reason = (INCLUDED, "reversed") if negated else (EXCLUDED, "exclusion")
        if ends_with(context["exception"], before) and (negated or listed[0].kind in NAMED):
            effect, reason = INCLUDED, "excepted"
        elif aside == "condition" and not negated:
            effect, reason = INCLUDED, aside
    elif negated:
        effect, reason = EXCLUDED, "negated"
    else:
        effect, reason = INCLUDED, aside or ("described" if passage.section == PROSE else "inclusion")

    limits = reason in ("inclusion", "described", "reversed") and (not aside or reason == "reversed")
    for mention in listed:
        mention.effect, mention.reason = effect, reason
        mention.limits = effect == INCLUDED and (limits or (only and reason == "said-eligible"))
        mention.firm = mention.firm or bare or passage.heading or bool(verdict and not before)
        if effect == EXCLUDED:
            _weigh_exclusion(mention, after, bare or bool(verdict), aside)
            mention.firm = bare or bool(verdict)
        elif mention.kind == "treatment" and reason == "reversed":
            mention.limits = False
        elif mention.kind == "plain" and mention.outright and not mention.firm:
            passing = context["passing"]
            if reason == "reversed" or passage.section == EXCLUSION or fits(passing, before, after):
                mention.ignore(passing["id"])


def _is_bare(before: str, after: str, or_with_age: bool) -> bool:
    context = load("context")
    endings = ("bare_after", "age") if or_with_age else ("bare_after",)
    return bool(pattern(context["bare_before"]).fullmatch(before)) and any(
        pattern(context[ending]).fullmatch(after) for ending in endings
    )


def _verdict(before: str, after: str) -> dict[str, str] | None:
    """The rule of the nearest verb that admits or bars the group."""
    nearest, distance = None, WINDOW + 1
    for rule in load("context")["verdict"]:
        if ends_with(rule["before"], before):
            return rule
        if (match := pattern(rule["after"]).match(after)) and match.end() < distance:
            nearest, distance = rule, match.end()
    return nearest


def _weigh_exclusion(mention: Mention, after: str, whole: bool, aside: str) -> None:
    """ "Pregnant women" excludes no group, and "transgender women on hormones" only part of one."""
    qualified = starts_with(load("context")["qualified"], after) or mention.passage.leads
    if mention.kind in ("trans", "other"):
        if qualified:
            mention.effect, mention.reason = UNCLEAR, "partial"
    elif mention.kind == "treatment":
        mention.effect, mention.reason = UNCLEAR, "partial"
    elif mention.kind in ("open", "community") or mention.words.startswith(("girl", "boy")):
        mention.ignore("partial")
    elif qualified or aside or not (whole or mention.beside_trans or (mention.kind != "plain" and mention.reason == "negated")):
        mention.ignore("partial")
    elif mention.kind == "plain" and not mention.firm and mention.before:
        mention.ignore("partial")
