"""Import files into the library. Commands and workers both come through here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from django.utils import timezone

from search.index import ensure_current
from search.library.models import Import
from search.library.store import store_part
from search.records.files import RecordFiles
from search.records.parts import Part, in_parts
from trialdesign.errors import UserError
from trialdesign.progress import Progress


def import_files(run: Import, files: RecordFiles, progress: Progress) -> None:
    with finishing(run, progress):
        read_parts(files, progress, partial(store_part, run))


def read_parts(files: RecordFiles, progress: Progress, take: Callable[[Part], None]) -> None:
    stage = "Reading trials"
    progress(stage, 0, 100)
    for part in in_parts(files):
        take(part)
        progress(stage, int(100 * files.share_read), 100)


@contextmanager
def finishing(run: Import, progress: Progress) -> Iterator[None]:
    """Index what was stored, also if the rest was refused. After a kill, the index catches up by itself."""
    try:
        yield
    except UserError:
        with suppress(UserError):  # The first reason is the one to report.
            ensure_current(progress)
        raise
    ensure_current(progress)
    run.finished = timezone.now()
    run.save(update_fields=["finished"])
