import numpy as np
import pytest
from scikit_posthocs import posthoc_nemenyi_friedman

from faultrank_predictor.statistics.comparison import compare
from faultrank_predictor.statistics.corrections import bergmann_hommel, holm
from faultrank_predictor.statistics.friedman import Ranks, rank_methods
from faultrank_predictor.statistics.scott_knott import scott_knott
from support.tables import expected, needs_data

# García and Herrera (2008): the rank sums of C4.5, 1-NN, naive Bayes, Kernel and CN2.
PUBLISHED = Ranks(np.array([63, 97.5, 66, 130, 93.5]), datasets=30)
PAIRS = {  # raw, Bergmann-Hommel, Nemenyi
    (0, 3): (4.487e-08, 4.487e-07, 4.471e-07),
    (2, 3): (1.736e-07, 1.042e-06, 1.726e-06),
    (3, 4): (0.00288, 0.01152, 0.02407),
    (0, 1): (0.004849, 0.02909, 0.03896),
    (1, 3): (0.007963, 0.03185, 0.06109),
    (1, 2): (0.01011, 0.03185, 0.07559),
    (0, 4): (0.01276, 0.03829, 0.09276),
    (2, 4): (0.02474, 0.03829, 0.1631),
    (1, 4): (0.744, 1, 0.9975),
    (0, 2): (0.8065, 1, 0.9992),
}


def random_scores(methods):
    return np.random.default_rng(0).normal(size=(20, methods)) + np.linspace(0, 2, methods)


def compared(scores, **options):
    return compare([f"m{at}" for at in range(scores.shape[1])], scores, **options)


def test_the_published_omnibus_tests():
    assert PUBLISHED.friedman() == pytest.approx((39.647, 5.121e-8), rel=2e-4)
    assert PUBLISHED.iman_davenport() == pytest.approx((14.309, 1.593e-9), rel=4e-4)
    assert PUBLISHED.critical_difference(0.05) == pytest.approx(1.1136, abs=5e-5)


@pytest.mark.parametrize("pair", PAIRS)
def test_the_published_pairs(pair):
    raw = PUBLISHED.raw_p()
    found = [matrix[pair] for matrix in (raw, bergmann_hommel(raw), PUBLISHED.nemenyi_p())]
    assert found == pytest.approx(PAIRS[pair], rel=5e-4)


@needs_data
def test_garcia_and_herreras_table():
    tests = compared(expected("published_garcia_herrera_2008_input").iloc[:, 1:].to_numpy())
    assert tests.mean_ranks == pytest.approx(PUBLISHED.means)
    assert tests.scott_knott_groups.tolist() == [1, 3, 1, 4, 2]


@needs_data
def test_demsars_table():
    table = expected("published_demsar_2006_input").set_index("dataset")
    printed = rank_methods(table.to_numpy())
    assert printed.friedman()[0] == pytest.approx(9.857, abs=5e-4)
    assert printed.iman_davenport()[0] == pytest.approx(3.987, abs=5e-4)
    table.loc["voting", "C4.5+cf"] += 1e-5  # printed as a tie, but ranked apart
    ranks = rank_methods(table.to_numpy())
    assert ranks.means == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    found = [ranks.friedman()[0], ranks.iman_davenport()[0]]
    found += [ranks.critical_difference(0.05), ranks.critical_difference(0.10)]
    assert found == pytest.approx([9.279, 3.686, 1.254, 1.118], abs=5e-4)


def test_nemenyi_is_scikit_posthocs():
    scores = random_scores(5)
    assert compared(scores).p_nemenyi == pytest.approx(posthoc_nemenyi_friedman(scores).to_numpy())


def test_holm_takes_over_above_ten_methods():
    assert compared(random_scores(10)).correction == "Bergmann-Hommel"
    tests = compared(random_scores(11))
    assert tests.correction == "Holm"
    assert tests.p_corrected.min() == pytest.approx(55 * tests.p_raw.min())


def test_holm_by_hand():
    raw = np.array([[1, 0.01, 0.04], [0.01, 1, 0.03], [0.04, 0.03, 1]])
    assert holm(raw)[np.triu_indices(3, 1)] == pytest.approx([0.03, 0.06, 0.06])


def test_a_method_that_always_wins():
    tests = compared(np.array([[9.0, 1], [8, 2], [7, 3]]))
    assert (tests.iman_davenport_f, tests.iman_davenport_p) == pytest.approx((np.inf, 1 / 4))
    assert tests.wilcoxon_p == tests.p_corrected[0, 1] == 2 / 8  # all of three signs alike
    assert tests.p_mann_whitney[0, 1] == pytest.approx(2 / 20)  # the two extremes of 6 choose 3


def test_equal_methods_do_not_differ():
    tests = compared(np.full((4, 3), 0.5))
    assert tests.friedman_p == tests.iman_davenport_p == 1
    assert tests.p_corrected.min() == tests.p_nemenyi.min() == tests.p_mann_whitney.min() == 1
    assert tests.scott_knott_groups.tolist() == [1, 1, 1]


def test_lower_can_be_better():
    tests = compared(np.array([[9.0, 1], [8, 2]]), higher_is_better=False)
    assert tests.mean_ranks.tolist() == tests.scott_knott_groups.tolist() == [2, 1]


def test_scott_knott_merges_only_negligible_differences():
    unit_spread = np.array([[-1.0], [0], [1]])
    assert scott_knott(unit_spread + np.array([0, 5, 0.19, 5.21])).tolist() == [3, 2, 3, 1]
