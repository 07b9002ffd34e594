"""What the benchmarks share."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from django.core.management import call_command


@dataclass(frozen=True)
class Comparison:
    """Two times in seconds, taken in one run, and the least wanted ratio of the baseline's to ours."""

    name: str
    ours: float
    baseline: float
    baseline_name: str
    target: float
    unit: str = "s"

    @property
    def ratio(self) -> float:
        return self.baseline / self.ours

    def __str__(self) -> str:
        verdict = "met" if self.ratio >= self.target else "MISSED"
        return (
            f"{self.name}: {self.ours:.4g} {self.unit}; "
            f"{self.baseline_name}: {self.baseline:.4g} {self.unit}; "
            f"ratio {self.ratio:.3g}, wanted {self.target:.3g} ({verdict})"
        )


@dataclass(frozen=True)
class Cost:
    seconds: float
    bytes: int
    output: str


def cost_of(command: Sequence[str], environment: Mapping[str, str] | None = None) -> Cost:
    """The processor time and peak memory of a program, which must succeed."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed.\n{output[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output)


def library(data: Path) -> None:
    """Import the registry sample, unless the data folder has real trials already."""
    from search.models import Trial

    if not Trial.objects.filter(is_example=False).exists():
        call_command("import_trials", data / "trials" / "registry.tar.xz", stdout=sys.stderr)
