"""DialEval's distances, the constant baselines, and `score` for ratings. None of it needs an extra."""

import json
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpdesk import entries, save
from reparley import Dialogue, InputError, ReparleyError, Turn, convert, read, score
from reparley.metrics import constants, distances
from reparley.metrics.distances import jsd, nmd, rnss, rsnod, shares
from reparley.metrics.quality import NuggetScorer
from reparley.metrics.ranks import spearman, worst_tenth_found
from reparley.report.outcomes import score_lines
from reparley.tasks.scoring import total_of

GOLDEN = Path(__file__).parents[3] / "shared" / "golden" / "dialeval.json"
DISTANCES = (nmd, rsnod, jsd, rnss)


def distributions(bins):
    return st.lists(st.integers(0, 4), min_size=bins, max_size=bins).filter(any).map(shares)


@pytest.fixture(scope="module")
def golden():
    if not GOLDEN.exists():
        pytest.skip("the official scorer's outputs are not beside this checkout")
    return json.loads(GOLDEN.read_text())


def rated(id, counts, **more):
    return Dialogue(id, (Turn("user", f"Dialogue {id}"),), ratings={"stars": counts}, **more)


def test_the_distances_are_the_official_scorers(golden):
    for case, name in product(golden["cases"], ("nmd", "rsnod", "jsd", "rnss")):
        found = getattr(distances, name)(shares(case["pred"]), shares(case["truth"]))
        assert found == pytest.approx(case[name], abs=1e-9), (case["name"], name)
    for case, distance in product(golden["invalid"], DISTANCES):
        with pytest.raises(ValueError, match=r"negative|zeros|longer|shorter|same number"):
            distance(shares(case["pred"]), shares(case["truth"]))


def test_a_submission_scores_as_with_the_official_script(golden, tmp_path):
    truth, submitted = (read(save(tmp_path / f"{side}.json", golden["corpus"][side])) for side in ("truth", "pred"))
    for official in golden["corpus"]["results"]:
        scorer = NuggetScorer(truth, alpha=official["alpha"])
        by_turn = scorer.scores(total_of(scorer, zip(truth, submitted, strict=True)))
        found = score("quality", truth, submitted) | by_turn
        for name, mean in (official["mean_distance"]["quality"] | official["mean_distance"]["nugget"]).items():
            assert found[name] == pytest.approx(mean, abs=1e-9)


def test_the_organisers_runs_are_read_and_written_back(corpora, tmp_path):
    runs = sorted((corpora / "quality" / "dialeval2" / "runs").rglob("*.json"))
    for run in runs:
        written = convert(run, tmp_path / "again.json", "dialeval", force=True)
        assert json.loads(written.path.read_text()) == json.loads(run.read_text())
    assert len(runs) == 12


@given(distributions(5), distributions(5), st.sampled_from(DISTANCES))
def test_a_distance_is_symmetric_from_0_to_1_and_0_only_between_equals(one, other, distance):
    assert distance(one, other) == pytest.approx(distance(other, one))
    assert 0 <= distance(one, other) <= 1 + 1e-12
    assert (distance(one, other) < 1e-12) == (one == other)


def test_only_the_order_aware_distances_mind_how_far_a_miss_is():
    true, near, far = (1, 0, 0), (0, 1, 0), (0, 0, 1)
    assert [[distance(miss, true) for miss in (near, far)] for distance in DISTANCES] == [
        pytest.approx(pair) for pair in ([0.5, 1], [0.5**0.5, 1], [1, 1], [1, 1])
    ]


@settings(max_examples=20)
@given(st.dictionaries(distributions(3), st.integers(1, 9), min_size=1, max_size=6), st.sampled_from(DISTANCES))
def test_no_constant_on_a_grid_beats_the_best(sample, distance):
    grid = [shares((a, b, 12 - a - b)) for a in range(13) for b in range(13 - a)]
    least = min(constants.risk(constant, sample, distance) for constant in grid)
    assert constants.risk(constants.best(sample, distance), sample, distance) <= least + 1e-3


def test_ranks_allow_for_ties():
    pairs = {(1, 1): 1, (1, 2): 1, (2, 2): 2, (3, 1.5): 1}
    assert spearman(pairs) == pytest.approx(0.5 / (9 * 8) ** 0.5)
    assert spearman({(1, 3): 2, (2, 3): 5}) is None
    assert worst_tenth_found({(true, 3): 1 for true in range(50)}) == pytest.approx(0.1)
    assert worst_tenth_found({(true, true): 1 for true in range(50)}) == 1


