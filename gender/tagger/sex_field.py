"""Whether the registry's sex field misleads, which is the problem that the paper set out to solve."""

from collections.abc import Mapping

from gender.tagger.groups import (
    BINARY,
    CIS,
    EXCLUDED,
    INCLUDED,
    NONBINARY,
    REGISTERED,
    TRANS,
    Groups,
    born_as,
    genders_of,
    in_words,
)


def with_status(statuses: Mapping[str, str], status: str) -> Groups:
    return frozenset(group for group in statuses if statuses[group] == status)


def how_it_misleads(sex: str, statuses: Mapping[str, str]) -> str:
    """What someone who searches by the sex field would get wrong, or "" if nothing."""
    if not (registered := REGISTERED.get(sex.lower())):
        return ""
    included = with_status(statuses, INCLUDED)
    if included & TRANS and not included & CIS:
        return f"the trial recruits {in_words(included)}, and names no cisgender group"
    if barred := registered & with_status(statuses, EXCLUDED):
        return f"{in_words(barred)} cannot take part"
    if registered != CIS and (unexpected := included & (BINARY | NONBINARY) - genders_of(registered)):
        return f"{in_words(unexpected)} can take part"
    return ""


def fitting_sex(statuses: Mapping[str, str]) -> str:
    """The value for the sex assigned at birth of everyone who may take part, or "" if that is nobody."""
    born = born_as(with_status(statuses, INCLUDED)) & CIS
    return next((sex for sex, groups in REGISTERED.items() if groups == born), "")
