"""The checklist items that the model knows, in the order of its outputs."""

import tomllib
from pathlib import Path

_USES: dict[str, list[str]] = tomllib.loads(Path(__file__).with_name("items.toml").read_text("utf-8"))

STRUCTURED_ABSTRACT = "2_Abstract_structured"

ITEMS = tuple(_USES)
SENTENCE_ITEMS = tuple(item for item in ITEMS if item != STRUCTURED_ABSTRACT)
TERM_ITEMS = tuple(item for item in ITEMS if "terms" in _USES[item])
SPIRIT_ITEMS = tuple(item for item in ITEMS if "spirit" in _USES[item])
CONSORT_ITEMS = tuple(item for item in ITEMS if "consort" in _USES[item])
TITLE_ITEMS = tuple(item for item in ITEMS if "_Title_" in item)

COLUMN = {item: column for column, item in enumerate(SENTENCE_ITEMS)}
