"""What a reader makes of a file before it is cut into sentences: headings and paragraphs."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from transparency.document import Box, Role

BULLETS = "•●○◦▪■□·‣⁃➢➤►✓\uf0b7\uf0a7\uf0d8\uf0fc"
_BULLET = re.compile(rf"^(?:[{BULLETS}]\s*|[-*+–]\s+)+")
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True))
_INVISIBLE = [*range(9), *range(14, 28), 0x7F, 0xAD, 0x200B, 0x2060, 0xFEFF, *range(0xD800, 0xE000)]
# Word and some PDFs store the Symbol font's signs as private characters.
_SYMBOLS = {
    chr(0xF000 + ord(key)): sign
    for key, sign in zip(
        "abcdefghiklmnpqrstwD£³±´»¹°×-<>=+()®", "αβχδεφγηικλμνπθρστωΔ≤≥±×≈≠°·−<>=+()→", strict=True
    )
}
PLAIN_CHARACTERS = str.maketrans(_LIGATURES | _SYMBOLS) | dict.fromkeys(_INVISIBLE)


class Look(NamedTuple):
    """How text is set. Headings that look alike are of one rank."""

    size: float = 0
    bold: bool = False
    italic: bool = False
    capitals: bool = False
    colour: int = 0
    family: str = ""
    run_in: bool = False


class Place(NamedTuple):
    """Where a word of a block's text stands on its page."""

    start: int
    end: int
    box: Box
    line: int

    def shifted(self, by: int) -> "Place":
        return self._replace(start=self.start + by, end=self.end + by)


@dataclass(slots=True)
class Block:
    text: str
    role: Role = "text"
    # A heading's depth from 1, where the file states it. Otherwise it is worked out from `look`.
    # A heading without text closes the open sections of its depth.
    level: int = 0
    look: Look = field(default_factory=Look)
    places: list[Place] = field(default_factory=list)
    # Such text goes wherever the caption above it goes.
    in_table: bool = False


def tidy(text: str) -> str:
    """One line of text, with single spaces, plain letters and one kind of bullet."""
    return _BULLET.sub("• ", " ".join(text.translate(PLAIN_CHARACTERS).split()))
