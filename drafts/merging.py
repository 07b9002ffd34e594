"""Applies one editor's changes to a draft that others may have changed, overwriting nothing unseen."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from drafts.content import MAX_CELLS, Cell, Cells, check_cell_size, check_size, clean_cell, size_of
from trialdesign.errors import UserError

MAX_BASES = 20


@dataclass(frozen=True)
class Change:
    """A cell's new value, and what the editor knew it to hold before.

    There are several `bases` after a lost connection: the editor cannot tell which of its attempts arrived.
    """

    key: str
    value: Cell
    bases: tuple[Cell, ...] = (None,)
    # The editor saw a conflict, and chose to replace the other text.
    overrules: bool = False


@dataclass
class Outcome:
    cells: Cells
    conflicts: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)


class Conflict(Exception):
    pass


def read_changes(records: object) -> list[Change]:
    """Changes as the page sends them."""
    if not isinstance(records, list) or len(records) > MAX_CELLS:
        raise UserError("The changes could not be read. Reload the page.")
    changes = []
    for record in records:
        match record:
            case {"key": str(key), "value": value, "bases": list(bases)} if 0 < len(bases) <= MAX_BASES:
                cleaned = tuple(clean_cell(key, base) for base in bases)
                changes.append(Change(key, clean_cell(key, value), cleaned, bool(record.get("overrules"))))
            case _:
                raise UserError("The changes could not be read. Reload the page.")
    return changes


def merge(cells: Cells, changes: Iterable[Change]) -> Outcome:
    """Apply what can be applied. One conflict or overlong field does not hold back the rest."""
    outcome, grown = Outcome(dict(cells)), []
    for change in changes:
        current = outcome.cells.get(change.key)
        try:
            check_cell_size(change.value)
            merged = _merge_cell(current, change)
        except Conflict:
            outcome.conflicts.append(change.key)
        except UserError as error:
            outcome.refused[change.key] = str(error)
        else:
            _put(outcome.cells, change.key, merged)
            if merged is not None and (current is None or size_of(merged) > size_of(current)):
                grown.append(change.key)
    try:
        check_size(outcome.cells)
    except UserError as error:
        for key in grown:
            _put(outcome.cells, key, cells.get(key))
            outcome.refused[key] = str(error)
    return outcome


def _merge_cell(current: Cell, change: Change) -> Cell:
    if current == change.value or current in change.bases:
        return change.value
    base, mine = change.bases[0], change.value
    if (
        len(change.bases) == 1
        and isinstance(current, dict)
        and isinstance(base, dict)
        and isinstance(mine, dict)
    ):
        # One person may reword a criterion while another moves it or writes its rationale.
        changed = {name: value for name, value in mine.items() if value != base[name]}
        if all(current[name] in (base[name], value) for name, value in changed.items()):
            return current | changed
    raise Conflict


def _put(cells: Cells, key: str, cell: Cell) -> None:
    if cell is None:
        cells.pop(key, None)
    else:
        cells[key] = cell
