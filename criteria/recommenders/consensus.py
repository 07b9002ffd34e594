"""Consensus: the criteria that the draft most likely needs, each in its most typical wording, with no repeats."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from criteria.recommenders.likeness import gist, is_routine, likeness, numbers
from criteria.recommenders.pool import MAX_CRITERIA, Pool, Suggestion
from criteria.recommenders.signals import MATCH, Candidates

FIRST = 10
"""These are picked for being right, and those after them for leaving no likely criterion without a near one."""
SHORTLIST = 400


def suggest(pool: Pool, side: str, top: int) -> list[Suggestion]:
    texts = pool.texts(side)[:MAX_CRITERIA]
    if not texts:
        return []
    candidates = Candidates.of(pool.ring, side, np.arange(len(texts)))
    likely, loosely = chances(pool, candidates)
    # A wording's matches share one chance between them, however many trials repeat it.
    weights = (likely + 0.1 * loosely) / np.maximum((candidates.cosines >= MATCH).sum(axis=1), 1)
    size = max(SHORTLIST, 2 * top)
    rows = np.union1d(np.argsort(-weights)[:size], np.argsort(-likely)[: size // 2])
    taken: list[int] = []

    def take(place: int) -> bool:
        text = texts[rows[place]]
        wanted = pool.may_offer(text) and not any(repeats(text, texts[row], len(taken)) for row in taken)
        if wanted:
            taken.append(rows[place])
        return wanted

    picks = pick(candidates.cosines[np.ix_(rows, rows)], likely[rows], weights[rows].astype(np.float32), take)
    order = [rows[place] for place in islice(picks, max(top, FIRST))]
    order[:FIRST] = sorted(order[:FIRST], key=lambda row: is_routine(texts[row]))
    trial = pool.ring.table.lists[side].trial
    return [Suggestion(texts[row], 1 / rank, int(trial[row])) for rank, row in enumerate(order[:top], 1)]


def chances(pool: Pool, candidates: Candidates) -> tuple[np.ndarray, np.ndarray]:
    """For each candidate, the chance that the finished protocol has a matching criterion, and a loosely like one."""
    models, side, table = pool.models, candidates.side, pool.ring.table
    if not models or side not in models.rankers:
        plain = candidates.plain_chances()
        return plain, plain
    uses = models.habits[side].uses(table.lists[side].words)
    scores = models.ldalr[side].parts(table, pool.ring.core, side).sum(axis=1)
    signals = candidates.signals(models.habits[side], uses[candidates.rows], scores[candidates.rows])
    likely, loosely, _ = models.rankers[side].chances(signals).T
    return likely, loosely


def repeats(text: str, earlier: str, place: int) -> bool:
    """Whether it adds nothing to an earlier suggestion. Further down, another cut-off or scope is worth a line."""
    alike = likeness(gist(text), gist(earlier))
    return alike > 0 if place < FIRST else alike > 0.9 and numbers(text) == numbers(earlier)


def pick(
    cosines: np.ndarray, likely: np.ndarray, weights: np.ndarray, take: Callable[[int], bool]
) -> Iterator[int]:
    """Greedy cover. Each pick is the candidate that adds most to those before it, and that `take` accepts."""
    matches = (cosines >= MATCH).astype(np.float32)
    support = matches @ weights + 1e-9
    nearest = np.zeros(len(likely), np.float32)
    left = np.ones(len(likely), bool)
    for count in range(len(likely)):
        if count == FIRST:
            left[:] = True  # What was passed over as too like an earlier pick is judged again, more mildly.
        if count < FIRST:
            gains = likely * (matches @ (weights * (nearest < MATCH))) / support
        else:
            gains = np.maximum(cosines - nearest, 0) @ weights
        for place in np.flatnonzero(left)[np.argsort(-gains[left], kind="stable")]:
            left[place] = False
            if take(place):
                break
        else:
            return
        nearest = np.maximum(nearest, cosines[place])
        yield place
