"""Read mentions together: "born male" in one criterion and "identifies as a woman" in another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from gender.tagger.groups import (
    BINARY,
    BORN_FEMALE,
    BORN_MALE,
    CIS,
    EXCLUDED,
    INCLUDED,
    MEN,
    NOBODY,
    NONBINARY,
    TRANS,
    WOMEN,
    Groups,
)
from gender.tagger.mentions import IGNORED, Mention
from gender.tagger.passages import EXCLUSION, Passage
from gender.tagger.rulebook import load, pattern
from gender.tagger.types import trans_constrain


def union(mentions: Iterable[Mention]) -> Groups:
    return NOBODY.union(*(mention.groups for mention in mentions))


def constrain(mentions: list[Mention], passages: Sequence[Passage], registered: Groups) -> None:
    live = [mention for mention in mentions if mention.effect != IGNORED]
    births = _Births(live)
    for mention in live:
        if mention.kind == "identity":
            _pair_with_birth(mention, births.near(mention))
    direction = _direction(live, passages)
    for mention in live:
        if mention.rule.broad and mention.effect == INCLUDED:
            _narrow(mention, births.near(mention), direction, registered)
    _read_in_trans_context([mention for mention in live if mention.effect == INCLUDED])


class _Births:
    """The sex assigned at birth that a trial asks for: in a sentence, in a cohort's list, or at all."""

    def __init__(self, mentions: list[Mention]) -> None:
        self.asked: dict[object, set[Groups]] = defaultdict(set)
        for mention in mentions:
            if mention.kind != "birth":
                continue
            groups = mention.groups if mention.effect == INCLUDED else BINARY - mention.groups
            if not mention.alternative:
                self.asked[id(mention.passage)].add(groups)
            if mention.outright and (mention.effect == EXCLUDED or (mention.limits and not mention.alternative)):
                self.asked[mention.passage.field, mention.passage.block].add(groups)
                self.asked["trial"].add(groups)

    def near(self, mention: Mention) -> Groups:
        for scope in (id(mention.passage), (mention.passage.field, mention.passage.block), "trial"):
            if len(self.asked[scope]) == 1:
                return next(iter(self.asked[scope]))
        return NOBODY


def _pair_with_birth(mention: Mention, born: Groups) -> None:
    if not born:
        return
    groups = mention.groups & born
    if mention.effect == EXCLUDED and groups <= CIS:
        # Born male and not identifying as a man.
        mention.effect, mention.limits, groups = INCLUDED, True, trans_constrain(groups) | NONBINARY
    mention.groups, mention.reason = groups, "constrained"
    mention.kind = "trans" if groups & TRANS else "cis"


def _direction(mentions: list[Mention], passages: Sequence[Passage]) -> Groups:
    """Which transgender groups the trial means where it is specific."""
    admitted = [mention for mention in mentions if mention.effect == INCLUDED and mention.names_trans]
    if specific := union(mention for mention in admitted if not mention.rule.broad) & TRANS:
        return specific
    if not admitted:
        return NOBODY
    text = " ".join(
        passage.text for passage in passages if passage.section != EXCLUSION and passage.field != "description"
    )
    return frozenset(group for group, hint in load("context")["hints"].items() if pattern(hint).search(text))


def _narrow(mention: Mention, born: Groups, direction: Groups, registered: Groups) -> None:
    groups = mention.groups
    if born:
        groups &= born | NONBINARY
    elif mention.kind == "open" and len(registered) == 1 and not direction:
        groups &= (BORN_FEMALE if registered <= WOMEN else BORN_MALE) | NONBINARY
    elif direction:
        groups -= TRANS - direction
    if registered and groups & registered:
        groups -= CIS - registered
    if groups and groups != mention.groups:
        mention.groups = groups
        mention.reason = mention.reason if mention.reason in ("condition", "including") else "narrowed"


def _read_in_trans_context(admitted: list[Mention]) -> None:
    """Where a trial is for transgender people, "born male" and "these women" describe them, not others."""
    trans = [mention for mention in admitted if mention.names_trans and mention.limits]
    required = [mention for mention in trans if mention.outright]
    titled = [mention for mention in trans if mention.passage.field == "title"]
    others = any(
        mention.groups & CIS and (mention.kind in ("community", "cis", "trans") or mention.beside_trans)
        for mention in admitted
        if not mention.outright and mention.kind not in ("birth", "identity")
    )
    for_trans_alone = bool(titled) and not others
    if not required and not for_trans_alone:
        return
    named = union(required or titled)
    only_broad = all(mention.rule.broad for mention in required) and not any(m.beside_trans and m.kind != "trans" and m.groups & CIS for m in admitted)
    for mention in admitted:
        if mention.kind == "birth" and not (mention.alternative and mention.beside_trans):
            mention.groups, mention.kind, mention.reason = mention.groups & TRANS, "trans", "constrained"
            if not mention.groups <= named:
                mention.kind, mention.groups = "birth", mention.rule.groups
        elif mention.kind == "identity" and mention.groups & named and (for_trans_alone or not mention.beside_trans):
            mention.groups, mention.kind, mention.reason = mention.groups & TRANS, "trans", "constrained"
        elif mention.kind == "plain" and not mention.beside_trans and not mention.passage.heading:
            same_gender = any(mention.groups <= side and named & side for side in (WOMEN, MEN))
            if not mention.outright or only_broad or (for_trans_alone and same_gender):
                mention.ignore("same-people")
