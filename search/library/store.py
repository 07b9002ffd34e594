"""Turn records into trials and write them. Splitting and tagging come first, so the write lock is held briefly."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import asdict, dataclass
from datetime import date
from operator import attrgetter
from typing import TypeVar

import orjson
from django.db import connection, models
from django.utils import timezone

from search.library.models import Counts, Import, ImportPart
from search.library.state import new_revision
from search.models import Library, Trial
from search.records.parts import Part
from search.records.record import Record, Skipped
from search.tagging.tags import apply_corrections, tag_trials
from trialdesign.text.criteria import Criterion, split_criteria

DATES = ("start_date", "first_submitted", "last_updated")
WOULD_LOSE_CRITERIA = "This copy has no eligibility criteria, so the library's fuller copy was kept."

Copy = TypeVar("Copy", Record, Trial)


@dataclass(frozen=True)
class Held:
    """What the library knows of its copy of a study."""

    edition: str
    digest: str


def store_part(run: Import, part: Part) -> None:
    """Idempotent, and safe beside other workers: what to write is decided again once the lock is held."""
    if run.parts.filter(number=part.number).exists():
        return
    latest = {record.id: record for record in sorted(part.records, key=_rank)}
    newer = _newer(latest.values(), _held(latest))
    poorer = _with_criteria([record.id for record in newer if not record.criteria_text])
    skipped = part.skipped + [Skipped(trial_id, WOULD_LOSE_CRITERIA) for trial_id in poorer]
    trials = build_trials(record for record in newer if record.id not in poorer)

    def note(counts: Counts) -> None:
        counts.unchanged = len(part.records) - len(poorer) - counts.added - counts.updated
        lists = {
            "skipped": [asdict(entry) for entry in skipped],
            "listed": part.listed,
            "cursor": part.cursor,
        }
        ImportPart.objects.get_or_create(run=run, number=part.number, defaults=asdict(counts) | lists)

    _write_newer(trials, note)


def build_trials(records: Iterable[Record]) -> list[Trial]:
    trials = []
    for record in records:
        criteria = split_criteria(record.criteria_text)
        fields = {name: value for name, value in vars(record).items() if name != "size"}
        fields |= {name: date.fromisoformat(fields[name]) for name in DATES if fields[name]}
        dated = fields["start_date"] or fields["first_submitted"]
        trials.append(
            Trial(
                **fields,
                year=dated.year if dated else None,
                inclusion=_as_json(criteria.inclusion),
                exclusion=_as_json(criteria.exclusion),
            )
        )
    tag_trials(trials)
    return trials


def write_trials(trials: list[Trial], library: Library) -> None:
    """Insert or replace, inside `new_revision`.

    `bulk_create` sends the same statement, but takes four times as long to prepare it, with the lock held.
    """
    apply_corrections(trials)  # Again: a user may have made one since the trials were tagged.
    fields = Trial._meta.concrete_fields
    columns = [connection.ops.quote_name(field.attname) for field in fields]
    values = attrgetter(*(field.attname for field in fields))
    json_columns = [n for n, field in enumerate(fields) if isinstance(field, models.JSONField)]
    rows = []
    for trial in trials:
        trial.revision = library.revision
        rows.append(row := list(values(trial)))
        for n in json_columns:
            row[n] = orjson.dumps(row[n]).decode()
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {Trial._meta.db_table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))}) "
            f"ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = excluded.{name}' for name in columns[1:])}",
            rows,
        )


def _write_newer(trials: list[Trial], note: Callable[[Counts], None]) -> None:
    if not trials:
        note(Counts())
        return
    with new_revision() as library:
        held = _held([trial.id for trial in trials])
        trials = _newer(trials, held)
        write_trials(trials, library)
        added = sum(trial.id not in held for trial in trials)
        days = [trial.last_updated for trial in trials]
        library.size += added
        library.changed_at = timezone.now()
        library.newest_record = max(filter(None, [*days, library.newest_record]), default=None)
        note(Counts(added, len(trials) - added, without_criteria=sum(not t.criteria_text for t in trials)))


def _rank(record: Record) -> tuple[bool, str]:
    return bool(record.criteria_text), record.edition


def _held(ids: Collection[str]) -> dict[str, Held]:
    rows = Trial.objects.filter(id__in=ids).values_list("id", "edition", "digest")
    return {trial_id: Held(edition, digest) for trial_id, edition, digest in rows}


def _newer(copies: Iterable[Copy], held: dict[str, Held]) -> list[Copy]:
    """Those that the library lacks, or that differ from its copy and are not older."""
    return [
        copy
        for copy in copies
        if not (old := held.get(copy.id)) or (copy.digest != old.digest and copy.edition >= old.edition)
    ]


def _with_criteria(ids: list[str]) -> list[str]:
    return sorted(Trial.objects.filter(id__in=ids).exclude(criteria_text="").values_list("id", flat=True))


def _as_json(criteria: list[Criterion]) -> list[dict[str, str]]:
    return [{"text": criterion.text, "cohort": criterion.cohort} for criterion in criteria]
