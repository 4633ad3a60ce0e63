"""A model that one release saved must open in every later one, and predict what it did.

The `version-1*.zip` files are never to be made again. Their tiny models have learnt `dialogues.jsonl` by heart.
"""

from pathlib import Path
from zipfile import ZipFile

import pytest

import reparley

pytest.importorskip("torch")

MODELS = {"span": "state", "t5": "state", "trade": "state", "joint": "nlu"}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    with ZipFile(Path(__file__).with_name("version-1.zip")) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("version-1"))
    return folder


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
    with ZipFile(Path(__file__).with_name("version-1-knowledge.zip")) as archive:
        archive.extractall(tmp_path)
    dialogues = tmp_path / "dialogues.jsonl"
    scores = reparley.score("knowledge", dialogues, reparley.predict(tmp_path / "aspects", dialogues))
    assert (scores["selection_exact_match"], scores["rouge_l"]) == (1, 1)
