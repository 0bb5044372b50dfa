"""The default ranking of arguments for a question.

Meaning (centred sentence vectors) and spelling (character n-grams) find the first answers. Those
then stand in for the question, since answers resemble each other more than they resemble it: the
feedback is the linear discriminant between them and the corpus. Weights come from the train and
dev questions of two data sets.
"""

import numpy as np

from retrieval.methods.neighbours import smooth
from retrieval.methods.texts import Texts
from retrieval.methods.vectors import unit

_SPELLING_WEIGHT = 0.65
_FEEDBACK_WEIGHT = 2
_CANDIDATES, _GROUP_CANDIDATES = 5000, 1000
_ROWS_FOR_SPREAD = 2000


def best(scores: np.ndarray, count: int, allowed: np.ndarray | None = None) -> np.ndarray:
    """The rows with the highest scores, best first."""
    rows = np.arange(len(scores)) if allowed is None else np.flatnonzero(allowed)
    if len(rows) > count:
        rows = np.sort(rows[np.argpartition(-scores[rows], count)[:count]])
    return rows[np.argsort(-scores[rows], kind="stable")]


def rank_by_relevance(
    texts: Texts, question: str, vector: np.ndarray, group: np.ndarray | None, *, smoothed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Rows, best first, and their scores in about standard deviations above the corpus's mean.

    They include the best of `group`, however far down those are.
    """
    vectors = texts.vectors
    meaning = vectors.centred_dot(vectors.for_question @ unit(vector - vectors.mean))
    spelling = texts.lexicon.similarity_to_text(question)
    first = standardise(standardise(meaning) + _SPELLING_WEIGHT * standardise(spelling))

    # Answers from outside the group say as much about the question as those from inside.
    weights = feedback_weights(len(first))
    leaders = best(first, len(weights))
    direction = vectors.for_feedback @ (weights @ vectors.centred(leaders))

    rows = best(first, _CANDIDATES)
    if group is not None:
        rows = np.union1d(rows, best(first, _GROUP_CANDIDATES, group))
    sample = slice(None, None, 1 + len(first) // _ROWS_FOR_SPREAD)
    feedback = standardise(
        vectors.centred_dot(direction, rows), vectors.centred_dot(direction, sample)
    )
    scores = (first[rows] + _FEEDBACK_WEIGHT * feedback) / (1 + _FEEDBACK_WEIGHT)
    if smoothed:
        order = best(scores, len(rows))
        scores[order] = smooth(texts, rows[order], scores[order])
    order = best(scores, len(rows))
    return rows[order], scores[order]


def feedback_weights(corpus_size: int) -> np.ndarray:
    """By rank: a steep decay for the surest answers, and one that grows with the corpus."""
    steep, deep = np.clip([corpus_size / 50, corpus_size / 300], 1, [20, 100])
    ranks = np.arange(min(int(6 * max(steep, deep)), corpus_size))
    return (np.exp(-ranks / steep) / steep + 2 * np.exp(-ranks / deep) / deep).astype(np.float32)


def standardise(scores: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    like = scores if like is None else like
    return (scores - like.mean()) / max(like.std(), 1e-6)
