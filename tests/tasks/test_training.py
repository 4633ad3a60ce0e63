import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from builders import dialogue, user
from reparley import Corpus, Dialogue, InputError, ReparleyError, State, Turn, load, predict, score, train
from tiny_trainees import DAYS, toy_corpus

TRAIN, TEST = (
    toy_corpus(60).where(lambda d: int(d.id[2:]) < 40),
    toy_corpus(60).where(lambda d: int(d.id[2:]) >= 40),
)


@pytest.fixture(scope="module")
def settings(tiny_bert):
    return {"base": tiny_bert, "steps": 100, "rate": 3e-3, "head_rate": 5e-3}


@pytest.fixture(scope="module")
def saved(tmp_path_factory, settings):
    folder = tmp_path_factory.mktemp("models") / "tracker-v1.0"
    return folder, train("state", TRAIN, folder, recipe="default", settings=settings, seed=3)


def accuracy(model, test=TEST):
    return score("state", test, predict(model, test))["joint_goal_accuracy"]


def test_a_saved_model_predicts_as_it_did_wherever_it_is_moved(saved, tmp_path):
    folder, trained = saved
    assert accuracy(trained) > 0.8
    assert list(predict(shutil.copytree(folder, tmp_path / "moved"), TEST)) == list(trained.predict(TEST))
    assert {file.suffix for file in folder.rglob("*.*")} <= {".json", ".safetensors", ".txt"}
    assert list(folder.parent.iterdir()) == [folder]


def test_the_card_says_how_it_was_made(saved):
    card = json.loads((saved[0] / "card.json").read_text())
    assert [card[key] for key in ("version", "task", "model", "seed", "steps")] == [1, "state", "span", 3, 100]
    assert (card["data"]["dialogues"], card["settings"]["rate"], card["recipe"]["copies"]) == (40, 3e-3, 2)
    assert "values" in card["recipe"]["methods"]


def test_prediction_looks_at_no_label_of_the_users(saved):
    def misleading(turn):
        wrong = replace(
            user("To [Atlantis](city)."), text=turn.text, states=(State("travel", {"day": ("never",)}),)
        )
        return wrong if turn.speaker == "user" else turn

    assert list(predict(saved[1], [replace(d, turns=tuple(map(misleading, d.turns))) for d in TEST])) == list(
        predict(saved[1], TEST)
    )


def test_it_can_be_trained_further_on_a_new_domain(saved):
    stays = [
        Dialogue(day, (Turn("user", f"I think {day} is good.", states=(State("hotel", {"night": (day,)}),)),))
        for day in DAYS
    ]
    barely = train("state", stays, start=saved[0], settings={"steps": 1, "rate": 1e-9, "head_rate": 1e-9})
    assert score("state", TEST, predict(barely, TEST), domains=["travel"])["joint_goal_accuracy"] > 0.8
    further = train("state", stays, start=saved[0], settings={"steps": 30, "rate": 1e-3})
    assert score("state", stays, predict(further, stays), domains=["hotel"])["joint_goal_accuracy"] == 1
    assert further.card.start.seed == 3


def test_a_recipe_does_not_change_the_number_of_updates(settings):
    few = settings | {"steps": None, "min_steps": 1, "epochs": 0.4}
    assert [train("state", TRAIN, recipe=recipe, settings=few).card.steps for recipe in (None, "default")] == [3, 3]


