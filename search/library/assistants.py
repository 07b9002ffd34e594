"""Processes that assist a command's import on the machine's other cores, as workers assist a job's."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import django
from django.db import DatabaseError

from trialdesign.errors import UserError
from trialdesign.progress import silent

MOST_ASSISTANTS = 2  # Reading is a third of the work, so more would only wait for the process that reads.


@contextmanager
def local_assistants(import_id: int) -> Iterator[Callable[[], None]]:
    """Gives the function that calls for help. Nothing starts before that, so a small import pays nothing."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    command = [sys.executable, "-P", "-m", __name__, str(import_id), str(os.getpid())]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    started: list[subprocess.Popen[bytes]] = []

    def call_for_help() -> None:
        if len(started) < min(cores - 1, MOST_ASSISTANTS):
            started.append(
                subprocess.Popen([*command, str(len(started))], env=environment, stdin=subprocess.DEVNULL)
            )

    try:
        yield call_for_help
    finally:
        for process in started:
            process.kill()  # Safe at any moment: each part is one transaction.
            process.wait()


def _assist(import_id: int, parent: int, rank: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    django.setup()
    from search.library.models import Import
    from search.library.sharing import SharedParts

    # The import meets the same trouble, a full disk say, when it takes the part over, and reports it.
    with suppress(UserError, OSError, DatabaseError):
        shared = SharedParts(Import.objects.get(pk=import_id))
        while os.getppid() == parent:
            shared.assist(silent, indexes=rank == 0)  # Indexing takes memory in each process that does it.
            time.sleep(0.05)


if __name__ == "__main__":
    _assist(*map(int, sys.argv[1:]))
