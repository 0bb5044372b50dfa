"""Tells the surveys of a merged collection apart, where profiles may be read.

A question was put in one survey, and each survey asked its authors for other things. So an argument
is likelier to answer it if its profile states the same attributes as those of the best answers.
What an author stated plays no part, so no value of an attribute is favoured.
"""

import numpy as np

from retrieval.methods.relevance import feedback_weights

# Added to both shares, so that a profile with an unusual gap is neither lifted nor sunk.
_DOUBT = 0.1


def log_odds(questionnaires: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For `rows`, best first: how much commoner their questionnaires are at the top than in all."""
    weights = feedback_weights(len(questionnaires))
    usual = np.bincount(questionnaires) / len(questionnaires)
    leading = np.bincount(questionnaires[rows[: len(weights)]], weights / weights.sum(), len(usual))
    return np.log((leading + _DOUBT) / (usual + _DOUBT))[questionnaires[rows]]
