"""Precision, recall and F1 at the paper's three levels, per item."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from statistics import fmean

import numpy as np

from transparency.model.items import COLUMN, ITEMS, SENTENCE_ITEMS
from transparency.model.prediction import Prediction, Span
from transparency.training.corpus import Article

LEVELS = ("sentence", "evidence", "verdict", "term_strict", "term_lenient")


@dataclass
class Count:
    right: int = 0
    extra: int = 0
    missed: int = 0

    def add(self, right: int, guessed: int, true: int) -> None:
        self.right += right
        self.extra += guessed - right
        self.missed += true - right

    @property
    def support(self) -> int:
        return self.right + self.missed

    @property
    def precision(self) -> float:
        return self.right / max(1, self.right + self.extra)

    @property
    def recall(self) -> float:
        return self.right / max(1, self.support)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(1, 2 * self.right + self.extra + self.missed)


@dataclass
class Scores:
    """Counts by level and item.

    Evidence is the paper's article level: an item is right when one of its sentences is right.
    A verdict is right when the article does report the item, whichever sentence was named.
    """

    counts: dict[str, dict[str, Count]] = field(
        default_factory=lambda: {v: defaultdict(Count) for v in LEVELS}
    )

    def add(self, article: Article, prediction: Prediction, sentence_items: Collection[str]) -> None:
        """Sentences are scored only for `sentence_items`, those that the corpus's annotators located."""
        for item in ITEMS:
            guessed, true = item in prediction.reported, item in article.reported
            self.counts["verdict"][item].add(guessed and true, guessed, true)

        is_text = np.array([sentence.role != "heading" for sentence in article.sentences])
        guesses = np.zeros_like(article.labels)
        for n, sentence in enumerate(prediction.sentences):
            guesses[n, [COLUMN[item] for item in sentence.items]] = True
        guesses, truths = guesses[is_text], article.labels[is_text]
        totals = np.stack([guesses & truths, guesses, truths]).sum(axis=1).T.tolist()
        for item, (right, guessed, true) in zip(SENTENCE_ITEMS, totals, strict=True):
            if item in sentence_items and (guessed or true):
                self.counts["sentence"][item].add(right, guessed, true)
                self.counts["evidence"][item].add(right > 0, guessed > 0, right > 0 or not guessed)
        self._add_terms(article, prediction)

    def _add_terms(self, article: Article, prediction: Prediction) -> None:
        true = {letters_only(article, term) for term in article.terms}
        guessed = {
            letters_only(article, Span(n, term.item, term.start, term.end))
            for n, sentence in enumerate(prediction.sentences)
            for term in sentence.terms
        }
        for item in {term.item for term in true | guessed}:
            wanted, found = ({term for term in terms if term.item == item} for terms in (true, guessed))
            self.counts["term_strict"][item].add(len(wanted & found), len(found), len(wanted))
            self.counts["term_lenient"][item].add(_overlaps(wanted, found), len(found), len(wanted))

    def micro(self, level: str, items: Iterable[str] = ITEMS) -> Count:
        total = Count()
        for count in self.of(level, items).values():
            total.add(count.right, count.right + count.extra, count.support)
        return total

    def macro(self, level: str, items: Iterable[str] = ITEMS, measure: str = "f1") -> float:
        return fmean([getattr(count, measure) for count in self.of(level, items).values()] or [0])

    def of(self, level: str, items: Iterable[str] = ITEMS) -> dict[str, Count]:
        """The counts of those items that were either present or predicted."""
        counts = self.counts[level]
        return {item: counts[item] for item in items if counts.get(item, Count()) != Count()}

    def headline(self) -> dict[str, float]:
        figures = {
            "sentence_micro": self.micro("sentence").f1,
            "sentence_macro": self.macro("sentence"),
            "evidence_micro": self.micro("evidence").f1,
            "verdict_micro": self.micro("verdict").f1,
            "term_strict": self.micro("term_strict").f1,
            "term_lenient": self.micro("term_lenient").f1,
        }
        return {name: round(figure, 3) for name, figure in figures.items()}


def letters_only(article: Article, term: Span) -> Span:
    """The term with its offsets counted in letters and digits, so that end punctuation is no matter."""
    text = article.sentences[term.sentence].text
    start, end = (sum(map(str.isalnum, text[:offset])) for offset in (term.start, term.end))
    return term._replace(start=start, end=end)


def _overlaps(wanted: set[Span], found: set[Span]) -> int:
    """How many wanted terms overlap a found one, using each found term once."""
    unmatched = set(found)
    for term in sorted(wanted):
        touching = (
            t for t in unmatched if t.sentence == term.sentence and t.start < term.end and t.end > term.start
        )
        unmatched.discard(min(touching, default=term))
    return len(found) - len(unmatched)
