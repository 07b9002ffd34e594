"""Importing the registry sample, index included, against a bare parse of its files.

Both sides read the unpacked files, and both are timed in CPU seconds, so threads earn nothing.
"""

import json
import os
import resource
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from benchmarks.harness import Comparison


def measure(data: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "files")
        with tarfile.open(data / "trials" / "registry.tar.xz") as archive:
            archive.extractall(files, filter="data")
        # An empty library of its own, set up beforehand so that migrating is not timed.
        environment = os.environ | {"TRIALDESIGN_DATA_DIR": str(Path(scratch, "data")), "DATABASE_URL": ""}
        _command_seconds(environment, "search_trials", "asthma")
        before = _bare_parse_seconds(files)
        first = _command_seconds(environment, "import_trials", str(files))
        baseline = (before + _bare_parse_seconds(files)) / 2
        yield Comparison("Import, index included", first, baseline, "bare lxml and json parse", 0.1)


def _bare_parse_seconds(folder: Path) -> float:
    start = time.process_time()
    for path in folder.rglob("*.xml"):
        etree.fromstring(path.read_bytes())
    for path in folder.rglob("*.json"):
        json.loads(path.read_bytes())
    return time.process_time() - start


def _command_seconds(environment: dict[str, str], *arguments: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    command = [sys.executable, "-m", "trialdesign", *arguments]
    subprocess.run(command, env=environment, stdout=sys.stderr, check=True)
    return used() - start
