"""Import files into the library. Commands and workers both come through here."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from django.utils import timezone

from search.index import ensure_current
from search.library.models import Import
from search.library.sharing import SharedParts
from search.records.files import RecordFiles
from search.records.parts import in_parts
from trialdesign.errors import UserError
from trialdesign.progress import Progress

READING = "Reading trials"


def import_files(
    run: Import, files: RecordFiles, progress: Progress, call_for_help: Callable[[], object] = lambda: None
) -> None:
    """Running it again on the same files goes on where it stopped."""
    shared = SharedParts(run)
    gc.set_threshold(50_000)  # A part is that many small objects, none of them in a cycle.
    with finishing(run, progress):
        try:
            progress(READING, 0, 100)
            for part in in_parts(files):
                shared.offer(part, call_for_help)
                progress(READING, int(100 * files.share_read), 100)
            shared.finish(progress)
        finally:
            shared.clear()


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
