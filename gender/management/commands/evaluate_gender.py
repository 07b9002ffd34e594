from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from gender.evaluation import DATA, Figures, evaluate
from gender.files import read_path
from trialdesign.commands import Command as Base

FIGURES = {"accuracy": "accuracy", "macro_f1": "macro-F1", "groups_passed": "passed"}


class Command(Base):
    help = "Score the gender tagger, with and without its learned patterns, beside scikit-learn baselines."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            type=Path,
            nargs="*",
            default=sorted(DATA.glob("*.jsonl")),
            help="JSON Lines of cases labelled with `type` or `groups` (default: the shipped cases)",
        )

    def run(self, files: list[Path], **options: Any) -> None:
        for file in files:
            for figures in evaluate(read_path(file)):
                self.emit({"file": file.name} | figures, f"{file.name}: {_describe(figures)}")


def _describe(figures: Figures) -> str:
    scores = [f"{label} {figures[key]:.3f}" for key, label in FIGURES.items() if figures.get(key) is not None]
    right = figures["cases"] - len(figures["wrong"])
    return f"{figures['method']:<29} {right} of {figures['cases']} right, {', '.join(scores)}"
