"""Share one import among whichever workers are free.

The import's own job reads the files and leaves parts in a folder. Assistant jobs take parts from there, and so
does the import's job whenever they fall behind, so it never waits for a worker that may not exist. A part is
claimed by a file lock, which the system releases if its holder is killed.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from search.library.models import Import
from search.library.store import store_part
from search.records.parts import Part

BACKLOG = 12  # Parts that may wait on disk.


class SharedParts:
    def __init__(self, run: Import) -> None:
        self.run = run
        self.folder = settings.DATA_DIR / "imports" / str(run.pk)

    def offer(self, part: Part, call_for_help: Callable[[], object]) -> None:
        if self.run.parts.filter(number=part.number).exists():
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = self.folder / "unfinished"
        draft.write_bytes(part.to_bytes())
        draft.replace(self.folder / f"{part.number:08}.part")
        if len(self.waiting()) > BACKLOG // 2:
            call_for_help()
        while len(self.waiting()) > BACKLOG:
            self.take_one(wait=True)

    def waiting(self) -> list[Path]:
        try:
            return sorted(self.folder.glob("*.part"))
        except FileNotFoundError:  # The import has just ended.
            return []

    def take_one(self, *, wait: bool = False) -> bool:
        """Store the first part that nobody holds; failing that, with `wait`, see the first one through."""
        waiting = self.waiting()
        if any(self._take(path, blocking=False) for path in waiting):
            return True
        return wait and bool(waiting) and self._take(waiting[0], blocking=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _take(self, path: Path, *, blocking: bool) -> bool:
        try:
            with FileLock(path.with_suffix(".lock"), blocking=blocking), suppress(FileNotFoundError):
                store_part(self.run, Part.from_bytes(path.read_bytes()))
                path.unlink()
        except Timeout:
            return False
        return True
