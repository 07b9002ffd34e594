"""A whole report, from file to verdicts, against the paper's inference on the same cores."""

import io
import json
import time
from collections.abc import Iterator
from pathlib import Path

from django.core.management import call_command

from benchmarks.harness import Comparison

PAPER_TOKENS = 388
PAPER_BATCH = 4
TIMED_BATCHES = 4


def measure(data: Path) -> Iterator[Comparison]:
    files = sorted((data / "transparency" / "valid").glob("*.md"))
    output = io.StringIO()
    start = time.perf_counter()
    call_command("check_manuscript", *files, "--json", stdout=output, stderr=io.StringIO())
    ours = time.perf_counter() - start
    sentences = sum(len(json.loads(line)["sentences"]) for line in output.getvalue().splitlines())
    yield Comparison(
        name=f"A report on {sentences // len(files)} sentences (mean of {len(files)}, with loading)",
        ours=ours / len(files),
        baseline=_paper_seconds_per_sentence() * sentences / len(files),
        baseline_name=f"BERT-base in fp32 at {PAPER_TOKENS} tokens a sentence",
        target=50,
    )


def _paper_seconds_per_sentence() -> float:
    """Padding makes every sentence cost the same, whatever the weights, so a few batches are enough."""
    import torch
    from transformers import BertConfig, BertModel

    from transparency.model.neural import threads

    torch.set_num_threads(threads())
    model = BertModel(BertConfig()).eval()
    ids = torch.randint(1000, 20000, (PAPER_BATCH, PAPER_TOKENS))
    with torch.inference_mode():
        model(ids)
        start = time.perf_counter()
        for _ in range(TIMED_BATCHES):
            model(ids)
    return (time.perf_counter() - start) / (TIMED_BATCHES * PAPER_BATCH)
