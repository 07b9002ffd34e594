"""Abbreviations and other names, looked up whatever their case, hyphens, plural or spelling."""

import re
from functools import cache, lru_cache

from search.query.spellings import american
from search.query.tokens import terms
from search.query.vocabulary import SYNONYMS

LONGEST_NAME = 8
"""In words."""

_WORD = re.compile(r"[^\W_]+(?:['’]s)?")
_IN_CAPITALS = re.compile(r"[b-z]|[ivx]{1,4}[abc]?|[a-z]+\d\w*")


@lru_cache(maxsize=4096)
def _key(name: str) -> tuple[str, ...]:
    return terms(american(name))


@cache
def _other_names() -> dict[tuple[str, ...], list[str]]:
    table = {_key(name): names for name, names in SYNONYMS["one_way"].items()}
    for group in SYNONYMS["same"]:
        table.update({_key(name): [other for other in group if other != name] for name in group})
    return table


def other_names(name: str) -> list[str]:
    if name[:1].lower() + name[1:] in SYNONYMS["everyday"]:
        return []
    return _other_names().get(_key(name), [])


@cache
def _first_names() -> dict[tuple[str, ...], str]:
    """Keyed by sorted terms, which makes "Carcinoma, Renal Cell" a renal cell carcinoma."""
    return {tuple(sorted(_key(name))): group[0] for group in SYNONYMS["same"] for name in group}


@cache
def _abbreviations() -> dict[str, str]:
    names = (name for group in SYNONYMS["same"] for name in group)
    words = (word for name in names for word in _WORD.findall(name))
    return {word.lower(): word for word in words if word[1:] != word[1:].lower() and word != "ALL"}


def _recased(word: re.Match[str]) -> str:
    return _abbreviations().get(word[0]) or (word[0].upper() if _IN_CAPITALS.fullmatch(word[0]) else word[0])


@lru_cache(maxsize=50_000)
def condition_name(condition: str) -> str:
    """One name for a condition however a record writes it, so that a filter counts its trials together."""
    name = _first_names().get(tuple(sorted(_key(condition))))
    name = name or _WORD.sub(_recased, " ".join(condition.lower().split())[:200])
    return name[:1].upper() + name[1:]
