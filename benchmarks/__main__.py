"""Run benchmarks and print each ratio beside its baseline. Exits with 1 if a target is missed."""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

import django

TOPICS = ("importing", "searching", "tagging", "recommending", "reading", "transparency", "drafting", "pages")
LONG_TOPICS = ("workers", "faults", "crowd", "growth")  # run by name


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument(
        "topics",
        nargs="*",
        default=TOPICS,
        help=f"default: {' '.join(TOPICS)}; also: {' '.join(LONG_TOPICS)}",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("TRIALDESIGN_DATA_DIR", scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "trialdesign.settings"
        django.setup()
        from trialdesign.commands import migrate

        migrate()
        missed = False
        for topic in options.topics:
            for comparison in importlib.import_module(f"benchmarks.{topic}").measure(options.data):
                print(comparison, flush=True)
                missed |= comparison.ratio < comparison.target
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
