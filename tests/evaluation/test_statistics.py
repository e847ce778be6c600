import numpy
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy import stats

from hireling.evaluation import wording
from hireling.evaluation.statistics import holm, mean_of, paired_difference, percentile, sign_test, wilson

counts = st.integers(0, 2000)
samples = st.lists(st.integers(-1000, 1000), min_size=2, max_size=60, unique=True)


@given(counts, counts)
@example(0, 20)
@example(20, 0)
@example(19, 1)
@example(1, 0)
@example(500, 500)
def test_intervals_and_sign_tests_agree_with_scipy(successes, failures):
    if trials := successes + failures:
        expected = stats.binomtest(successes, trials)
        assert wilson(successes, trials) == pytest.approx(tuple(expected.proportion_ci(method="wilson")), abs=1e-12)
        assert sign_test(successes, failures) == pytest.approx(expected.pvalue, rel=1e-9, abs=1e-300)


def test_the_ends_are_exact():
    assert wilson(0, 20) == (0, pytest.approx(0.161125, abs=1e-6))
    assert wilson(20, 20)[1] == 1
    assert wilson(0, 0) == (0, 1)
    assert sign_test(0, 0) == 1


@given(samples)
@example([1, 2])
@example([1, 2, 4])
@example(list(range(1000)))
def test_means_and_percentiles_agree_with_scipy(values):
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_of(values).interval == pytest.approx(tuple(expected), rel=1e-8, abs=1e-8)
    assert [percentile(values, 0.5), percentile(values, 0.95)] == pytest.approx(numpy.percentile(values, [50, 95]))


def test_one_value_has_no_interval_and_none_has_no_mean():
    assert mean_of([3]).interval is None
    assert mean_of([]) is None
    assert percentile([], 0.5) is None


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]


@pytest.mark.parametrize("chances", [(0.3, 0.1), (0.05, 0.05), (0.2, 0.0)])
def test_the_paired_interval_covers_the_true_difference(chances):
    pairs, truth, covered = 30, chances[0] - chances[1], 0.0
    outcomes = stats.multinomial(pairs, [*chances, 1 - sum(chances)])
    for wins in range(pairs + 1):
        for losses in range(pairs + 1 - wins):
            low, high = paired_difference(wins, losses, pairs)
            covered += (low <= truth <= high) * outcomes.pmf([wins, losses, pairs - wins - losses])
    assert covered > 0.93


def test_rounding_never_turns_some_into_all_or_none():
    assert [wording.percent(share) for share in (0, 0.001, 0.999, 1)] == ["0%", "1%", "99%", "100%"]
    assert [wording.number(value) for value in (0, 0.00002, 99.96, 1234.5)] == ["0", "0.00002", "100", "1,234"]
