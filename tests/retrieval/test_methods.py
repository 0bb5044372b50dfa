"""Each piece of ranking mathematics against a plain implementation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer

from retrieval.methods import forest, questionnaires
from retrieval.methods.diversity import diversify
from retrieval.methods.groups import Examples, Groups
from retrieval.methods.lexicon import Lexicon
from retrieval.methods.neighbours import smooth
from retrieval.methods.style_names import FEATURES
from retrieval.methods.texts import Texts
from retrieval.methods.vectors import Vectors, quantise, unit
from retrieval.perspectives import Perspective

TEXTS = ["taxes are theft", "taxation pays for schools", "schools need more teachers", "no"]


def test_the_factored_lexicon_equals_tf_idf_over_character_n_grams():
    plain = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)).fit_transform(TEXTS)
    lexicon, expected = Lexicon.build(TEXTS), (plain @ plain.T).toarray()
    assert lexicon.similarity_to_text(TEXTS[1]) == pytest.approx(expected[1], abs=1e-5)
    rows, weights = np.arange(4), np.array([1.0, -2, 3, 4])
    assert lexicon.similarity_to_rows(rows, lexicon.factors(rows), weights) == pytest.approx(
        expected @ weights, abs=1e-5
    )


def test_bm25_follows_its_formula():
    idf, damping = np.log(1 + 2.5 / 1.5), 1.2 * (0.25 + 0.75 * 3 / 2)
    scores = Lexicon.build(["Tax tax now", "not now", "yes"]).bm25("TAX?")
    assert scores == pytest.approx([idf * 2 * 2.2 / (2 + damping), 0, 0], abs=1e-5)


@given(st.lists(st.text(max_size=20), min_size=1, max_size=4), st.text(max_size=20))
def test_any_texts_have_finite_word_scores(texts, question):
    lexicon = Lexicon.build(texts)
    assert np.isfinite([lexicon.similarity_to_text(question), lexicon.bm25(question)]).all()


def test_one_byte_a_dimension_keeps_the_cosine():
    exact = unit(np.random.default_rng(0).normal(size=(600, 384)))
    found = Vectors.build(quantise(exact)).cosine(exact[0])
    assert found == pytest.approx(exact @ exact[0], abs=0.003)


@pytest.fixture
def examples():
    profiles = ({"age": "old" if row % 3 else "young"} for row in range(300))
    return Examples.of(np.arange(300), np.arange(300) // 100, Groups.of(profiles))


def test_the_forests_negatives_are_other_groups_answers_and_no_more_than_the_positives(examples):
    rows, _, labels = forest._training_set(examples, [Perspective("age", "young")]).T
    assert (labels == (rows % 3 == 0)).all()
    for question in range(3):
        own = labels[rows // 100 == question]
        assert own.sum() * 2 == len(own)


def test_the_stored_forest_decides_as_scikit_learns_does(examples, monkeypatch):
    random = np.random.default_rng(0)
    style = random.normal(size=(500, len(FEATURES))).astype(np.float32)
    style[::3, 1] += 2
    style[random.random(500) < 0.3, 7:] = np.nan
    fitted, fit = [], RandomForestClassifier.fit
    monkeypatch.setattr(RandomForestClassifier, "fit", lambda *a: fitted.append(fit(*a)) or a[0])

    grown = forest.Forest.fit(style, examples)

    expected = fitted[0].predict(np.c_[style[300:], np.zeros(200), np.ones(200)])
    assert (grown.accepts(style[300:], Perspective("age", "young")) == expected).all()
    assert 0 < expected.mean() < 1
    assert max(FEATURES, key=grown.importances.get) == FEATURES[1]


def test_diversifying_brings_an_unheard_group_forward_and_loses_nothing():
    groups = Groups.of({"age": "young" if row == 8 else "old"} for row in range(150))
    rows = diversify(np.arange(150), 4 - np.arange(150) / 10, groups).tolist()
    assert rows[:3] == [0, 8, 1]
    assert sorted(rows) == list(range(150))


def test_a_long_list_of_values_does_not_outweigh_relevance():
    groups = Groups.of({"issues": list("abcdefgh") if row == 15 else ["a"]} for row in range(30))
    assert diversify(np.arange(30), 4 - np.arange(30) / 10, groups)[:3].tolist() == [0, 1, 2]


def test_sketches_keep_the_cosines_of_n_grams():
    lexicon, rows = Lexicon.build([*TEXTS, "taxes, taxes are theft", "?"]), np.arange(6)
    exact = np.array(
        [lexicon.similarity_to_rows(rows, lexicon.factors(rows), one) for one in np.eye(6)]
    )
    sketches = lexicon.sketches(rows)
    assert sketches @ sketches.T == pytest.approx(exact, abs=0.1)


def test_smoothing_demotes_a_stray_whose_neighbours_scored_worse():
    topics = np.array([1] + [0] * 40 + [1] * 959)
    noise = np.random.default_rng(0).normal(scale=0.1, size=(1000, 16))
    lexicon = Lexicon.build(TEXTS[topic] for topic in topics)
    texts = Texts(Vectors.build(quantise(np.eye(16)[topics] + noise)), lexicon, np.empty(0))
    scores = np.concatenate([[3.1], np.full(40, 3.0), np.linspace(1, 0, 959)])
    smoothed = smooth(texts, np.arange(1000), scores)
    assert smoothed[1:41].min() > smoothed[0] > smoothed[41:].max()
    assert smoothed[500:].tolist() == scores[500:].tolist()


def test_a_questionnaire_is_which_attributes_are_stated_whatever_their_values():
    profiles = [
        {"age": "old", "issues": ["tax", "zoos"]},
        {"age": "young", "issues": ["tax"]},
        {"age": "old", "issues": []},
        {"age": "young", "issues": "unknown"},
        {},
    ]
    both, other_values, age, unknown, none = Groups.of(profiles).questionnaires
    assert (both, age) == (other_values, unknown)
    assert len({both, age, none}) == 3


def test_another_survey_is_penalised_and_an_author_who_left_a_field_blank_is_not():
    rows = np.arange(1000)
    filled_in = np.where(rows < 300, 0, 1)
    filled_in[[5, 7]] = 1, 2
    penalties = questionnaires.penalties(filled_in, rows)
    assert penalties[5] > penalties[6] == penalties[7] == 0


@pytest.mark.parametrize("kinds", [1, 2, 5])
def test_gaps_in_profiles_that_are_spread_evenly_change_nothing(kinds):
    rows = np.arange(1000)
    assert not questionnaires.penalties(rows % kinds, rows).any()
