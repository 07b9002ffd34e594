"""The three ways of suggesting eligibility criteria. Nothing here imports Django.

This module stays light, since the web process imports it. The methods themselves are in `methods`.
"""

from criteria.recommenders.brief import Brief

SIDES = ("inclusion", "exclusion")
METHODS = {"consensus": "Consensus", "ldalr": "LDALR", "frequency": "Frequency"}

__all__ = ["METHODS", "SIDES", "Brief"]
