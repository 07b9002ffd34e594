"""The methods behind their one interface."""

from collections.abc import Callable

from criteria.recommenders import consensus, frequency, ldalr
from criteria.recommenders.pool import Pool, Suggestion

Method = Callable[[Pool, str, int], list[Suggestion]]
"""Takes the pool, the side, and the most suggestions wanted. Gives them best first."""

SUGGEST: dict[str, Method] = {
    "consensus": consensus.suggest,
    "ldalr": ldalr.suggest,
    "frequency": frequency.suggest,
}
