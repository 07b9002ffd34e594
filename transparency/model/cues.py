"""Matches each item's cue phrases."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from transparency.model.items import COLUMN


class Cues:
    def __init__(self, phrases: Mapping[str, Sequence[str]]) -> None:
        self._patterns = {
            COLUMN[item]: re.compile("|".join(patterns).replace(" ~ ", ".{0,80}"))
            for item, patterns in phrases.items()
        }

    def match(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        """Texts by items: whether the text holds one of the item's cues."""
        found = np.zeros((len(texts), len(COLUMN)), dtype=bool)
        lowered = [text.lower() for text in texts]
        for column, pattern in self._patterns.items():
            found[:, column] = [pattern.search(text) is not None for text in lowered]
        return found
