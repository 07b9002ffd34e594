"""The command line of each process."""

import shutil
import sys
from pathlib import Path

from trialdesign.jobs import BATCH

PYTHON = (sys.executable, "-P", "-m")  # -P: a folder named `search` where we start must not be imported
BATCH_MEMORY_KB = 600_000  # a child that a training run left larger than this is replaced


def find_redis() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


def redis(program: str, socket: Path) -> list[str]:
    """A private Redis: no port, and nothing saved, since the database has every job."""
    listen = ["--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "700"]
    return [program, *listen, "--save", "", "--dir", str(socket.parent), "--logfile", "redis.log"]


def web(listener: int, processes: int) -> list[str]:
    size = ["--workers", str(processes), "--threads", "4"]
    limits = ["--graceful-timeout", "5", "--limit-request-line", "8190"]
    # Clients give up an idle connection first. At the default 2 s, a request can cross our closing of it.
    limits += ["--keep-alive", "120"]
    quiet = ["--log-level", "warning", "--no-control-socket"]
    return [*PYTHON, "gunicorn", "trialdesign.wsgi", "--bind", f"fd://{listener}", *size, *limits, *quiet]


def worker(queue: str, processes: int) -> list[str]:
    name = ["--queues", queue, "--hostname", f"{queue}@%h", "--concurrency", str(processes)]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    command = [*PYTHON, "celery", "--quiet", "--app", "trialdesign.celery", "worker", *name, *alone]
    if queue == BATCH:  # it yields the processor to whoever is waiting at a page
        return ["nice", *command, "--max-memory-per-child", str(BATCH_MEMORY_KB)]
    return command


def watcher() -> list[str]:
    return [*PYTHON, "trialdesign", "watch_jobs"]