def test_the_same_call_goes_on_after_an_interruption(settings, tmp_path, monkeypatch):
    from itertools import count

    from reparley.training import loop

    monkeypatch.setattr(loop, "monotonic", count(step=10).__next__)
    short, updates = settings | {"steps": 12}, []

    def interrupt(done, _):
        if done == 8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("state", TRAIN, tmp_path / "model", recipe="default", settings=short, progress=interrupt)
    assert [file.name for file in tmp_path.iterdir()] == ["model.reparley-checkpoint"]
    train(
        "state",
        TRAIN,
        tmp_path / "model",
        recipe="default",
        settings=short,
        progress=lambda n, _: updates.append(n),
    )
    train("state", TRAIN, tmp_path / "whole", recipe="default", settings=short)
    assert 1 < updates[0] <= 9
    assert sorted(file.name for file in tmp_path.iterdir()) == ["model", "whole"]
    for name in ("heads.safetensors", "base/model.safetensors"):
        assert (tmp_path / "model" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_a_development_set_is_scored_and_must_not_overlap(settings):
    card = train("state", TRAIN, dev=TEST, settings=settings | {"steps": 6, "checks": 2}).card
    assert [step for step, _ in card.dev_scores] == [3, 6]
    with pytest.raises(ReparleyError, match="development set overlaps with the training set in 40 of the"):
        train("state", TRAIN, dev=TRAIN, settings=settings)


def test_dialogues_that_the_corpus_holds_out_are_not_trained_on(settings):
    both = Corpus.of([*TRAIN, *(replace(d, held_out=True) for d in TEST)])
    assert train("state", both, settings=settings | {"steps": 1}).card.data.dialogues == 40
    with pytest.raises(InputError, match="no dev part"):
        train("state", both, dev=both, settings=settings)


def test_an_existing_folder_is_spared_before_any_training(saved, settings, tmp_path):
    def refuse(*_):
        raise AssertionError("it trained")

    with pytest.raises(InputError, match="already exists"):
        train("state", TRAIN, saved[0], settings=settings, progress=refuse)
    with pytest.raises(InputError, match="the output is an input"):
        train("state", TRAIN, saved[0], start=saved[0], force=True, progress=refuse)
    (tmp_path / "labels.json").write_text("[]")
    with pytest.raises(InputError, match=r"would delete labels\.json"):
        train("state", TRAIN, tmp_path, settings=settings, force=True, progress=refuse)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"task": "stat"}, "did you mean 'state'"),
        ({"model": "t-5"}, "did you mean 't5'"),
        ({"copies": 3}, "--copies needs a --recipe"),
        ({"corpus": [dialogue("Hello.")]}, "needs dialogue states"),
        ({"corpus": [replace(d, held_out=True) for d in TEST]}, "no train part"),
        ({"settings": {"base": "./nowhere"}}, "no such folder"),
        ({"start": "."}, "has no card.json"),
    ],
)
def test_a_mistake_is_named(settings, arguments, complaint):
    with pytest.raises(ReparleyError, match=complaint):
        train(**{"task": "state", "corpus": TRAIN, "settings": settings} | arguments)


@pytest.mark.parametrize("name", ["card.json", "labels.json", "heads.safetensors", "base/model.safetensors"])
def test_a_damaged_model_is_named(saved, tmp_path, name):
    folder = shutil.copytree(saved[0], tmp_path / "damaged")
    (folder / name).write_bytes((folder / name).read_bytes()[:60])
    with pytest.raises(ReparleyError, match=r"is damaged|are damaged|cannot be loaded"):
        load(folder)


def test_what_transformers_would_silently_make_up_is_missed(saved, tiny_t5, tmp_path):
    base = shutil.copytree(saved[0], tmp_path / "damaged") / "base"
    (base / "tokenizer.json").unlink()
    with pytest.raises(ReparleyError, match="it has no vocabulary"):
        load(base.parent)
    shutil.copy(f"{tiny_t5}/model.safetensors", base)
    with pytest.raises(ReparleyError, match="its weights do not fit"):
        load(base.parent)


def test_labels_that_the_weights_were_not_trained_for_are_refused(saved, tmp_path):
    file = shutil.copytree(saved[0], tmp_path / "damaged") / "labels.json"
    labels = json.loads(file.read_text())
    file.write_text(json.dumps(labels | {"slots": [*labels["slots"], {"domain": "a", "slot": "b"}]}))
    with pytest.raises(InputError, match=r"does not fit labels\.json"):
        load(file.parent)


def test_a_base_of_the_wrong_kind_is_named(tiny_t5):
    with pytest.raises(ReparleyError, match="it is a t5, and this --model needs an encoder such as BERT"):
        train("state", TRAIN, settings={"base": Path(tiny_t5)})


def test_a_base_in_the_home_folder_is_an_input_too(saved, monkeypatch):
    monkeypatch.setenv("HOME", str(saved[0].parent))
    with pytest.raises(InputError, match="the output is an input"):
        train("state", TRAIN, saved[0], settings={"base": f"~/{saved[0].name}"}, force=True)


def test_a_later_version_of_the_folder_is_refused(saved, tmp_path):
    (tmp_path / "card.json").write_text(
        (saved[0] / "card.json").read_text().replace('"version": 1', '"version": 2')
    )
    with pytest.raises(InputError, match="version 1 only"):
        load(tmp_path)
