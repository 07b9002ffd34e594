"""The consensus ranker: a small network, trained by hiding trials and guessing their criteria."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from criteria.recommenders.signals import MATCH

LEVELS = (MATCH, 0.35, 0.8)
"""It learns the chance of a match, and of a looser and a closer likeness."""
MIN_MATCHES = 500


@dataclass(frozen=True)
class Ranker:
    centre: np.ndarray
    spread: np.ndarray
    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray

    def chances(self, signals: np.ndarray) -> np.ndarray:
        """For each candidate, a column per level."""
        # Clipped, so that a ring unlike any seen in training cannot send a chance to an extreme.
        standard = np.clip((signals - self.centre) / self.spread, -8, 8)
        return expit(np.maximum(standard @ self.first + self.first_bias, 0) @ self.second + self.second_bias)


def train_ranker(signals: np.ndarray, cosines: np.ndarray) -> Ranker | None:
    """`cosines` has each candidate's best with the hidden trial's criteria. Too few matches teach nothing."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    if (cosines >= MATCH).sum() < MIN_MATCHES:
        return None
    centre, spread = signals.mean(axis=0), np.maximum(signals.std(axis=0), 0.01)
    standard, labels = np.clip((signals - centre) / spread, -8, 8), cosines[:, None] >= LEVELS
    network = MLPClassifier(
        (96,), alpha=0.02, batch_size=512, learning_rate_init=0.003, max_iter=8, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # It stops early by design.
        network.fit(standard, labels)
        # Large batches quieten the last steps.
        network.set_params(warm_start=True, batch_size=min(8192, len(labels)), max_iter=4).fit(
            standard, labels
        )
    (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
    return Ranker(centre, spread, first, first_bias, second, second_bias)
