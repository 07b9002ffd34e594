"""How long work reports its stage, without knowing whether a page or a terminal is listening."""

from typing import Protocol


class Progress(Protocol):
    def __call__(self, stage: str, done: int = 0, total: int = 0) -> None:
        """Report the stage. A total of 0 means that its length is unknown."""


def silent(stage: str, done: int = 0, total: int = 0) -> None:
    """A listener that ignores every report."""
