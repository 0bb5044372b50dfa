"""Tells the surveys of a merged collection apart, where profiles may be read.

A question was put in one survey, and each survey asked its authors for other things. So an argument
is likelier to answer it if its profile states the same attributes as those of the best answers.
What an author stated plays no part, so no value of an attribute is favoured.
"""

import numpy as np

from retrieval.methods.relevance import feedback_weights

# Added to both shares, so that a profile with an unusual gap is neither lifted nor sunk.
_DOUBT = 0.1
# Shares that differ by less than this multiple of what chance gives change nothing.
_TIMES_CHANCE = 2


def penalties(questionnaires: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For `rows`, best first: log odds against their questionnaires, zero for the likeliest."""
    weights = feedback_weights(len(questionnaires))
    weights /= weights.sum()
    usual = np.bincount(questionnaires) / len(questionnaires)
    leading = np.bincount(questionnaires[rows[: len(weights)]], weights, len(usual))
    by_chance = (weights @ weights) * (1 - usual @ usual)
    belief = max(0, 1 - _TIMES_CHANCE * by_chance / max(((leading - usual) ** 2).sum(), 1e-12))
    odds = belief * np.log((leading + _DOUBT) / (usual + _DOUBT))
    return (odds.max() - odds)[questionnaires[rows]]
