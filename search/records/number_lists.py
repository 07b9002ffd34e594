"""The NCT numbers in the site's CSV export, or in any list that has them in a column."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from search.records.limits import MAX_RECORD_BYTES
from search.records.record import NCT_NUMBER, BadRecordError, distinct
from trialdesign.errors import UserError

_HEADER = re.compile(r"nct[ _]?(?:number|id)", re.IGNORECASE)
LINES_BEFORE_DATA = 50


def listed_numbers(stream: TextIO) -> list[str]:
    """Only one column counts: "Other IDs" and the descriptions name studies that were not asked for."""
    csv.field_size_limit(MAX_RECORD_BYTES)  # A large trial's sites overflow the default.
    lines = iter(lambda: stream.readline(MAX_RECORD_BYTES), "")
    top = _top_line(lines)
    separator = max(",;\t|", key=top.count)
    try:
        cells = next(csv.reader([top], delimiter=separator))
        if all(NCT_NUMBER.fullmatch(cell.strip()) for cell in cells):
            return distinct(number for text in chain([top], lines) for number in numbers_in(text))
        column = next(n for n, cell in enumerate(cells) if _HEADER.search(cell) or NCT_NUMBER.search(cell))
        rows = csv.reader(chain([top], lines), delimiter=separator)
        return distinct(
            number for row in rows for cell in row[column : column + 1] for number in numbers_in(cell)
        )
    except csv.Error as error:
        raise BadRecordError(f"The table is damaged: {error}.") from error


def numbers_in(text: str) -> list[str]:
    return distinct(number.upper() for number in re.findall(rf"(?i)\b{NCT_NUMBER.pattern}\b", text))


def typed_numbers(text: str) -> list[str]:
    """From numbers or links that a user pasted. A mistyped one is refused, not passed over."""
    for word in re.split(r"[\s,;|]+", text):
        if word and not numbers_in(word):
            raise UserError(f"“{word[:40]}” is not an NCT number, which is NCT followed by eight digits.")
    return numbers_in(text)


def _top_line(lines: Iterator[str]) -> str:
    """The header or, if there is none, the first row. A title may stand above it."""
    for text in islice(lines, LINES_BEFORE_DATA):
        cells = (cell.strip(" \"'\r\n\xa0") for cell in re.split(r"[,;\t|]", text))
        if any(_HEADER.fullmatch(cell) or NCT_NUMBER.fullmatch(cell) for cell in cells):
            return text
    raise BadRecordError("This is not a ClinicalTrials.gov export: expected XML, JSON, a zip or a tar.")
