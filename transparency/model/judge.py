"""The second stage: small networks that turn first-stage scores into calibrated probabilities."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit


class Cases(NamedTuple):
    """Things to judge, each about one item."""

    features: NDArray[np.float32]
    items: NDArray[np.intp]


@dataclass(frozen=True)
class Judge:
    """All items share most of the weights, so a rare item is judged by what the common ones taught."""

    mean: NDArray
    scale: NDArray
    linear: NDArray  # per item
    bias: NDArray  # per item
    hidden: NDArray
    hidden_bias: NDArray  # per item
    output: NDArray

    def probability(self, cases: Cases) -> NDArray:
        features = (cases.features - self.mean) / self.scale
        hidden = np.maximum(0, features @ self.hidden + self.hidden_bias[cases.items])
        linear = np.einsum("ij,ij->i", features, self.linear[cases.items]) + self.bias[cases.items]
        return expit(linear + hidden @ self.output)


class Judges(NamedTuple):
    kind: Judge
    sentence: Judge
    article: Judge
    term: Judge

    def save(self, path: Path) -> None:
        arrays = {f"{level}.{name}": a for level, j in self._asdict().items() for name, a in vars(j).items()}
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> "Judges":
        with np.load(path) as saved:
            return cls(*(_judge(saved, level) for level in cls._fields))


def _judge(arrays: Mapping[str, NDArray], level: str) -> Judge:
    return Judge(*(arrays[f"{level}.{field.name}"] for field in fields(Judge)))
