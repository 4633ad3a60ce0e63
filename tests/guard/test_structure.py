import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, system
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Act, Call, Goal, State, Target, Turn
from reparley.dialogue.source import Source
from reparley.dialogue.states import canonical_states, spoken_states, state_changes
from reparley.guard.structure import reject_structure

ROW = {"city": "Oslo", "hotel_name": "Old Mill"}
OFFER = system("Try [Old Mill](hotel_name).")
OFFER = replace(
    OFFER, acts=(replace(OFFER.acts[0], name="offer"),), calls=(Call("Find", DOMAIN, {"city": "Oslo"}, (ROW,)),)
)
SOURCE = dialogue("A room in [Oslo](city).", OFFER, "At [5 pm](time).", Turn("system", "Enjoy the Old Mill."))


def verdict(candidate, source=SOURCE):
    inventory = Inventory()
    inventory.add(source)
    return reject_structure(Source(source, {}), Source(candidate, {}), inventory)


def changed(at, **fields):
    turns = list(SOURCE.turns)
    turns[at] = replace(turns[at], **fields)
    return replace(SOURCE, turns=tuple(turns))


def holding(**values):
    return (State(DOMAIN, {slot: (value,) for slot, value in values.items()}),)


def called(**fields):
    return changed(1, calls=(replace(OFFER.calls[0], **fields),))


WRONG = {
    "speakers do not alternate": replace(SOURCE, turns=(*SOURCE.turns, SOURCE.turns[3])),
    "protected turn": replace(SOURCE, turns=(Turn("instructions", "Be brief."), *SOURCE.turns)),
    "no turn of the user's": replace(SOURCE, turns=()),
    "span mismatch": changed(2, text="By 6 pm."),
    "state lacks value": changed(2, states=holding(city="Oslo")),
    "state loses a value": changed(2, states=holding(time="5 pm")),
    "state value has no ground": changed(2, states=holding(city="Oslo", time="5 pm", seats="3")),
    "reference to nothing": changed(2, text="At 5 pm, the same as before."),
    "answer to nothing": changed(2, acts=(*SOURCE.turns[2].acts, Act("affirm_intent", DOMAIN))),
    "request is not answered": changed(2, acts=(*SOURCE.turns[2].acts, Act("request", DOMAIN, "phone"))),
    "call does not fit the state": called(arguments={"city": "Bergen"}, results=(ROW | {"city": "Bergen"},)),
    "result does not fit the call": called(results=(ROW | {"city": "Bergen"},)),
    "offer not among the results": called(results=(ROW | {"hotel_name": "Ritz"},)),
    "reference to a removed turn": changed(1, text="Done.", spans=(), acts=(), calls=()),
    "domain is not discussed": replace(SOURCE, domains=(DOMAIN, "taxi")),
    "goal does not fit the state": replace(SOURCE, goal=Goal((Target(DOMAIN, {"city": "Bergen"}),))),
}


@pytest.mark.parametrize("reason", WRONG)
def test_it_rejects(reason):
    assert verdict(WRONG[reason]) == reason


def test_it_accepts_fewer_turns():
    assert verdict(replace(SOURCE, turns=SOURCE.turns[:2])) is None


def test_a_fault_of_the_sources_is_excused_once():
    faulty = WRONG["span mismatch"]
    assert verdict(replace(faulty, turns=faulty.turns[:3]), faulty) is None
    assert verdict(replace(faulty, turns=faulty.turns + faulty.turns[2:]), faulty) == "span mismatch"


def test_states_list_the_forms_that_have_been_spoken():
    def saying(turn, form):
        return replace(turn, acts=(Act("inform", DOMAIN, "city", (form,), ("New York",)),))

    turns = (
        saying(Turn("user", "NYC", states=holding(city="NYC")), "NYC"),
        saying(Turn("system", "New York?"), "New York"),
        Turn("user", "Yes", states=(State(DOMAIN, {"city": ("NYC", "New York")}),)),
    )
    assert state_changes(turns) == [{(DOMAIN, "city"): ("NYC",)}, {}, {}]
    assert canonical_states(turns)[0].states == holding(city="New York")
    assert spoken_states(canonical_states(turns)) == turns
