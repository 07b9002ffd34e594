"""Read a file of many trials: CSV, JSON Lines or JSON, with the columns under any of their usual names."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from gender.tagger import TrialText
from trialdesign.errors import UserError
from trialdesign.text.decoding import decode

MAX_BYTES = 200 * 2**20
MAX_TRIALS = 100_000
MAX_CHARACTERS = 200_000  # of one trial
MAX_DEPTH = 4  # the registry's JSON keeps these fields three objects down
LINES_BEFORE_HEADER = 50

# Compared in lower case, without spaces or punctuation. An earlier name wins over a later one.
NAMES = {
    "id": ("nctid", "id", "nctnumber", "nct", "trialid", "studyid"),
    "sex": ("sex", "sexes", "sexeseligible", "sexeseligibleforstudy", "registeredsex", "gender"),
    "title": ("brieftitle", "title", "studytitle", "officialtitle"),
    "description": ("briefsummary", "summary", "description"),
    "population": ("population", "studypopulation"),
    "gender_description": ("genderdescription", "gendereligibilitydescription"),
    "criteria": ("criteria", "eligibilitycriteria", "eligibility", "criteriatext", "text"),
    "inclusion": ("inclusion", "inclusioncriteria"),
    "exclusion": ("exclusion", "exclusioncriteria"),
}
CRITERIA_NAMES = {*NAMES["criteria"], *NAMES["inclusion"], *NAMES["exclusion"]}
SEXES = {
    **dict.fromkeys(("", "na", "none", "null", "unknown", "notstated"), ""),
    **dict.fromkeys(("all", "both", "any", "mf", "maleandfemale", "femaleandmale"), "all"),
    **dict.fromkeys(("female", "females", "f", "women"), "female"),
    **dict.fromkeys(("male", "males", "m", "men"), "male"),
}
_UNREADABLE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"\x1f\x8b")


@dataclass(frozen=True)
class Case:
    id: str
    trial: TrialText
    record: dict[str, Any]  # as the file has it, labels and all


def read_path(path: Path) -> list[Case]:
    with path.open("rb") as file:
        return read_cases(file.read(MAX_BYTES + 1))


def read_cases(data: bytes) -> list[Case]:
    if len(data) > MAX_BYTES:
        raise UserError(f"The file is larger than {MAX_BYTES // 2**20} MB. Split it into several.")
    if data.startswith(_UNREADABLE):
        raise UserError(
            "This is a workbook, a PDF or an archive. Save the trials as CSV, JSON Lines or JSON."
        )
    text = decode(data).replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise UserError("The file is empty.")
    records = _json_records(text) if re.match(r"\s*[\[{]", text) else _csv_records(text)
    cases = [_case(record, number) for number, record in enumerate(islice(records, MAX_TRIALS + 1), start=1)]
    if len(cases) > MAX_TRIALS:
        raise UserError(f"The file holds more than {MAX_TRIALS:,} trials. Split it into several.")
    if not cases:
        raise UserError("The file holds no trials.")
    if all(case.trial == TrialText(sex=case.trial.sex) for case in cases):
        raise UserError("No trial in the file has any text. Put the eligibility criteria under “criteria”.")
    return cases


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _json_records(text: str) -> Iterator[Any]:
    """One value after another, which covers JSON Lines, an array and a page of the registry's API."""
    decoder, blank = json.JSONDecoder(strict=False), re.compile(r"\s*")
    at = len(text) - len(text.lstrip())
    while at < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except json.JSONDecodeError as error:
            raise UserError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
        except (RecursionError, ValueError) as error:
            raise UserError("The JSON is nested too deeply, or holds a number that is too long.") from error
        at += len(blank.match(text, at)[0])  # type: ignore[index]
        if isinstance(value, dict):
            value = value.get("studies", value.get("trials", value))
        yield from value if isinstance(value, list) else [value]


def _csv_records(text: str) -> Iterator[dict[str, str]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    lines = io.StringIO(text)
    header, separator = _header(lines)
    rows = (row for row in csv.reader(lines, delimiter=separator, strict=True) if "".join(row).strip())
    number = 0
    try:
        for number, row in enumerate(rows, start=1):
            if "".join(row[len(header) :]).strip():
                raise UserError(
                    f"Trial {number} has more cells than the header. "
                    "Text with a separator or a line break in it must stand in double quotes."
                )
            yield dict(zip(header, row, strict=False))
    except csv.Error as error:
        raise UserError(
            f"Trial {number + 1} has a quotation mark that is not closed or not doubled."
        ) from error


def _header(lines: Iterator[str]) -> tuple[list[str], str]:
    """The first line with a column for criteria, and its separator. A title may stand above it."""
    for line in islice(lines, LINES_BEFORE_HEADER):
        separator = max(",;\t|", key=line.count)
        header = next(csv.reader([line[:10_000]], delimiter=separator), [])
        if CRITERIA_NAMES.intersection(map(_plain, header)):
            return header, separator
    raise UserError(
        "The file is not JSON, and has no column named “criteria”, or “inclusion” and “exclusion”. "
        "ClinicalTrials.gov leaves the criteria out of its CSV download: choose JSON there."
    )


def _case(record: Any, number: int) -> Case:
    if not isinstance(record, dict):
        raise UserError(f"Trial {number} is not an object with fields such as “criteria”.")
    values = _flatten(record, MAX_DEPTH)
    fields = {field: next(filter(None, map(values.get, names)), "") for field, names in NAMES.items()}
    if sum(map(len, fields.values())) > MAX_CHARACTERS:
        raise UserError(f"Trial {number} has more than {MAX_CHARACTERS:,} characters.")
    name, sex = fields.pop("id") or str(number), fields.pop("sex")
    if _plain(sex) not in SEXES:
        raise UserError(
            f"Trial {number} has the sex “{sex[:40]}”. Use All, Female or Male, or leave it empty."
        )
    for side in ("inclusion", "exclusion"):
        if listed := fields.pop(side):
            fields["criteria"] += f"\n\n{side.capitalize()} Criteria:\n\n{listed}"
    return Case(name, TrialText(sex=SEXES[_plain(sex)], **fields), record)


def _flatten(record: dict[str, Any], depth: int) -> dict[str, str]:
    """The text under each name. Outer fields win over nested ones."""
    values: dict[str, str] = {}
    nested: dict[str, str] = {}
    for name, value in record.items():
        if isinstance(value, list) and all(isinstance(line, str) for line in value):
            value = "\n".join(f"* {line}" for line in value)
        if isinstance(value, dict) and depth:
            nested |= _flatten(value, depth - 1)
        elif isinstance(value, str | int):
            # JSON can spell what no database stores: NUL, and half of a surrogate pair.
            text = str(value).replace("\0", "").encode(errors="replace").decode()
            values.setdefault(_plain(name), text.strip())
    return nested | values
