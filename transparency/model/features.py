"""What the kind, sentence and article judges are shown."""

import re

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from transparency.model.items import COLUMN
from transparency.model.judge import Cases
from transparency.model.outline import FLAGS
from transparency.model.signals import Signals

FLOOR = -9.0  # scores below it all mean "no"
CANDIDATE = -5.0  # a sentence that scores less for an item, and has no cue, is not judged

_FINDINGS = [COLUMN[item] for item in ("34_Flow", "36_Baseline_data", "38a_Outcome_results")]
_FUTURE = re.compile(r"\b(?:will|shall|must|should)\b")
_PAST = re.compile(r"\b(?:was|were|had)\b")


def is_heading(signals: Signals) -> NDArray[np.bool_]:
    return signals.outline.flags[:, FLAGS.index("heading")] > 0


def kind_case(signals: Signals) -> Cases:
    """A results paper gives findings, in the past tense. Shares, not counts, so that length is no matter."""
    texts = [sentence.text for sentence in signals.sentences]
    future, past = (sum(bool(tense.search(text)) for text in texts) for tense in (_FUTURE, _PAST))
    findings = np.log(expit(signals.in_context[:, _FINDINGS]).mean(axis=0) + 0.002)
    features = [np.log((past + 1) / (future + 1)), *findings]
    return Cases(np.array([features], dtype=np.float32), np.zeros(1, dtype=np.intp))


def sentence_cases(signals: Signals, results_probability: float) -> tuple[NDArray, Cases]:
    """The sentence of each case, and the cases. A heading is never one: alone, it reports nothing."""
    context, alone = signals.in_context.clip(min=FLOOR), signals.alone.clip(min=FLOOR)
    ngram = (4 * signals.ngram).clip(FLOOR, 8)  # about the scale of a logit
    blend = 0.65 * context + 0.35 * ngram
    heading = is_heading(signals)
    rows, items = np.nonzero(((blend > CANDIDATE) | signals.cue) & ~heading[:, None])

    count = len(blend)
    nearest = signals.outline.headings[:, -1]
    starts = heading | (np.diff(nearest, prepend=-2) != 0)
    firsts, section = np.flatnonzero(starts), np.cumsum(starts) - 1
    sizes = np.diff(firsts, append=count)
    abstract = signals.outline.flags[:, FLAGS.index("abstract")] > 0
    text = np.where(heading[:, None], FLOOR, blend)
    body = np.where(abstract[:, None], FLOOR, text)
    chance = expit(text)

    def at(scores: NDArray, step: int = 0) -> NDArray:
        return scores[(rows + step).clip(0, count - 1), items]

    def in_section(scores: NDArray) -> NDArray:
        return scores[section[rows], items]

    features = [
        *map(at, (context, alone, ngram, expit(context), expit(ngram), signals.cue, signals.heading_cue)),
        *(at(scores, step) for scores in (context, ngram) for step in (-1, 1)),
        at(blend, -2) + at(blend, 2),
        in_section(np.add.reduceat(context, firsts) / sizes[:, None]),
        in_section(np.add.reduceat(ngram, firsts) / sizes[:, None]),
        in_section(np.maximum.reduceat(text, firsts)),
        in_section(blend[firsts]),
        # Annotators mostly marked an item where it is best or first stated, and seldom in the abstract.
        text.max(axis=0)[items],
        body.max(axis=0)[items],
        (text.max(axis=0)[items] - at(text)).clip(max=3),
        np.log1p(at(np.argsort(np.argsort(-text, axis=0), axis=0)).clip(max=60)),
        np.where(rows > 0, at(np.maximum.accumulate(body), -1), FLOOR),
        np.where(rows < count - 1, at(np.maximum.accumulate(body[::-1])[::-1], 1), FLOOR),
        np.log1p(chance.sum(axis=0).clip(max=60))[items],
        np.log1p(signals.cue.sum(axis=0).clip(max=30))[items],
        (chance.sum(axis=1)[rows] - at(chance)).clip(max=3),
        blend.max(axis=1)[rows] - at(blend),
        rows / count,
        np.log(sizes.clip(max=40))[section[rows]],
        np.log([len(encoded.offsets) for encoded in signals.encoded])[rows],
        np.full(len(rows), results_probability),
        *(signals.outline.flags[rows, FLAGS.index(flag)] for flag in ("title", "abstract", "has headings")),
    ]
    return rows, Cases(np.stack(features, axis=1).astype(np.float32), items)


def article_cases(signals: Signals, probabilities: NDArray) -> Cases:
    """One case for each item, from the judged sentences."""
    best = np.sort(np.pad(probabilities, ((2, 0), (0, 0))), axis=0)[-3:]
    anywhere = 1 - np.prod(1 - best, axis=0)
    alone = np.where(probabilities > 0, signals.alone, FLOOR).clip(min=FLOOR)
    features = [
        logit(best[-1].clip(0.001, 0.99)),
        logit(anywhere.clip(0.001, 0.999)),
        np.log(probabilities.sum(axis=0).clip(0.001, 5)),
        alone.max(axis=0),
    ]
    return Cases(np.stack(features, axis=1).astype(np.float32), np.arange(len(COLUMN)))
