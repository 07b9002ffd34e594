"""Share one import among whichever workers or cores are free.

The import itself reads the files and leaves parts in a folder. Assistants take parts from there, and so does
the import whenever they fall behind, so it never waits for a helper that may not exist. A part is claimed by
a file lock, which the system releases if its holder is killed.
"""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from search.index import ensure_current
from search.library.models import Import
from search.library.store import store_part
from search.records.parts import Part
from trialdesign.errors import UserError
from trialdesign.progress import Progress

BACKLOG = 8  # Parts that may wait on disk.
INDEX_EVERY = 8  # Parts that an assistant stores before it indexes, which leaves less to do at the end.
ABANDONED_AFTER = 24 * 3600


class SharedParts:
    def __init__(self, run: Import) -> None:
        self.run = run
        self.folder = settings.DATA_DIR / "imports" / str(run.pk)
        self.offered = self.assisted = 0

    def offer(self, part: Part, call_for_help: Callable[[], object]) -> None:
        self.offered += 1
        if self.run.parts.filter(number=part.number).exists():
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / "unfinished"
        draft.write_bytes(part.to_bytes())
        draft.replace(self.folder / f"{part.number:08}.part")
        if len(self._waiting()) > BACKLOG // 2:
            call_for_help()
        while len(self._waiting()) > BACKLOG:
            self._take_one(wait=True)

    def finish(self, progress: Progress) -> None:
        while self._take_one(wait=True):
            progress("Storing the last trials")
        if self.run.parts.count() != self.offered:
            raise UserError("Some working files were removed during the import. Try again to finish it.")

    def assist(self, progress: Progress, *, indexes: bool = True) -> None:
        """Store parts until none is free."""
        while self._take_one(wait=False):
            progress("Storing trials")
            self.assisted += 1
            if indexes and self.assisted % INDEX_EVERY == 0:
                ensure_current(progress)

    def clear(self) -> None:
        """Remove this import's folder, and any that a killed import left behind."""
        for folder in self.folder.parent.glob("*"):
            with suppress(FileNotFoundError):
                if folder == self.folder or time.time() - folder.stat().st_mtime > ABANDONED_AFTER:
                    shutil.rmtree(folder, ignore_errors=True)

    def _waiting(self) -> list[Path]:
        try:
            return sorted(self.folder.glob("*.part"))
        except FileNotFoundError:  # The import has just ended.
            return []

    def _take_one(self, *, wait: bool) -> bool:
        """Store the first part that nobody holds; failing that, with `wait`, see the first one through."""
        waiting = self._waiting()
        if any(self._take(path, blocking=False) for path in waiting):
            return True
        return wait and bool(waiting) and self._take(waiting[0], blocking=True)

    def _take(self, path: Path, *, blocking: bool) -> bool:
        try:
            with FileLock(path.with_suffix(".lock"), blocking=blocking):
                if path.exists():
                    store_part(self.run, Part.from_bytes(path.read_bytes()))
                    path.unlink(missing_ok=True)
        except Timeout:
            return False
        return True
