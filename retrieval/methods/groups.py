"""Who belongs to which group, and what a ranker may learn from."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from retrieval.perspectives import Perspective, Profile, is_stated, perspectives_of

_MOST_EXAMPLES = 12_000
_MOST_LEARNED = 200
_FEWEST_TO_LEARN_FROM = 10


@dataclass
class Groups:
    perspectives: list[Perspective]
    members: csr_array  # argument by perspective

    @classmethod
    def of(cls, profiles: Iterable[Profile]) -> "Groups":
        columns: dict[Perspective, int] = {}
        held, starts = array("i"), array("i", [0])
        for profile in profiles:
            held.extend(
                sorted({columns.setdefault(p, len(columns)) for p in perspectives_of(profile)})
            )
            starts.append(len(held))
        parts = (np.ones(len(held), bool), np.array(held), np.array(starts))
        return cls(list(columns), csr_array(parts, (len(starts) - 1, len(columns))))

    def without(self, attributes: list[str]) -> "Groups":
        kept = [i for i, p in enumerate(self.perspectives) if p.attribute not in attributes]
        return Groups([self.perspectives[i] for i in kept], self.members[:, kept])

    def profile(self, row: int) -> dict[str, list[str]]:
        start, end = self.members.indptr[row : row + 2]
        held: dict[str, list[str]] = {}
        for attribute, value in sorted(
            self.perspectives[i] for i in self.members.indices[start:end]
        ):
            held.setdefault(attribute, []).append(value)
        return held

    def holders(self, perspective: Perspective) -> np.ndarray:
        """For each argument, whether its author is in the group."""
        mask = np.zeros(self.members.shape[0], bool)
        if (column := self._columns.get(perspective)) is not None:
            start, end = self._by_group.indptr[column : column + 2]
            mask[self._by_group.indices[start:end]] = True
        return mask

    def stated(self, attribute: str) -> np.ndarray:
        """For each argument, whether its author gave the attribute a value."""
        columns = [
            column
            for column, (name, value) in enumerate(self.perspectives)
            if name == attribute and is_stated(value)
        ]
        return self._by_group[:, columns].sum(axis=1) > 0

    def sizes(self) -> dict[Perspective, int]:
        return dict(zip(self.perspectives, np.diff(self._by_group.indptr).tolist(), strict=True))

    def known(self) -> dict[str, dict[str, int]]:
        """How many arguments each value of each attribute has."""
        found: dict[str, dict[str, int]] = {}
        for (attribute, value), size in sorted(self.sizes().items()):
            found.setdefault(attribute, {})[value] = size
        return found

    @cached_property
    def questionnaires(self) -> np.ndarray:
        """For each argument, a number for the set of attributes that its author stated."""
        attributes = sorted({perspective.attribute for perspective in self.perspectives})
        marks = np.random.default_rng(0).integers(2**63, size=len(attributes))
        sets = np.zeros(self.members.shape[0], np.int64)
        for attribute, mark in zip(attributes, marks, strict=True):
            sets[self.stated(attribute)] ^= mark
        return np.unique(sets, return_inverse=True)[1]

    @cached_property
    def _columns(self) -> dict[Perspective, int]:
        return {perspective: column for column, perspective in enumerate(self.perspectives)}

    @cached_property
    def _by_group(self) -> csc_array:
        return self.members.tocsc()


@dataclass
class Examples:
    """Arguments whose authors' groups a ranker may see. It is given no other profile."""

    rows: np.ndarray  # in the corpus, ascending
    questions: np.ndarray  # a number for the question that each one answers
    groups: Groups  # one row for each example

    @classmethod
    def of(cls, rows: np.ndarray, questions: np.ndarray, groups: Groups) -> "Examples":
        """Questions with too few answers to compare groups within them count as one question."""
        kept = np.sort(np.random.default_rng(0).permutation(len(rows))[:_MOST_EXAMPLES])
        _, numbers, answers = np.unique(questions[kept], return_inverse=True, return_counts=True)
        pooled = np.where(answers[numbers] < _FEWEST_TO_LEARN_FROM, -1, numbers)
        numbered = np.unique(pooled, return_inverse=True)[1]
        return cls(rows[kept], numbered, Groups(groups.perspectives, groups.members[kept]))

    def learnable(self) -> list[Perspective]:
        """The largest groups that have both members and non-members to tell apart."""
        sizes = self.groups.sizes()
        largest = sorted(sizes, key=lambda perspective: -sizes[perspective])[:_MOST_LEARNED]
        return sorted(
            perspective
            for perspective in largest
            if is_stated(perspective.value)
            and sizes[perspective] >= _FEWEST_TO_LEARN_FROM
            and self.groups.stated(perspective.attribute).sum() - sizes[perspective]
            >= _FEWEST_TO_LEARN_FROM
        )
