import json

import pytest
from msgspec.structs import replace

import reparley
from reparley import InputError, ReparleyError
from reparley.report.results import Arm
from reparley.studies.statistics import Gain
from reparley.studies.verdict import doubts, summary
from tiny_trainees import CITIES, toy_corpus

TOY = list(toy_corpus(60))
TRAIN, TEST = TOY[:30], TOY[30:]


def lift(settings, train=TRAIN, test=TEST, **options):
    return reparley.lift("state", train, test, settings=settings, **{"workers": 1, "seeds": 1} | options)


def test_both_arms_learn_from_the_same_shots_seeds_and_updates(quick, trainings, tmp_path):
    result = lift(quick, test=TEST[:15], shots=[20, 2], seeds=2, copies=2, output=tmp_path / "out")
    few, many = result.curve
    assert (few.shots, few.dialogues, many.shots) == (2, 2, 20)
    assert min(many.baseline.score, many.augmented.score) > result.empty + 0.3
    assert few.baseline.steps == few.augmented.steps == 40
    assert (few.baseline.copied, few.augmented.copied) == (0, 1)
    plain, augmented = ([given for plan, *given in trainings if bool(plan.recipe) is has] for has in (False, True))
    assert plain == augmented
    assert len({(shots[0].id, seed) for shots, seed in plain}) == 2

    written = json.loads((tmp_path / "out/lift.json").read_text())
    assert written == result.as_dict()
    assert written["metric"] == "joint_goal_accuracy"
    assert written["gain"] == pytest.approx(written["augmented"] - written["baseline"])
    assert written["interval"][0] <= written["gain"] <= written["interval"][1]
    assert few.baseline.errors[0].examples[0].dialogue in {dialogue.id for dialogue in TEST}
    assert few.baseline.scores["slots"].keys() == result.empty_scores["slots"].keys()
    assert (tmp_path / "out/report.html").is_file()
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_an_interrupted_run_goes_on_and_notices_other_input(quick, trainings, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    options = {"settings": quick | {"steps": 2}, "shots": 3, "output": tmp_path / "out"}
    with monkeypatch.context() as patch:
        patch.setattr("reparley.studies.lift.compare", interrupt)
        for change, trained in [({}, 2), ({}, 2), ({"recipe": "speech"}, 3), ({"test": TEST[1:]}, 5)]:
            with pytest.raises(KeyboardInterrupt):
                lift(**options | change)
            assert len(trainings) == trained
    assert not (tmp_path / "out").exists()
    assert "With one draw" in lift(**options).notes[0]
    with pytest.raises(InputError, match="already exists"):
        lift(**options)
    assert len(trainings) == 5
    lift(**options, force=True)
    (tmp_path / "out/mine.txt").touch()
    with pytest.raises(InputError, match=r"would delete mine\.txt"):
        lift(**options, force=True)


def test_a_users_own_plot_is_not_replaced_with_a_result(quick, tmp_path):
    for name in ("lift.json", "mine.svg"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=r"would delete mine\.svg"):
        lift(quick, output=tmp_path, force=True)


def test_nlu_is_limited_to_intents(quick):
    rows = [{"text": f"{intent} {city}", "intent": intent} for intent in ("go", "stay", "eat") for city in CITIES]
    options = {"settings": quick | {"steps": 1}, "shots": 2, "seeds": 1, "workers": 1}
    result = reparley.lift("nlu", rows, domains=["go", "eat"], **options)
    assert (result.curve[0].dialogues, result.empty_scores["domains"].keys()) == (4, {"go", "eat"})
    with pytest.raises(ReparleyError, match="unknown intent 'stya'; did you mean 'stay'"):
        reparley.lift("nlu", rows, domains=["stya"], **options)


def test_a_test_corpus_that_holds_dialogues_out_gives_only_those(quick):
    both = [*TRAIN, *(replace(dialogue, held_out=True) for dialogue in TEST[:4])]
    assert lift(quick | {"steps": 1}, both, both, shots=2).test_dialogues == 4


def test_a_development_set_does_not_cut_one_arm_short(quick):
    settings = quick | {"steps": 6, "rate": 1e-9, "head_rate": 1e-9}
    (point,) = lift(settings, test=TEST[:5], dev=TEST[5:8]).curve
    assert point.baseline.steps == point.augmented.steps == 6
    assert point.baseline.dev is not None


def test_a_recipe_that_makes_no_copies_is_called_out(quick):
    result = lift(quick | {"steps": 1}, test=None, recipe={"version": 1, "methods": {"mix": None}})
    assert "made no copies" in result.summary
    assert result.test_dialogues == 6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shots": 31}, "31 shots need"),
        ({"shots": [5, 0]}, "--shots must be"),
        ({"shots": "5"}, "--shots must be"),
        ({"seeds": 0}, "--seeds must be"),
        ({"test": TOY[29:]}, "overlaps"),
        ({"recipe": "defualt"}, "did you mean 'default'"),
        (
            {
                "test": [
                    reparley.Dialogue(
                        "x",
                        (reparley.Turn("user", "A pizza", states=(reparley.State("food", {"dish": ("pizza",)}),)),),
                    )
                ]
            },
            "no domain in common",
        ),
    ],
)
def test_bad_input_is_refused_before_any_training(quick, trainings, options, message):
    with pytest.raises(ReparleyError, match=message):
        lift(quick, **options)
    assert not trainings


@pytest.mark.parametrize(
    ("interval", "empty", "words"),
    [
        ((0.05, 0.15), 0.1, "The recipe helps: slot F1 is 20.0 without it and 30.0 with it"),
        ((-0.05, 0.25), 0.1, "shows no gain"),
        ((-0.2, -0.1), 0.1, "does harm"),
        ((0.05, 0.15), 0.3, "Neither model beats predicting nothing"),
    ],
)
def test_the_verdict_is_plain(interval, empty, words):
    assert words in summary("slot_f1", Arm(0.2, (), {}), Arm(0.3, (), {}, copied=1), Gain(0.1, interval), empty)


def test_a_test_set_mostly_of_domains_that_the_shots_lack_is_noted():
    foreign = [replace(dialogue, domains=("flights",)) for dialogue in TEST[:3]]
    gain, arm = Gain(0.1, (0.05, 0.15)), Arm(0.3, (), {}, copied=1)
    assert "75% of the test dialogues" in next(doubts(gain, arm, [TRAIN], [*foreign, TEST[3]]))
    assert not list(doubts(gain, arm, [TRAIN], [foreign[0], *TEST]))
