"""The forms and values that `values` brings from outside a small corpus."""

import re

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, spanned, system, user
from reparley import Act, Call, Corpus, Service, Slot, Turn, augment, check
from reparley.dialogue.kinds import Kind, city_aliases
from reparley.dialogue.spoken.dates import miscases_a_day
from reparley.methods.values import Values, inventing
from reparley.methods.values.generators import akin

_ANSWERS = ("No.", "negate"), ("Yes.", "affirm")


def copies(*turns, schema=None, method=None, count=60):
    corpus = Corpus.of([dialogue(*turns)], schema)
    made = list(augment(corpus, recipe=[method or Values()], copies=count, originals=False))
    assert made
    assert check(Corpus.of(made, schema)).faults == []
    return made


def dated(text):
    turn = user(text)
    return replace(turn, acts=tuple(replace(act, canonical=("2019-03-09",)) for act in turn.acts))


def test_an_alias_is_in_the_act_and_later_states_list_the_name_once_it_is_spoken():
    no, yes = (Turn("user", text, acts=(Act(name, DOMAIN, canonical=()),)) for text, name in _ANSWERS)
    made = copies("To [Oslo](city).", system("Anything else?"), no, system("[Oslo](city), right?"), yes)
    aliased = [copy for copy in made if copy.turns[0].acts[0].values != copy.turns[0].acts[0].canonical]
    assert 0 < len(aliased) < len(made)
    for copy in aliased:
        (alias,), (city,) = copy.turns[0].acts[0].values, copy.turns[0].acts[0].canonical
        assert alias in city_aliases()[city]
        assert (spanned(copy.turns[0]), spanned(copy.turns[3])) == ([alias], [city])
        states = [turn.states[0].values["city"] for turn in copy.turns[::2]]
        assert states == [(alias,), (alias,), tuple(sorted((alias, city)))]


@pytest.mark.parametrize("text", ["To [Oslo](city), Norway.", "To the [Oslo](city) area."])
def test_no_alias_stands_before_a_region_or_a_noun(text):
    assert all(copy.turns[0].acts[0].values == copy.turns[0].acts[0].canonical for copy in copies(text))


def test_a_city_that_shares_its_name_has_no_region():
    assert [city_aliases()[name] for name in ("Dublin", "Newark", "Portland", "Cambridge")] == [[]] * 4


@pytest.mark.parametrize("text", ["Book it on the [9th of March](date).", "Book it on [March 9th](date)."])
def test_a_dates_article_comes_and_goes_with_its_form(text):
    said = {(copy.turns[0].text, *spanned(copy.turns[0])) for copy in copies(dated(text))}
    assert {form[0].isdigit() for _, form in said} == {True, False}
    assert all(text == f"Book it on {'the ' * form[0].isdigit()}{form}." for text, form in said)


def test_an_article_stays_where_a_noun_or_the_span_owns_it():
    for copy in copies(dated("Book the [9th of March](date) show.")):
        assert re.fullmatch(r"Book the \d+\w\w of \w+ show\.", copy.turns[0].text)
    for copy in copies(dated("Book it on [the 9th of March](date).")):
        assert copy.turns[0].text == f"Book it on {spanned(copy.turns[0])[0]}."
        assert not spanned(copy.turns[0])[0][0].isdigit()


@pytest.mark.parametrize(
    ("old", "new", "miscased"),
    [
        ("Tomorrow.", "It is Tomorrow.", True),
        ("Try next Friday.", "Fine. next Friday works.", True),
        ("For the 2nd.", "the 2nd.", True),
        ("try next friday", "fine. next friday works", False),
        ("Tomorrow, the 9th.", "Tomorrow, or the 9th.", False),
    ],
)
def test_a_day_whose_case_does_not_fit_its_new_place_is_noticed(old, new, miscased):
    assert miscases_a_day(old, new) is miscased


