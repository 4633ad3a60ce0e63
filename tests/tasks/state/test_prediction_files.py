"""Predicted states mean in every format's files what they mean in memory, and owe nothing to the user's labels."""

import json
from itertools import islice
from random import Random

import pytest
from msgspec.structs import replace

import reparley
from reparley import Act, Dialogue, Turn
from reparley.demo.corpus import demo_corpus
from reparley.dialogue.states import beliefs
from reparley.formats.multiwoz.names import DOMAINS
from reparley.tasks.state import TASK

pytest.importorskip("torch")

from reparley.tasks.state.tracker import Tracker
from reparley.training.card import Card, Data
from reparley.training.settings import Settings

REAL = [
    "sgd/dev/dialogues_010.json",
    "multiwoz/MultiWOZ_2.2/dev/dialogues_015.json",
    "multiwoz/MultiWOZ_2.1/test.json",
    "formats/convlab3/multiwoz21/dummy_data.json",
    "formats/convlab3/sgd/dummy_data.json",
    "formats/convlab3/crosswoz/dummy_data.json",
]
MULTIWOZ_WORDS = [("none",), ("don't care",)]


class Guesser(Tracker):
    """Sets, changes and clears any of a corpus's slots, in any domain, at random but always alike."""

    def advance(self, positions):
        return [self._guess(Random(f"{dialogue.id} {at}"), previous) for dialogue, at, previous in positions]

    def _guess(self, rng, previous):
        if previous and rng.random() < 0.2:
            return dict.fromkeys(previous, ())
        return {
            key: rng.choice([forms[:1], forms[:1], (), ("dontcare",), *MULTIWOZ_WORDS * (key[0] in DOMAINS)])
            for key, forms in rng.sample(self.labels, 3)
        }


def guesser(corpus):
    values = sorted({item for d in corpus for _, belief in beliefs(d.turns) for item in belief.items()})
    card = Card(task="state", model="guesser", settings={}, seed=0, data=Data(0, ""))
    return reparley.Trained(card, Guesser(Settings(), values))


def states(corpus):
    return [[belief for _, belief in beliefs(dialogue.turns)] for dialogue in corpus]


def seen(corpus):
    """All that a model is given, but for the spans' notes on how their file counts tokens."""
    return [
        (dialogue.domains, [replace(t, spans=[replace(s, extra=None) for s in t.spans]) for t in dialogue.turns])
        for dialogue in map(TASK.blind, corpus)
    ]


def saved(corpus, path, to=None):
    reparley.write(corpus, path, to)
    return reparley.read(path)


def without_user_labels(corpus):
    def strip(dialogue):
        turns = tuple(Turn("user", turn.text) if turn.speaker == "user" else turn for turn in dialogue.turns)
        return replace(dialogue, turns=turns, goal=None)

    return corpus.through(lambda dialogues: map(strip, dialogues))


@pytest.fixture(params=["sgd", "multiwoz", "convlab", "reparley", *REAL])
def gold(request, tmp_path):
    if request.param not in REAL:
        return saved(demo_corpus(), tmp_path / "gold", request.param)
    real = reparley.read(request.getfixturevalue("corpora") / request.param)
    return saved(real.through(lambda dialogues: islice(dialogues, 20)), tmp_path / "gold")


def test_predictions_read_back_and_score_as_in_memory(gold, tmp_path):
    predicted = reparley.predict(guesser(gold), gold)
    read_back = saved(predicted, tmp_path / "predicted")
    assert read_back.format == gold.format
    assert any(map(any, states(predicted)))
    assert states(read_back) == states(predicted)
    assert reparley.score("state", gold, read_back) == reparley.score("state", gold, predicted)
    itself = reparley.score("state", gold, gold)
    assert [itself[name] for name in ("joint_goal_accuracy", "slot_accuracy", "slot_f1")] == [1, 1, 1]


def test_a_file_without_the_users_labels_is_seen_and_labelled_alike(gold, tmp_path):
    bare, model = saved(without_user_labels(gold), tmp_path / "bare"), guesser(gold)
    assert not any(map(TASK.is_labelled, bare))
    assert seen(bare) == seen(gold)
    assert states(saved(model.predict(bare), tmp_path / "predicted")) == states(model.predict(gold))


@pytest.mark.parametrize("system_acts", [True, False])
def test_sgd_predictions_have_what_the_dstc8_scorer_looks_up(tmp_path, system_acts):
    def loaded(folder):
        [file] = (tmp_path / folder).glob("dialogues_*.json")
        return file, json.loads(file.read_text("utf-8"))

    reparley.write(demo_corpus(), tmp_path / "gold")
    file, truth = loaded("gold")
    if not system_acts:
        mute = [d | {"turns": [turn | {"frames": []} for turn in d["turns"]]} for d in truth]
        file.write_text(json.dumps(mute))
    reparley.write(guesser(demo_corpus()).predict(tmp_path / "gold"), tmp_path / "predicted")
    assert (tmp_path / "predicted/schema.json").read_bytes() == (tmp_path / "gold/schema.json").read_bytes()
    for true, found in zip(truth, loaded("predicted")[1], strict=True):
        assert (found["dialogue_id"], found["services"]) == (true["dialogue_id"], true["services"])
        for said, turn in zip(true["turns"], found["turns"], strict=True):
            assert (turn["speaker"], turn["utterance"]) == (said["speaker"], said["utterance"])
            if turn["speaker"] == "USER":
                assert {frame["service"] for frame in turn["frames"]} == set(true["services"])
                for frame in turn["frames"]:
                    assert frame["state"].keys() == {"active_intent", "requested_slots", "slot_values"}


def test_the_domain_of_a_booking_act_is_not_learnt_from_the_gold_state(tmp_path):
    log = [
        {"text": "Somewhere cheap, please."},
        {
            "text": "Shall I book it?",
            "metadata": {"hotel": {"semi": {"pricerange": "cheap"}}},
            "dialog_act": {"Booking-Inform": [["none", "none"]]},
        },
    ]
    (tmp_path / "data.json").write_text(json.dumps({"a.json": {"log": log}}))
    [dialogue] = reparley.read(tmp_path / "data.json")
    assert [d.turns[1].acts[0].domain for d in (dialogue, TASK.blind(dialogue))] == ["hotel", "booking"]


def test_multiwozs_domains_are_withheld_in_sgds_layout_too(tmp_path):
    turns = (Turn("user", "A room."), Turn("system", "Where?", acts=(Act("request", "hotel", "area", (), ()),)))
    own = Dialogue("a", turns, ("hotel",))
    [converted] = saved([own], tmp_path / "sgd", "sgd")
    assert [TASK.blind(dialogue).domains for dialogue in (own, converted)] == [("hotel",), ()]
