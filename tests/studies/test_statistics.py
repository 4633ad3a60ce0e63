import numpy as np
import pytest

from reparley.studies.statistics import compare, critical, over_folds, score_of


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (2, 4.303), (5, 2.571), (6, 2.447), (30, 2.042), (100_000, 1.960)]
)
def test_critical_values_are_students(freedom, tabled):
    assert critical(freedom) == pytest.approx(tabled, abs=0.002)


def experiment(rng, by_draw, by_dialogue, draws=3, dialogues=40):
    """Draws whose true gain is 0.1, on dialogues of unequal length."""
    turns, suited = rng.integers(4, 14, dialogues), rng.normal(0, by_dialogue, dialogues)

    def counts(chance):
        return dict(enumerate(zip(rng.binomial(turns, chance.clip(0, 1)).tolist(), turns.tolist(), strict=True)))

    return [(counts(np.full(dialogues, 0.4)), counts(0.5 + rng.normal(0, by_draw) + suited)) for _ in range(draws)]


@pytest.mark.parametrize(
    ("by_draw", "by_dialogue", "groups"), [(0.1, 0, 1), (0, 0.15, 1), (0.03, 0.1, 1), (0.08, 0.05, 3)]
)
def test_the_interval_holds_the_true_gain_95_times_in_100_whatever_the_source_of_luck(by_draw, by_dialogue, groups):
    rng, runs = np.random.default_rng(0), 300
    found = [compare([experiment(rng, by_draw, by_dialogue) for _ in range(groups)]) for _ in range(runs)]
    assert sum(low <= 0.1 <= high for _, (low, high) in found) / runs >= 0.935
    assert np.mean([gain.mean for gain in found]) == pytest.approx(0.1, abs=0.01)


def test_a_real_gain_is_found_and_the_same_loss_is_harm():
    pairs = experiment(np.random.default_rng(0), 0.01, 0.05, draws=5, dialogues=200)
    gain, loss = compare([pairs]), compare([[(other, baseline) for baseline, other in pairs]])
    assert (gain.verdict, loss.verdict) == ("gain", "harm")
    assert loss.interval == pytest.approx((-gain.interval[1], -gain.interval[0]))


def test_pairing_cancels_what_makes_a_dialogue_hard_for_both_arms():
    counts = {"a": (0, 5), "b": (5, 5), "c": (2, 9)}
    assert compare([[(counts, counts)] * 3]) == (0, (0, 0))
    assert compare([[(counts, counts)] * 3]).verdict == "no gain shown"


def test_one_test_dialogue_proves_nothing():
    assert compare([[({"a": (0, 5)}, {"a": (5, 5)})] * 3]).verdict == "no gain shown"


def test_groups_that_share_test_dialogues_are_no_more_evidence_than_one():
    pairs = experiment(np.random.default_rng(0), 0, 0.2, draws=1)
    assert compare([pairs, pairs]).interval == pytest.approx(compare([pairs]).interval)


def test_a_score_weighs_dialogues_by_their_turns():
    assert score_of({"a": (1, 1), "b": (0, 3)}) == 0.25


def test_folds_get_a_plain_t_interval():
    margin = 4.303 * 0.1 / 3**0.5
    assert over_folds([0.1, 0.2, 0.3]).interval == pytest.approx((0.2 - margin, 0.2 + margin), abs=1e-3)
