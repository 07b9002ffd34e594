"""Fits the second stage, on signals from first-stage models that never saw the article in question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from transparency.model.decide import judge_kind, judge_sentences
from transparency.model.features import article_cases, kind_case, sentence_cases
from transparency.model.items import SENTENCE_ITEMS
from transparency.model.judge import Cases, Judge, Judges
from transparency.model.neural import Encoded
from transparency.model.signals import SignalReader, Signals
from transparency.model.terms import term_cases
from transparency.training.corpus import Article
from transparency.training.metrics import letters_only

BARE_WEIGHT = 0.25


@dataclass(frozen=True)
class Reading:
    """An article's signals as published, and as a plain text without headings would give them."""

    article: Article
    signals: Signals
    bare: Signals


class Lesson(NamedTuple):
    cases: Cases
    truth: NDArray
    weights: NDArray


class Capacity(NamedTuple):
    hidden: int
    item_penalty: float  # pulls each item's own weights towards the shared ones
    steps: int


KIND = Capacity(hidden=0, item_penalty=1, steps=200)
SENTENCE = Capacity(hidden=96, item_penalty=25, steps=2500)
ARTICLE = Capacity(hidden=0, item_penalty=2, steps=800)
TERM = Capacity(hidden=48, item_penalty=15, steps=1000)


def read_article(article: Article, reader: SignalReader) -> Reading:
    known: dict[str, Encoded] = {}
    bare = [s if s.role == "title" else replace(s, section=(), role="text") for s in article.sentences]
    return Reading(article, reader.read(article.sentences, known=known), reader.read(bare, known=known))


def fit_judges(readings: Sequence[Reading]) -> Judges:
    kind = fit(
        (_lesson(kind_case(s), [r.article.kind == "results"]) for r in readings for s in (r.signals, r.bare)),
        KIND,
    )
    sentence = fit((lesson for reading in readings for lesson in _sentence_lessons(reading, kind)), SENTENCE)
    articles, terms = [], []
    for reading in readings:
        article, signals = reading.article, reading.signals
        probabilities = judge_sentences(signals, judge_kind(signals, kind), sentence)
        reported = [item in article.reported for item in SENTENCE_ITEMS]
        articles.append(_lesson(article_cases(signals, probabilities), reported))
        spans, cases = term_cases(signals, probabilities)
        marked = {letters_only(article, term) for term in article.terms}
        terms.append(_lesson(cases, [letters_only(article, span) in marked for span in spans]))
    return Judges(kind, sentence, fit(articles, ARTICLE), fit(terms, TERM))


def _sentence_lessons(reading: Reading, kind: Judge) -> Iterable[Lesson]:
    article = reading.article
    is_text = np.array([sentence.role != "heading" for sentence in article.sentences])
    for signals, weight in ((reading.signals, 1), (reading.bare, BARE_WEIGHT)):
        rows, cases = sentence_cases(signals, judge_kind(signals, kind))
        truth = article.labels[rows, cases.items] & is_text[rows]
        yield Lesson(cases, truth, weight * article.known[cases.items])


def _lesson(cases: Cases, truth: Sequence[bool]) -> Lesson:
    return Lesson(cases, np.array(truth, dtype=bool), np.ones(len(truth)))


def fit(lessons: Iterable[Lesson], capacity: Capacity) -> Judge:
    """Minimise the log loss, which is what makes the judge's outputs probabilities."""
    cases, truths, case_weights = zip(*lessons, strict=True)
    raw = np.concatenate([case.features for case in cases])
    mean, scale = (raw.mean(axis=0), raw.std(axis=0) + 0.01) if len(raw) else (raw.sum(0), 1 + raw.sum(0))
    features = torch.from_numpy((raw - mean) / scale)
    items = torch.from_numpy(np.concatenate([case.items for case in cases]))
    truth, weights = (torch.from_numpy(np.concatenate(parts)).float() for parts in (truths, case_weights))

    generator = torch.Generator().manual_seed(0)
    width, hidden = raw.shape[1], capacity.hidden
    # Columns: a linear weight for each feature, a bias, and a bias for each hidden unit.
    shared = torch.zeros(width + 1 + hidden, requires_grad=True)
    own = torch.zeros(len(SENTENCE_ITEMS), len(shared), requires_grad=True)
    inner = (torch.randn(width, hidden, generator=generator) / width**0.5).requires_grad_()
    output = torch.zeros(hidden, requires_grad=True)
    penalty = torch.full_like(shared, capacity.item_penalty)
    penalty[width] /= 4

    optimiser = torch.optim.Adam([shared, own, inner, output], fused=True)
    for step in range(capacity.steps if len(raw) else 0):
        optimiser.param_groups[0]["lr"] = (0.02 if hidden else 0.05) * (1 - step / capacity.steps)
        batch = torch.randint(len(raw), (1024,), generator=generator)
        linear, bias, hidden_bias = (shared + own).index_select(0, items[batch]).split([width, 1, hidden], 1)
        inputs = features[batch]
        scores = (inputs * linear).sum(dim=1) + bias[:, 0] + (inputs @ inner + hidden_bias).relu() @ output
        loss = torch.nn.functional.binary_cross_entropy_with_logits(scores, truth[batch], weights[batch])
        size = (penalty * own**2).sum() + 4 * (inner**2).sum() + 4 * (output**2).sum() + (shared**2).sum() / 4
        optimiser.zero_grad()
        (loss + size / (2 * len(raw))).backward()
        optimiser.step()

    per_item = (shared + own).detach().numpy()
    linears, biases, hidden_biases = per_item[:, :width], per_item[:, width], per_item[:, width + 1 :]
    return Judge(mean, scale, linears, biases, inner.detach().numpy(), hidden_biases, output.detach().numpy())
