import pytest

from reparley.tasks.alphabet import Alphabet

pytest.importorskip("transformers")

import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

import reparley
from builders import dialogue, system, user
from reparley import Corpus, ReparleyError, State, Turn
from reparley.tasks.state.spelling import SlotSpelling
from reparley.tasks.state.t5.notation import Notation
from reparley.training.decoding import generate
from reparley.training.language import writing_loss
from tiny_trackers import accuracy, hotel_corpus
from tiny_trainees import toy_corpus

AREA, STARS, TO = ("hotel", "area"), ("hotel", "stars"), ("taxi", "to_place")
SLOTS = (AREA, STARS, TO, ("taxi", "area"), ("Taxi", "to place"), ("酒店", "名=称"))
QUICK = {"batch": 16, "rate": 4e-3, "window": 1, "precision": "fp32", "new_tokens": 40}


@pytest.fixture(scope="module")
def tokenizer(tiny_t5):
    return AutoTokenizer.from_pretrained(tiny_t5)


@pytest.fixture(scope="module")
def notation(tokenizer):
    return Notation([SlotSpelling(*key) for key in SLOTS], Alphabet(tokenizer))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("t5") / "model"


@pytest.fixture(scope="module")
def model(tiny_t5, folder):
    settings = QUICK | {"base": tiny_t5, "steps": 400}
    return reparley.train("state", toy_corpus(100), folder, model="t5", settings=settings)


def through_tokens(tokenizer, text):
    return tokenizer.decode(tokenizer.encode(text), skip_special_tokens=True)


def test_changes_are_written_by_domain(notation):
    assert notation.write({TO: "Ely", STARS: "", AREA: "north"}) == (
        "[hotel] area = north; stars = []; [taxi] to place = Ely;"
    )
    assert notation.write({}) == ""
    assert notation.write({}, ["taxi"]) == "[taxi]"


@pytest.mark.parametrize("key", SLOTS)
@pytest.mark.parametrize("value", ["Łódź", "北京", "a; stars = [5]", "[]", "Cafe\u0301", "C++", "A  B", "🍕 Hut"])
def test_awkward_names_and_values_survive_the_tokenizer(notation, tokenizer, key, value):
    written = through_tokens(tokenizer, notation.write({key: value}))
    assert notation.read(written, SLOTS, [f"Not 上海 but {value}, please."]) == {key: (value,)}


@pytest.mark.parametrize(
    ("written", "changes"),
    [
        ("[hotel] pool = yes; stars = 4;", {STARS: ("4",)}),
        ("[hotel] stars = 4; area = nor", {STARS: ("4",)}),
        ("[hotel] stars = 4; stars = 5;", {STARS: ("4",)}),
        ("[hotel]stars=[ ]; area = ;", {STARS: ()}),
        ("[hostel] stars = 4; area = north;", {STARS: ("4",)}),
        ("[taxi] stars = 4;", {}),
        ("[hotel] area = south;", {}),
        ("stars = = 4; ;; [", {}),
    ],
)
def test_only_whole_entries_of_known_slots_are_read(notation, written, changes):
    assert notation.read(written, SLOTS, ["4 or 5 stars, north"]) == changes


@given(st.lists(st.sampled_from(["[", "]", "=", ";", " ", "hotel", "taxi", "area", "x", "\n"])).map("".join))
def test_any_text_gives_known_slots_only(notation, written):
    assert notation.read(written, [AREA, TO], ["x"]).keys() <= {AREA, TO}


def test_it_learns_and_is_the_same_once_loaded(model, folder):
    test = toy_corpus(20, seed=1)
    assert accuracy(model, test) >= 0.9
    assert list(reparley.load(folder).predict(test)) == list(model.predict(test))


def test_it_is_trained_further_on_a_new_domain(model, folder):
    further = reparley.train("state", hotel_corpus(), start=folder, settings=QUICK | {"steps": 120})
    assert accuracy(model, hotel_corpus()) == 0
    assert accuracy(further, hotel_corpus()) >= 0.8


def test_it_is_taught_changes_alone_from_the_previous_state(model):
    cleared = Turn("user", "No.", states=(State("travel", {"day": ("Monday",)}),))
    said = dialogue(user("To [Oslo](city)."), system("Which day?"), user("[Monday](day)."), cleared)
    decode = model.network.backbone.tokenizer.batch_decode
    sources, targets = (
        decode(part, skip_special_tokens=True) for part in zip(*model.network.examples([said]), strict=True)
    )
    assert sources[1] == "user: Monday. system: Which day? state: [travel] city = Oslo;"
    assert targets == ["[travel] city = Oslo;", "[travel] day = Monday;", "[travel] city = [];"]


def test_loss_and_generation_equal_those_of_transformers(model):
    network, backbone = model.network, model.network.backbone
    sources, targets = zip(*network.examples(list(toy_corpus(3))), strict=True)
    tokens, inputs = network.padded(sources, -1), backbone.inputs(network.padded(sources, -1))
    with torch.no_grad():
        loss = backbone.network(**inputs, labels=network.padded(targets, -100)).loss
        assert torch.allclose(writing_loss(backbone, tokens, network.padded(targets, -1)), loss, atol=1e-5)
        written = backbone.network.generate(**inputs, max_new_tokens=40)
        assert generate(backbone, tokens, 40) == backbone.tokenizer.batch_decode(written, skip_special_tokens=True)


def test_blank_and_overlong_turns_are_tracked(model):
    (predicted,) = model.predict(Corpus.of([dialogue("", "Oslo " * 1000)]))
    assert len(predicted.turns) == 2


def test_an_encoder_is_refused_as_its_base(tiny_bert):
    with pytest.raises(ReparleyError, match="needs an encoder-decoder"):
        reparley.train("state", toy_corpus(2), model="t5", settings={"base": tiny_bert})
