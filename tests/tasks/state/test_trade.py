import pytest

pytest.importorskip("transformers")

import torch

import reparley
from builders import system
from reparley import ReparleyError
from reparley.tasks.state.trade.network import PAD
from tiny_trackers import accuracy, hotel_corpus, last_state
from tiny_trainees import toy_corpus

QUICK = {"steps": 200, "rate": 1e-2, "precision": "fp32"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("trade") / "model"


@pytest.fixture(scope="module")
def model(folder):
    return reparley.train("state", toy_corpus(60), folder, model="trade", settings=QUICK | {"width": 32})


def test_it_learns_and_is_the_same_once_loaded(model, folder):
    test = toy_corpus(20, seed=1)
    assert accuracy(model, test) >= 0.9
    assert list(reparley.load(folder).predict(test)) == list(model.predict(test))


def test_it_copies_an_unknown_word_with_its_capitals(model):
    state = last_state(model, "Can I go to McAllen?", system("Which day?"), "On Sunday.")
    assert state == {("travel", "city"): "McAllen", ("travel", "day"): "Sunday"}


def test_blank_turns_are_tracked(model):
    assert last_state(model, "", system(""), "Can I go to Oslo?")["travel", "city"] == "Oslo"


def test_padding_does_not_reach_a_history(model):
    network = model.network.network
    alone, beside = (network.read(torch.tensor(rows)) for rows in ([[3, 7, 8]], [[3, 7, 8, PAD, PAD], [3] * 5]))
    assert torch.allclose(alone.states[0], beside.states[0, :3], atol=1e-6)
    assert torch.allclose(alone.summary[0], beside.summary[0], atol=1e-6)


def test_it_is_trained_further_on_a_new_domain(model, folder, tmp_path):
    reparley.train("state", hotel_corpus(), tmp_path / "further", start=folder, settings=QUICK)
    assert accuracy(model, hotel_corpus()) == 0
    assert accuracy(reparley.load(tmp_path / "further"), hotel_corpus()) >= 0.9


def test_new_words_and_slots_leave_what_it_knew(model, folder):
    grown = reparley.train("state", hotel_corpus(), start=folder, settings={"steps": 1, "rate": 1e-9})
    assert len(grown.network.labels.words) > len(model.network.labels.words)
    assert accuracy(grown, toy_corpus(20, seed=1), "travel") >= 0.9


def test_settings_that_it_cannot_follow_are_refused(model, folder):
    with pytest.raises(ReparleyError, match="keeps its own, 32"):
        reparley.train("state", hotel_corpus(), start=folder, settings={"width": 64})
    with pytest.raises(ReparleyError, match="no pretrained part"):
        reparley.train("state", hotel_corpus(), model="trade", settings={"base": "bert"})
