"""Writes the tagger as ONNX graphs, with the encoder's weights as 8-bit integers."""

import logging
import tempfile
import warnings
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer

from transparency.model.items import SENTENCE_ITEMS
from transparency.model.outline import FLAGS
from transparency.training.network import Tagger


def export(tagger: Tagger, tokenizer: Tokenizer, folder: Path) -> None:
    device = tagger.encoder.model.device
    tagger.eval().cpu()
    ids, mask = torch.full((2, 8), 5), torch.ones(2, 8, dtype=torch.long)
    mask[1, 5:] = 0
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch) / "encoder.onnx"
        _trace(tagger, {"ids": ids, "mask": mask}, ["vectors", "scores", "terms"], full)
        logging.disable(logging.WARNING)  # the quantiser advises on options through the root logger
        try:
            # Seven of the eight bits: the full range overflows on x86 processors without VNNI.
            quantize_dynamic(
                full,
                folder / "encoder.onnx",
                weight_type=QuantType.QInt8,
                per_channel=True,
                reduce_range=True,
            )
        finally:
            logging.disable(logging.NOTSET)
    width = tagger.encoder.width
    widths = {"vectors": width, "scores": len(SENTENCE_ITEMS), "headings": 3 * width, "flags": len(FLAGS)}
    inputs = {name: torch.zeros(1, 5, size) for name, size in widths.items()}
    _trace(tagger.context, inputs, ["in_context"], folder / "context.onnx")
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    tagger.to(device)


def _trace(module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], path: Path) -> None:
    with warnings.catch_warnings(action="ignore"):  # about tracing in general, and the exporter's successor
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {0: "batch", 1: "length"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