def test_a_count_is_free_under_a_schema_that_lists_no_values_and_bound_by_one_that_does():
    def counts(*listed):
        schema = {DOMAIN: Service({"seats": Slot(True, listed)})}
        return {copy.turns[0].acts[0].values[0] for copy in copies(user("4 seats.", seats="4"), schema=schema)}

    assert counts("2", "3", "4") == {"2", "3"}
    assert counts() > {"2", "3"}


def found(slot, value, wanted):
    row = {slot: value, "restaurant_name": "Golden Wok", "city": "Oslo", "phone": "555-123-4567"}
    offer = system(f"[Golden Wok](restaurant_name) in [Oslo](city) is [{value}]({slot}).")
    offer = replace(
        offer,
        acts=tuple(replace(act, name="offer") for act in offer.acts),
        calls=(Call("Find", DOMAIN, {slot: value, "city": "Oslo"}, (row,)),),
    )
    return f"In [Oslo](city), I want [{value}]({slot}){wanted}.", offer


def test_a_made_up_entity_may_have_another_category_of_the_same_family():
    made = copies(*found("cuisine", "Thai", " food"), count=150)
    rows = [copy.turns[1].calls[0].results[0] for copy in made]
    assert len(cuisines := {row["cuisine"] for row in rows}) > 15
    assert cuisines <= set(akin("Thai", ()))
    for copy, row in zip(made, rows, strict=True):
        assert copy.turns[0].states[0].values["cuisine"] == (row["cuisine"],) == copy.turns[1].acts[2].values
        assert row["restaurant_name"] != "Golden Wok"


@pytest.mark.parametrize(
    ("noun", "fitting", "unfit"),
    [
        ("food", {"Greek"}, {"Seafood", "Soul Food", "Brunch", "Burgers"}),
        ("place", {"Seafood", "Brunch"}, {"Burgers", "Tacos"}),
    ],
)
def test_a_category_neither_doubles_nor_misfits_the_noun_after_it(noun, fitting, unfit, monkeypatch):
    monkeypatch.setattr(inventing, "akin", lambda *_: sorted(fitting | unfit))
    made = copies(*found("cuisine", "Thai", f" {noun}"), count=60)
    assert {copy.turns[1].calls[0].results[0]["cuisine"] for copy in made} - {"Thai"} == fitting


def test_no_made_up_name_is_another_entitys_but_for_its_article(monkeypatch):
    def generate(kind, like, rng, slot, city):
        if kind is not Kind.NAME:
            return real(kind, like, rng, slot, city=city)
        return rng.choice(["Echo", "The Echo", "Lotus", "The Golden Wok", "The Blue Fig"])

    real = inventing.generate
    monkeypatch.setattr(inventing, "generate", generate)
    asking, offer = found("cuisine", "Thai", " food")
    (call,) = offer.calls
    other = call.results[0] | {"restaurant_name": "Blue Fig", "phone": "555-765-4321"}
    made = copies(asking, replace(offer, calls=(replace(call, results=(*call.results, other)),)))
    names = {frozenset(row["restaurant_name"] for row in copy.turns[1].calls[0].results) for copy in made}
    assert {"Echo", "Lotus"} in names
    assert {"Echo", "The Echo"} not in names
    assert not any(some & {"The Golden Wok", "The Blue Fig"} for some in names)


def test_a_language_or_a_closed_slot_takes_no_cuisine():
    assert {c.turns[1].acts[2].values for c in copies(*found("language", "Thai", ""))} == {("Thai",)}
    slots = {"cuisine": Slot(True, ("Thai",)), "city": Slot(), "restaurant_name": Slot(), "phone": Slot()}
    made = copies(*found("cuisine", "Thai", ""), schema={DOMAIN: Service(slots)})
    assert {copy.turns[1].acts[2].values for copy in made} == {("Thai",)}


def test_a_category_that_no_family_has_goes_by_its_neighbours():
    assert "Jazz" in akin("Shoegaze", ["Rock", "Rock", "Pop", "Shoegaze"])
    assert akin("Shoegaze", ["Rock", "Dream", "Drone", "Shoegaze"]) == []
