"""The data files beside this module."""

import hashlib
import tomllib
from importlib.resources import files

_SOURCES = {
    name: files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8")
    for name in ("words", "spellings", "synonyms")
}
WORDS = tomllib.loads(_SOURCES["words"])
SPELLINGS = tomllib.loads(_SOURCES["spellings"])
SYNONYMS = tomllib.loads(_SOURCES["synonyms"])

DIGEST = hashlib.sha256(repr((WORDS, SPELLINGS, SYNONYMS)).encode()).hexdigest()[:12]
"""Part of the index's version, since its terms and its names for conditions depend on these files."""
