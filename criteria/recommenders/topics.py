"""LDALR's first step: latent topics of the trials' PICO text."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from criteria.recommenders.words import NUMBERS, keep
from trialdesign.progress import Progress, silent

MAX_WORDS = 20_000
CHUNK = 1000
MIN_UPDATES = 30
"""A small library is read several times over, until its topics have been updated this often."""
ROUNDS = 30
BATCH = 32


@dataclass(frozen=True)
class Topics:
    columns: np.ndarray
    weights: np.ndarray
    """For each word of `columns`, its weight in each topic: gensim's `expElogbeta`, transposed."""

    @property
    def count(self) -> int:
        return self.weights.shape[1]

    def tokens(self, pico: csr_array) -> np.ndarray:
        """How many of each trial's words each topic accounts for."""
        return infer(keep(pico, self.columns), self.weights)

    def shares(self, tokens: np.ndarray) -> np.ndarray:
        smoothed = tokens + 1 / self.count
        return smoothed / smoothed.sum(axis=1, keepdims=True)


def infer(counts: csr_array, weights: np.ndarray) -> np.ndarray:
    """LDA's variational inference, as in gensim, but repeatable and for a batch of like-sized trials at once."""
    topics = weights.shape[1]
    tokens = np.zeros((counts.shape[0], topics), np.float32)
    by_length = np.argsort(np.diff(counts.indptr), kind="stable")
    for start in range(0, len(by_length), BATCH):
        rows = by_length[start : start + BATCH]
        lengths = counts.indptr[rows + 1] - counts.indptr[rows]
        steps = np.arange(lengths.max())
        filled = steps < lengths[:, None]
        places = np.where(filled, counts.indptr[rows, None] + steps, 0)
        times, by_word = counts.data[places] * filled, weights[counts.indices[places]]
        found = np.ones((len(rows), topics), np.float32)
        for _ in range(ROUNDS):
            belief = np.exp(digamma(found + 1 / topics))
            found = belief * np.vecmat(times / (np.matvec(by_word, belief) + 1e-20), by_word)
        tokens[rows] = found
    return tokens


def vocabulary(rows: csr_array, most: int, max_share: float = 1.0) -> np.ndarray:
    """The columns of the commonest words, without numbers."""
    held_by = np.bincount(rows.indices, minlength=NUMBERS)
    held_by[:NUMBERS] = 0
    held_by[held_by > max(max_share * rows.shape[0], 10)] = 0
    commonest = np.argsort(-held_by, kind="stable")[:most]
    return np.sort(commonest[held_by[commonest] >= min(2, held_by.max() or 1)])


def train_topics(pico: csr_array, count: int, progress: Progress = silent) -> Topics:
    from gensim.models import LdaModel  # Slow to import, and suggesting does not need it.
    from gensim.utils import FakeDict

    columns = vocabulary(pico, MAX_WORDS, max_share=0.3)
    counts = keep(pico, columns)
    chunks = np.array_split(np.arange(counts.shape[0]), -(-counts.shape[0] // CHUNK))
    model = LdaModel(num_topics=count, id2word=FakeDict(len(columns)), iterations=ROUNDS, random_state=0)
    updates = max(len(chunks), MIN_UPDATES)
    for update in range(updates):
        progress(f"Finding {count} topics", update, updates)
        chunk = counts[chunks[update % len(chunks)]].tolil()
        model.update([list(zip(*row, strict=True)) for row in zip(chunk.rows, chunk.data, strict=True)], eval_every=0)
    return Topics(columns, np.ascontiguousarray(model.expElogbeta.T))
