"""Trains the encoder and the n-grams, once for each fold and then for the final model."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from transformers import AutoTokenizer

from transparency.training.batches import Example, prepare
from transparency.training.corpus import Article
from transparency.training.export import export
from transparency.training.finetune import average, best_device, finetune, mixed_precision
from transparency.training.network import Tagger
from transparency.training.recipe import Recipe
from transparency.training.wording import read_consort_tm, write_wording
from trialdesign.errors import UserError
from trialdesign.progress import Progress


class FirstStage:
    """Each training ends in a folder that `SignalReader` can load."""

    def __init__(
        self, recipe: Recipe, articles: Sequence[Article], checkpoints: Path, progress: Progress
    ) -> None:
        self.recipe, self.checkpoints, self.progress = recipe, checkpoints, progress
        self.allocation = read_consort_tm(recipe.consort_tm) if recipe.consort_tm else []
        progress("Loading the encoder")
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer
            encoder = self._untrained().encoder
        except (OSError, ValueError) as error:
            raise UserError(f"The encoder {recipe.encoder} could not be loaded: {error}") from error
        self._claim_checkpoints(articles)
        self.examples: dict[str, Example] = {}
        with mixed_precision(best_device()):
            for done, article in enumerate(articles):
                progress("Running the frozen layers", done, len(articles))
                self.examples[article.pmcid] = prepare(article, self.tokenizer, encoder)

    def train_fold(self, fold: int, articles: Sequence[Article]) -> Path:
        return self._train(
            f"fold-{fold}", self._untrained(), articles, self.recipe.epochs, self.recipe.rate, fold
        )

    def train_final(self, articles: Sequence[Article]) -> Path:
        """The folds' tuned weights share a start, so their average is a good one for the final model."""
        recipe, tagger = self.recipe, self._untrained()
        average(tagger, [self.checkpoints / f"fold-{fold}.pt" for fold in range(recipe.folds)])
        name = "final-with-valid" if recipe.include_valid else "final"
        return self._train(name, tagger, articles, recipe.final_epochs, recipe.rate / 2, recipe.folds)

    def _untrained(self) -> Tagger:
        torch.manual_seed(0)
        return Tagger(self.recipe.encoder, self.recipe.frozen_layers).to(best_device()).eval()

    def _train(
        self, name: str, tagger: Tagger, articles: Sequence[Article], epochs: int, rate: float, seed: int
    ) -> Path:
        finetune(
            tagger,
            [self.examples[article.pmcid] for article in articles],
            epochs=epochs,
            rate=rate,
            seed=seed,
            checkpoint=self.checkpoints / f"{name}.pt",
            progress=lambda stage, done=0, total=0: self.progress(f"{stage} ({name})", done, total),
        )
        self.progress(f"Exporting ({name})")
        folder = self.checkpoints / name
        folder.mkdir(exist_ok=True)
        export(tagger, self.tokenizer, folder)
        write_wording(articles, self.allocation, folder)
        return folder

    def _claim_checkpoints(self, articles: Sequence[Article]) -> None:
        """Resuming another run's checkpoints would give a model that is not what its manifest says."""
        run = asdict(self.recipe) | {"corpus": [a.pmcid for a in articles if a.split == "train"]}
        del run["consort_tm"], run["include_valid"]
        path = self.checkpoints / "run.json"
        if path.exists() and json.loads(path.read_text("utf-8")) != run:
            raise UserError(
                f"{self.checkpoints} holds a run with other options or articles. Use another folder."
            )
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(run), "utf-8")
