from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from transparency.model import load_model
from trialdesign.commands import Command as BaseCommand
from trialdesign.errors import UserError


class Command(BaseCommand):
    help = "Score the transparency model on a split of SPIRIT-CONSORT-TM: per item, and per checklist."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", type=Path, help="the corpus's folder, in its published layout")
        parser.add_argument("--split", default="valid", help="train, valid (the default) or test")
        parser.add_argument("--model", type=Path, help="a model folder; by default, the model in use")

    def run(self, *args: Any, **options: Any) -> None:
        from transparency.training.corpus import read_corpus
        from transparency.training.evaluation import as_text, evaluate

        split = options["split"]
        articles = [article for article in read_corpus(options["corpus"]) if article.split == split]
        if not articles:
            raise UserError(f"The corpus in {options['corpus']} has no split called {split!r}.")
        model = load_model(options["model"] or settings.TRANSPARENCY_MODEL)
        seen = split in model.trained_on
        record = {"model": model.version, "split": split, "seen_in_training": seen}
        record |= evaluate(model, articles, self.progress)
        caution = " The model was trained on this split, so these figures flatter it." if seen else ""
        self.emit(record, f"Model {model.version} on the {split} split.{caution}\n{as_text(record)}")
