"""From verified mentions to a status for each group, with the grounds for it."""

from dataclasses import dataclass, field

from gender.tagger.constraints import union
from gender.tagger.groups import (
    BINARY,
    CIS,
    EXCLUDED,
    GROUPS,
    INCLUDED,
    NOBODY,
    NONBINARY,
    NOT_STATED,
    TRANS,
    UNCLEAR,
    Groups,
)
from gender.tagger.mentions import Mention
from gender.tagger.types import summarise

GROUNDS = {
    "named": "The criteria say so.",
    "described": "Named in the trial's description of its participants.",
    "ruled-out": "Does not fit the sex assigned at birth or the gender identity that is required.",
    "limited": "The criteria admit only other groups.",
    "conflict": "The criteria both admit and exclude this group.",
    "partial": "Some are excluded, and nothing says that the rest may take part.",
    "controls": "The trial has controls, and the registered sex admits this group.",
    "registered": "From the registered sex.",
    "fits": "Would meet this criterion, but is not named.",
    "silent": "Not mentioned.",
}


@dataclass
class Ruling:
    status: str
    grounds: str
    mentions: list[Mention] = field(default_factory=list)


class Decision:
    """The tests in `ruling` run from what is said most directly to what is only implied."""

    def __init__(self, mentions: list[Mention], registered: Groups, has_controls: bool) -> None:
        self.mentions, self.registered, self.has_controls = mentions, registered, has_controls
        self.admitted = [mention for mention in mentions if mention.effect == INCLUDED]
        self.barred = [mention for mention in mentions if mention.effect == EXCLUDED]
        self.partly_barred = [mention for mention in mentions if mention.effect == UNCLEAR]
        self.outright = [mention for mention in self.admitted if mention.outright]
        self.majority = summarise(self.names(mention) for mention in self.admitted)
        self.limiting = self._limiting()
        # Where a trial names its populations, transgender ones among them, the sex field adds no others.
        self.about_trans = any(map(self.names_trans, self.admitted)) and any(
            one.limits and (self.names_trans(one) or one.firm or one.rule.id == "msm")
            for one in self.admitted
        )

    def names_trans(self, mention: Mention) -> bool:
        return mention.names_trans and (mention.outright or bool(mention.groups & self.majority & TRANS))

    def names(self, mention: Mention) -> Groups:
        """The groups that a mention admits by name. "Born male" names no transgender women."""
        if mention.kind not in ("plain", "birth", "identity", "community"):
            return mention.groups
        if mention.kind == "plain" and not mention.firm and self.registered:
            return mention.groups & self.registered
        return mention.groups & CIS

    def _limiting(self) -> list[Mention]:
        """The mentions that close the trial to every group that it does not name."""
        limits = [mention for mention in self.outright if mention.limits]
        if any(mention.kind in ("trans", "cis", "treatment") for mention in limits):
            return [mention for mention in limits if mention.kind not in ("plain", "birth") or mention.firm]
        if union(limits) and union(limits) <= NONBINARY:
            return limits
        return []

    def ruling(self, group: str) -> Ruling:
        return (
            self._said_outright(group)
            or self._ruled_out(group)
            or self._left_out(group)
            or self._described(group)
            or self._unsaid(group)
        )

    def _said_outright(self, group: str) -> Ruling | None:
        admitted = [mention for mention in self.outright if group in self.names(mention)]
        barred = [mention for mention in self.barred if group in mention.groups]
        if self.limiting or barred:
            # A condition on "women" admits nobody whom the criteria otherwise leave out.
            admitted = [one for one in admitted if one.limits or one.firm or one.kind != "plain"]
        if not barred:
            return Ruling(INCLUDED, "named", admitted) if admitted else None
        if not admitted:
            return Ruling(EXCLUDED, "named", barred)
        if all(mention.passage.for_cohort for mention in barred):
            return Ruling(INCLUDED, "named", admitted)
        # The more specific statement is an exception to the other.
        for_it, against = (min(_breadth(one) for one in side) for side in (admitted, barred))
        if for_it != against:
            return (
                Ruling(INCLUDED, "named", admitted) if for_it < against else Ruling(EXCLUDED, "named", barred)
            )
        if not any(mention.firm for mention in barred):
            return Ruling(INCLUDED, "named", admitted)
        return Ruling(UNCLEAR, "conflict", admitted + barred)

    def _ruled_out(self, group: str) -> Ruling | None:
        """A required "assigned female at birth" is not silence: no transgender woman can meet it."""
        for kind, among in (("birth", BINARY), ("identity", BINARY | NONBINARY)):
            asked = [one for one in self.outright if one.rule.kind == kind or one.kind == kind]
            required = [one for one in asked if one.limits and not one.alternative]
            allowed = NOBODY.union(*(one.rule.groups | one.groups for one in asked))
            named = union(one for one in self.outright if one.limits and one.firm and one.kind == "plain")
            if required and group in among - allowed and not (kind == "birth" and named & CIS - allowed):
                return Ruling(EXCLUDED, "ruled-out", required)
        return None

    def _left_out(self, group: str) -> Ruling | None:
        """Criteria that admit only named groups ("cisgender women") exclude the others."""
        if not self.limiting:
            return self._one_sex(group)
        only_cis = union(self.limiting) <= CIS
        if group not in (BINARY | NONBINARY if only_cis else BINARY):
            return None
        if group in union(filter(_names_a_cohort, self.admitted)):
            return None
        if group in union(one for one in self.partly_barred if not one.rule.broad):
            return None  # there would be no call to exclude some of a group that could not take part at all
        if group in self.registered and self.has_controls and not union(self.limiting) & CIS:
            return Ruling(INCLUDED, "controls")
        return Ruling(EXCLUDED, "limited", self.limiting)

    def _one_sex(self, group: str) -> Ruling | None:
        """A criterion that is just "Women aged 18 to 45" outweighs a registered sex of All."""
        required = [one for one in self.outright if one.limits and one.firm and one.groups & CIS]
        # Otherwise it may be a mere sub-heading, over the conditions for one sex.
        spoken_of = any(
            one.reason == "condition" or (group in one.groups and one.reason != "partner")
            for one in self.mentions
        )
        if (
            group in CIS
            and required
            and not spoken_of
            and not any(one.passage.for_cohort for one in required)
        ):
            return Ruling(EXCLUDED, "limited", required)
        return None

    def _described(self, group: str) -> Ruling | None:
        """Named outside the criteria, and often enough to survive the paper's majority count."""
        described = [mention for mention in self.admitted if group in self.names(mention)]
        if group in CIS and self.registered and not self.about_trans:
            return None
        if described and (group in self.majority or group not in BINARY):
            return Ruling(INCLUDED, "described", described)
        return None

    def _unsaid(self, group: str) -> Ruling:
        if partly := [mention for mention in self.partly_barred if group in mention.groups]:
            return Ruling(UNCLEAR, "partial", partly)
        if group in CIS and self.registered:
            if group not in self.registered:
                return Ruling(EXCLUDED, "registered")
            if not self.about_trans:
                return Ruling(INCLUDED, "registered")
            if self.has_controls:
                return Ruling(INCLUDED, "controls")
        if fitting := [one for one in self.outright if group in one.groups and one.limits]:
            return Ruling(NOT_STATED, "fits", fitting)
        return Ruling(NOT_STATED, "silent")


def _names_a_cohort(mention: Mention) -> bool:
    """Criteria may list one cohort's conditions and leave the other to "in MSM and transgender women"."""
    if mention.passage.field == "description":
        return mention.kind == "cis"
    return not mention.outright and (mention.kind == "cis" or mention.beside_trans)


def _breadth(mention: Mention) -> int:
    """How loosely a mention picks out its groups: by name, by an umbrella term, or by implication."""
    if mention.reason in ("excepted", "said-eligible"):
        return 0
    if mention.kind in ("plain", "birth", "identity", "community", "open", "treatment"):
        return 4 if mention.effect == INCLUDED else 3
    return 2 if mention.rule.broad else 1


def decide(mentions: list[Mention], registered: Groups, has_controls: bool) -> dict[str, Ruling]:
    decision = Decision(mentions, registered, has_controls)
    return {group: decision.ruling(group) for group in GROUPS}
