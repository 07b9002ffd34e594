"""Tables that hold prose, as a protocol's synopsis does, are read. Tables of figures are not."""

from collections.abc import Iterator

from transparency.readers import wording
from transparency.readers.blocks import Block

Cell = list[Block]
LONGEST_LABEL = 80


def table_blocks(rows: list[list[Cell]]) -> Iterator[Block]:
    """A row of a label and its text becomes "Label: text", so that the text keeps its meaning."""
    rows = [[cell for cell in row if cell] for row in rows]
    if not _holds_prose(rows):
        return
    for row in rows:
        if len(row) > 1 and len(row[0]) == 1 and len(row[0][0].text) <= LONGEST_LABEL:
            label, first = row[0][0].text.rstrip(": "), row[1][0]
            if wording.LIST_MARKER.match(first.text):
                row[0][0].text = f"{label}:"
            else:
                first.text = f"{label}: {first.text}"
                row = row[1:]
        for cell in row:
            for block in cell:
                if len(row) > 1 or not block.level:
                    block.role = "text"
                yield block


def _holds_prose(rows: list[list[Cell]]) -> bool:
    """Judged without the first column, whose labels can be wordy in any table."""
    values = [" ".join(block.text for block in cell) for row in rows for cell in row[1:] or row]
    if not values:
        return False
    wordy = [value for value in values if sum(word[:2].isalpha() for word in value.split()) >= 6]
    if max(map(len, rows)) <= 2 and any(wording.STATEMENT.search(row[0][0].text) for row in rows if row):
        return bool(wordy) or any(wording.STATEMENT.search(value) for value in values)
    return len(wordy) >= len(values) / 4 and sum(map(len, wordy)) > sum(map(len, values)) * 0.6
