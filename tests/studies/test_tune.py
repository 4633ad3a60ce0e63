import pytest
from msgspec.structs import replace

import reparley
from reparley import Corpus, InputError, ReparleyError
from reparley.pipeline.recipe import as_document, load_recipe
from reparley.studies.search_space import usable_methods
from tiny_trainees import toy_corpus

TOY, DEFAULT = list(toy_corpus(12)), as_document(load_recipe("default"))


@pytest.fixture
def scripted(monkeypatch, quick):
    """Runs `tune` on a clock that only trials move, a second each, with the scores that `score` gives them."""
    from reparley.studies.exam import Outcome
    from reparley.studies.trial import Trial

    now, trials = [0.0], []
    for module in ("tune", "search"):
        monkeypatch.setattr(f"reparley.studies.{module}.time", lambda: now[0])

    def run(score, **options):
        def work(trial, place, progress):
            now[0] += 1
            trials.append(trial)
            exams = list(dict.fromkeys(each.exam.identity for each in trials))
            names = {method.name for method in trial.plan.recipe.methods}
            return Outcome({"": (score(names, exams.index(trial.exam.identity)), 1)}, [], [], seconds=1)

        monkeypatch.setattr(Trial, "work", work)
        options = {"minutes": 0.75, "settings": quick, "workers": 1} | options
        return reparley.tune("state", TOY, **options), trials

    return run


def test_a_recipe_that_holds_up_is_written_in_time_and_can_be_loaded(scripted, tmp_path):
    result, trials = scripted(lambda names, _: 0.5 + 0.2 * ("speech" in names), output=tmp_path / "mine.yaml")
    assert (result.improved, result.gain) == (True, pytest.approx(0.2))
    assert result.candidates > 8
    assert result.seconds <= 45
    assert "3 of the 3 folds" in result.summary
    assert as_document(trials[0].plan.recipe) == DEFAULT
    assert as_document(load_recipe(tmp_path / "mine.yaml")) == result.recipe
    assert "speech" in reparley.augment(TOY, recipe=tmp_path / "mine.yaml", copies=8).summary.methods

    tested = {trial.exam.identity: {d.id for d in trial.exam.corpus} for trial in trials}
    assert sorted(id for ids in tested.values() for id in ids) == sorted(d.id for d in TOY)
    assert all(tested[trial.exam.identity].isdisjoint(d.id for d in trial.train) for trial in trials)


def test_a_winner_that_was_only_lucky_gives_way_to_the_default(scripted):
    result, _ = scripted(lambda names, fold: 0.5 + (0.2 if fold < 5 else -0.1) * ("speech" in names))
    assert (result.improved, result.recipe) == (False, DEFAULT)
    assert "default recipe is kept" in result.summary
    assert "2 of the 3 folds" in result.summary


def test_of_a_distance_the_lowest_wins(scripted, monkeypatch):
    monkeypatch.setattr("reparley.metrics.tally.DISTANCES", {"joint_goal_accuracy"})
    result, _ = scripted(lambda names, _: 0.5 - 0.2 * ("speech" in names))
    assert (result.improved, result.gain, result.winner) == (True, pytest.approx(0.2), pytest.approx(0.3))


def test_a_tie_goes_to_the_default(scripted):
    result, _ = scripted(lambda *_: 0.5, minutes=0.3)
    assert (result.recipe, result.gain) == (DEFAULT, None)
    assert "it was the best of" in result.summary


def test_long_trainings_are_shortened_to_leave_room_for_a_search(scripted, quick):
    _, trials = scripted(lambda *_: 0.5, settings=quick | {"steps": 5000}, minutes=0.3)
    assert trials[-1].steps == 150


def test_a_real_trial_stops_at_its_deadline_and_the_default_is_written(quick, tmp_path, monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr("reparley.studies.tune.time", lambda: 0)
    monkeypatch.setattr("reparley.studies.search.time", lambda: 0)
    monkeypatch.setattr("reparley.studies.trial.time", lambda: next(ticks))
    result = reparley.tune("state", TOY, tmp_path / "mine.yaml", minutes=2, settings=quick, workers=1)
    assert next(ticks) == 120
    assert "no time to try others" in result.summary
    assert as_document(load_recipe(tmp_path / "mine.yaml")) == DEFAULT


def test_only_methods_that_need_no_model_and_can_change_the_corpus_are_offered():
    methods = list(usable_methods(Corpus.of(TOY), neural=False))
    assert {"values", "typos"} <= {method.name for method in methods}
    assert not [method for method in methods if method.extra or method.name == "mix"]


def test_bad_input_is_refused(quick, tmp_path):
    (tmp_path / "mine.yaml").touch()
    with pytest.raises(InputError, match="already exists"):
        reparley.tune("state", TOY, tmp_path / "mine.yaml", settings=quick)
    with pytest.raises(InputError, match=r"suffix \.yaml"):
        reparley.tune("state", TOY, tmp_path / "mine", settings=quick)
    with pytest.raises(ReparleyError, match="too few different labelled dialogues"):
        reparley.tune("state", TOY[:5], settings=quick)
    with pytest.raises(ReparleyError, match="--minutes must be"):
        reparley.tune("state", TOY, minutes=float("nan"))


def test_dialogues_that_each_have_a_domain_of_their_own_still_make_folds(quick):
    varied = [replace(dialogue, domains=(dialogue.id,)) for dialogue in TOY]
    assert reparley.tune("state", varied, minutes=1e-6, settings=quick).recipe == DEFAULT