def test_baselines_are_fitted_on_the_training_dialogues_or_say_that_they_are_not():
    gold, train = [rated("a", {"1": 1, "3": 0}), rated("b", {"1": 2})], [rated("c", {"3": 1})]
    honest, flattered = score("quality", gold, gold, train=train), score("quality", gold, gold)
    assert {name: some["nmd"]["stars"] for name, some in honest["baselines"].items()} == pytest.approx(
        {"uniform": 0.5, "mean": 1, "best_constant": 1}
    )
    assert (honest["mean_nmd"], flattered["baselines"]["best_constant"]["mean_nmd"]) == (0, 0)
    assert "fitted on the gold" not in "".join(score_lines("quality", honest))
    assert "best constant (fitted on the gold)  0.0000" in "".join(score_lines("quality", flattered))


def test_a_scale_comes_from_the_data_and_a_prediction_beyond_it_counts_as_its_end():
    gold = [rated("a", {"2": 1}, domains=("taxi",)), rated("b", {"10": 1}, domains=("train",))]
    predicted = [rated("a", {"4": 1}), rated("b", {"11": 1})]
    assert score("quality", gold, predicted)["nmd"] == {"stars": pytest.approx(1 / 8)}
    assert score("quality", gold, predicted, domains=["taxi"])["nmd"] == {"stars": pytest.approx(1 / 4)}


def test_uss_averages_over_rated_turns_and_keeps_actions_apart(tmp_path):
    (gold := tmp_path / "gold.txt").write_text("USER\ta\tASK\t3\nSYSTEM\tb\tTELL\t\nUSER\tc\tBYE\t1\n")
    by_turn = {"satisfaction": [{"3": 1}, {}, {"3": 1}], "action": [{"ASK": 1}, {"ASK": 1}, {"BYE": 1}]}
    found = score("nugget", gold, save(tmp_path / "found.json", [{"id": "1", "turn_ratings": by_turn}]))
    assert (found["jsd"], found["criteria"]["action"]["rnss"]) == pytest.approx((0.5, 0.5))
    (plain := tmp_path / "plain.txt").write_text("USER\tz\t\t3\n")
    constant = score("nugget", gold, gold, train=plain)["baselines"]["best_constant"]
    assert (constant["jsd"], constant["criteria"]["action"]["rnss"]) == pytest.approx((0.5, 0.25), abs=1e-6)


NUGGETS = [{"CNUG0": 1}, {"HNUG": 1}, {"CNaN": 1}]
QUALITY = {name: {"0": 1} for name in "ASE"}


@pytest.mark.parametrize(
    ("task", "entry", "message"),
    [
        ("quality", {"quality": QUALITY | {"A": {"3": 1}}}, "0-0: its A rating has the label '3', not one of -2"),
        ("quality", {"quality": QUALITY | {"S": {"0": 0}}}, "its S rating is all zeros"),
        ("quality", {"quality": QUALITY | {"S": {"0": 2, "1": -1}}}, "its S rating has a negative share"),
        ("quality", {"quality": {"A": {"0": 1}}}, "its S rating is not predicted"),
        ("quality", {"quality": {"A": {"0": "high"}}}, "expected `.*float`"),
        ("quality", {"id": "other", "quality": QUALITY}, "there is no prediction for it"),
        ("nugget", {"nugget": NUGGETS[:2]}, "its nugget list has 2 entries, and the dialogue has 3 turns"),
        ("nugget", {"nugget": [*NUGGETS[:2], {"HNUG": 1}]}, "turn 2: its nugget rating has the label 'HNUG'"),
        ("nugget", {"nugget": NUGGETS, "turn_ratings": {"mood": [{}]}}, "differ in length"),
    ],
)
def test_a_bad_submission_is_named(tmp_path, task, entry, message):
    gold, submitted = save(tmp_path / "gold.json", entries(1)), save(tmp_path / "run.json", [{"id": "0-0"} | entry])
    with pytest.raises(InputError, match=rf"run\.json: .*{message}"):
        score(task, gold, submitted)


def test_bad_gold_is_named(tmp_path):
    with pytest.raises(ReparleyError, match="dialogue a: its stars rating has the label 'good'"):
        score("quality", *[[rated("a", {"good": 1})]] * 2)
    submitted = save(tmp_path / "run.json", [{"id": "0-0", "quality": QUALITY}])
    with pytest.raises(InputError, match=r"run\.json: these are predictions"):
        score("quality", submitted, save(tmp_path / "gold.json", entries(1)))
