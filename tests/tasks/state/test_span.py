import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, system, user
from reparley import Act, Corpus, ReparleyError, Service, Slot, State, Turn, predict, score, train
from reparley.dialogue.states import beliefs
from reparley.tasks.state.span.labels import Labels, SlotLabels
from tiny_trainees import CITIES, DAYS, toy_corpus

WORDS = "yes no one two three four seats nothing fancy any fine same place hotel how about".split()


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    pytest.importorskip("torch")
    from tiny_trainees import save_bert

    base = str(save_bert(tmp_path_factory.mktemp("bert"), WORDS))
    return {"base": base, "steps": 120, "rate": 3e-3, "head_rate": 5e-3, "precision": "fp32"}


def final(model, *dialogues):
    return [{key: forms[0] for key, forms in [*beliefs(d.turns)][-1][1].items()} for d in predict(model, dialogues)]


def stated(text, *acts, **domains):
    states = tuple(
        State(domain, {slot: (value,) for slot, value in values.items()}) for domain, values in domains.items()
    )
    return Turn("user", text, acts=acts, states=states)


def offered(city, taken, id):
    offer = replace(system(f"How about [{city}](city)?"), acts=(Act("offer", DOMAIN, "city", (city,), (city,)),))
    answer = stated("Yes.", travel={"city": city}) if taken else stated("No.", travel={})
    return dialogue("I need a coach.", offer, answer, id=id)


def test_it_takes_spans(settings):
    test = toy_corpus(20, seed=1)
    model = train("state", toy_corpus(40), settings=settings)
    assert score("state", test, predict(model, test))["joint_goal_accuracy"] > 0.9


def test_it_copies_an_offer_that_is_taken_even_if_it_never_saw_that_value(settings):
    model = train("state", [offered(city, at % 2, str(at)) for at, city in enumerate(CITIES)], settings=settings)
    assert model.network.labels.context == "acts"
    assert final(model, offered("Tromsø", True, "a"), offered("Tromsø", False, "b")) == [
        {(DOMAIN, "city"): "Tromsø"},
        {},
    ]
    bare = replace(one := offered("Oslo", True, "c"), turns=tuple(Turn(t.speaker, t.text) for t in one.turns))
    with pytest.raises(ReparleyError, match="dialogue c: the system's turns have no acts"):
        final(model, bare)


def test_it_copies_from_another_slot_of_its_own_predicted_state(settings):
    def trip(city):
        first = user(f"I need a coach to [{city}](city).")
        return dialogue(
            first, system("Booked."), stated("A hotel in the same place.", hotel={"area": city}), id=city
        )

    model = train("state", [replace(trip(city), domains=()) for city in CITIES[:-1]], settings=settings)
    unlabelled = replace(trip(CITIES[-1]), domains=())
    assert final(model, unlabelled) == [{(DOMAIN, "city"): CITIES[-1], ("hotel", "area"): CITIES[-1]}]


def test_it_predicts_choices_counts_and_indifference(settings):
    said = {"Nothing fancy.": {"price": "cheap"}, "Any day is fine.": {"day": "dontcare"}}
    said |= {"Two seats.": {"seats": "2"}, "Three seats.": {"seats": "3"}} | {
        f"On {day}.": {"day": day} for day in DAYS
    }
    dialogues = [dialogue(stated(text, travel=values), id=text) for text, values in said.items()]
    schema = {DOMAIN: Service({"price": Slot(True), "seats": Slot(True), "day": Slot()})}
    model = train("state", Corpus.of(dialogues, schema), settings=settings)
    assert final(model, *dialogues) == [{(DOMAIN, s): v for s, v in values.items()} for values in said.values()]


@pytest.mark.parametrize(
    ("labels", "said", "value"),
    [
        ({"style": "digits"}, "seven", "7"),
        ({"style": "digits"}, "seats", None),
        ({"style": "clock"}, "5:30 pm", "17:30"),
        ({"style": "lower"}, "The Gandhi", "the gandhi"),
        ({"style": "lower", "spellings": ("kettles yard",)}, "Kettle 's Yard", "kettles yard"),
        ({"choices": ("Music",)}, "music", "Music"),
        ({}, "Half past 5", "Half past 5"),
    ],
)
def test_what_is_said_is_spelt_as_the_slots_labels_are(labels, said, value):
    assert SlotLabels("a", "b", **labels).label(said) == value


def test_a_name_that_is_said_in_part_is_completed_from_any_slots_labels_if_only_one_fits():
    known = SlotLabels("hotel", "name", style="lower", spellings=("ashley hotel", "acorn house", "worth house"))
    labels = Labels((known, SlotLabels("taxi", "destination", style="lower"), SlotLabels("a", "b")), (), "both")
    assert [labels.spelt(1, said) for said in ("the Ashley", "House", "Oslo")] == ["ashley hotel", "house", "oslo"]
    assert labels.spelt(2, "the Ashley") == "the Ashley"


@pytest.mark.parametrize("architecture", ["roberta", "xlm-roberta", "distilbert"])
def test_it_runs_on_other_encoders_and_on_awkward_text(tmp_path, architecture):
    pytest.importorskip("torch")
    from tiny_models import save_masked_lm

    base = str(save_masked_lm(tmp_path, architecture, spread=0.1))
    dialogues = [dialogue(f"I want [{word}](city) please", id=word) for word in ("good", "nice", "great")]
    model = train("state", dialogues, settings={"base": base, "steps": 40, "rate": 3e-3, "batch": 4})
    assert final(model, dialogues[0]) == [{(DOMAIN, "city"): "good"}]
    assert len(final(model, dialogue(""), dialogue("[SEP] <s> 我想要 🙂"), dialogue("word " * 900))) == 3
