"""What the benchmarks share."""

import sys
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

    @property
    def ratio(self) -> float:
        return self.baseline / self.ours

    def __str__(self) -> str:
        verdict = "met" if self.ratio >= self.target else "MISSED"
        return (
            f"{self.name}: {self.ours:.4g} s; {self.baseline_name}: {self.baseline:.4g} s; "
            f"ratio {self.ratio:.3g}, wanted {self.target:.3g} ({verdict})"
        )


def library(data: Path) -> None:
    """Import the registry sample, unless the data folder has real trials already."""
    from search.models import Trial

    if not Trial.objects.filter(is_example=False).exists():
        call_command("import_trials", data / "trials" / "registry.tar.xz", stdout=sys.stderr)
