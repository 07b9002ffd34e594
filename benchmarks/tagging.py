"""Tagging the registry sample against a bare parse of its files, and a long text against a short one."""

import json
import tarfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from lxml import etree

from benchmarks.harness import Comparison, library
from gender.tagger import TrialText, tag
from search.models import Trial
from search.tagging.tags import TEXT_FIELDS

DENSE = (
    "Men or transgender women (assigned male at birth) who have sex with men, not including their partners, "
)


def measure(data: Path) -> Iterator[Comparison]:
    library(data)
    trials = [TrialText(*row) for row in Trial.objects.active().values_list(*TEXT_FIELDS)]
    with tarfile.open(data / "trials" / "registry.tar.xz") as archive:
        files = [(member.name, file.read()) for member in archive if (file := archive.extractfile(member))]

    def parse() -> None:
        for name, content in files:
            (json.loads if name.endswith(".json") else etree.fromstring)(content)

    def tag_all() -> None:
        for trial in trials:
            tag(trial).as_json()

    name = f"Tagging {len(trials):,} trials"
    yield Comparison(name, _seconds(tag_all), _seconds(parse), "bare lxml and json parse, from memory", 0.5)

    short, long = (TrialText(criteria=DENSE * times) for times in (200, 2000))
    tenfold = _seconds(lambda: [tag(short) for _ in range(10)])
    yield Comparison(
        "One sentence of 200,000 characters", _seconds(lambda: tag(long)), tenfold, "ten of 20,000", 0.7
    )


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
