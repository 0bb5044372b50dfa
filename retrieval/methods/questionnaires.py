"""Tells the surveys of a merged collection apart, where profiles may be read.

A question was put in one survey, and each survey asked its authors for other things. So an argument
is unlikely to answer it if its profile states a set of attributes that the best answers seldom do.
What an author stated plays no part, so no value of an attribute is favoured.
"""

import numpy as np

from retrieval.methods.relevance import feedback_weights

_WEIGHT = 1.5
# Added to both shares, so that a profile with an unusual gap is not sunk for being rare.
_DOUBT = 0.03
# Shares that differ by less than this multiple of what chance gives change nothing.
_TIMES_CHANCE = 2


def penalties(questionnaires: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For `rows`, best first: zero, unless their questionnaire is rarer at the top than in all."""
    weights = feedback_weights(len(questionnaires))
    usual = np.bincount(questionnaires) / len(questionnaires)
    leading = np.bincount(questionnaires[rows[: len(weights)]], weights, len(usual))
    leading = leading / leading.sum()
    by_chance = (weights @ weights) / weights.sum() ** 2 * (1 - usual @ usual)
    belief = max(0, 1 - _TIMES_CHANCE * by_chance / max(((leading - usual) ** 2).sum(), 1e-12))
    rarity = np.maximum(np.log((usual + _DOUBT) / (leading + _DOUBT)), 0)
    return _WEIGHT * belief * rarity[questionnaires[rows]]
