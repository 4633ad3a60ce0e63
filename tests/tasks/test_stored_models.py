"""A model that one release saved must open in every later one, and predict what it did.

The `version-1*.zip` files are never to be made again. Their tiny models know their dialogues by heart.
"""

from pathlib import Path
from zipfile import ZipFile

import pytest

import reparley

pytest.importorskip("torch")

MODELS = {"span": "state", "t5": "state", "trade": "state", "joint": "nlu"}


def unpacked(name, folder):
    with ZipFile(Path(__file__).with_name(name)) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    return unpacked("version-1.zip", tmp_path_factory.mktemp("version-1"))


@pytest.mark.parametrize(("name", "task"), MODELS.items())
def test_it_predicts_what_it_did_and_can_be_trained_further(stored, name, task):
    dialogues, model = stored / "dialogues.jsonl", reparley.load(stored / name)
    assert (model.card.version, model.card.task, model.card.model) == (1, task, name)
    assert reparley.score(task, dialogues, model.predict(dialogues))["slot_f1"] == 1
    assert reparley.train(task, dialogues, start=stored / name, settings={"steps": 1}).card.start == model.card


def test_a_pretrained_one_is_still_a_base(stored, tmp_path):
    settings = {"base": stored / "pretrained", "steps": 1}
    assert reparley.train("state", stored / "dialogues.jsonl", settings=settings).card.steps == 1
    assert reparley.pretrain(stored / "dialogues.jsonl", tmp_path / "more", settings=settings).start.version == 1


def test_a_knowledge_model_still_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("REPARLEY_CACHE", str(tmp_path / "cache"))
    dialogues = unpacked("version-1-knowledge.zip", tmp_path) / "dialogues.jsonl"
    scores = reparley.score("knowledge", dialogues, reparley.predict(tmp_path / "aspects", dialogues))
    assert (scores["selection_exact_match"], scores["rouge_l"]) == (1, 1)


def test_an_agent_still_serves_its_users(tmp_path):
    dialogues = unpacked("version-1-agent.zip", tmp_path) / "bookings.jsonl"
    model = reparley.load(tmp_path / "agent")
    assert reparley.score("agent", dialogues, model.predict(dialogues))["combined"] == pytest.approx(2)
    scores = reparley.simulate(model, dialogues).scores
    assert (scores["strict_success"], scores["frozen_strict_success"]) == (1, 1)
    assert (scores["sentence_score"], scores["session_score"]) == pytest.approx((2.387, 0.907), abs=0.05)
    talk = reparley.chat(tmp_path / "agent")
    assert [talk.say(text).text for text in ("I need a dear hotel.", "In the south.")] == [
        "Which area?",
        "Try rowan.",
    ]
    further = reparley.train("agent", dialogues, start=tmp_path / "agent", settings={"steps": 1})
    assert further.card.start == model.card


@pytest.mark.parametrize("name", ["quality-quick", "quality-paper", "quality-bilstm", "nugget-quick"])
def test_a_rating_model_still_rates(tmp_path, monkeypatch, name):
    monkeypatch.setenv("REPARLEY_CACHE", str(tmp_path / "cache"))
    task, dialogues = name.partition("-")[0], unpacked("version-1-ratings.zip", tmp_path) / "helpdesk.json"
    model = reparley.load(tmp_path / name)
    scores = reparley.score(task, dialogues, model.predict(dialogues))
    assert scores["mean_nmd" if task == "quality" else "jsd"] < 0.05
    assert reparley.train(task, dialogues, start=tmp_path / name, settings={"steps": 1}).card.start == model.card
