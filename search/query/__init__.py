"""The query language: what a clinician types, read into a tree that any engine could run. No Django."""

from collections.abc import Collection
from dataclasses import dataclass

from search.query.expansion import Expander, Expansion, InUse
from search.query.parser import parse
from search.query.syntax import Node, QueryError, TrialIds, wanted

__all__ = ["Expansion", "Query", "QueryError", "read_query"]


@dataclass(frozen=True)
class Query:
    tree: Node | None
    """None for a blank query, which matches every trial."""
    expansions: list[Expansion]
    notes: list[str]

    @property
    def wanted_ids(self) -> list[str]:
        """The trials that the query names by number."""
        return [trial_id for node in wanted(self.tree) if isinstance(node, TrialIds) for trial_id in node.ids]


def read_query(text: str, *, in_use: InUse, off: Collection[str] = ()) -> Query:
    """Parse and expand, leaving out the expansions whose keys are in `off`. Raises QueryError with a hint."""
    tree, notes = parse(text)
    expander = Expander(in_use, off)
    return Query(tree and expander.expand(tree), list(expander.expansions.values()), notes)
