"""Each guard refuses a proposal that a careless method could make."""

from random import Random
from typing import ClassVar

import pytest
from msgspec.structs import replace

from builders import DOMAIN, dialogue, system, user
from reparley.dialogue.edit import Edit
from reparley.dialogue.inventory import Inventory
from reparley.dialogue.model import Act, Call
from reparley.dialogue.revision import Revision
from reparley.dialogue.source import Source
from reparley.methods.base import Method, Stage
from reparley.pipeline.candidate import Rejection, Step, make_candidate


class Rewords(Method):
    name: ClassVar[str] = "careless"


class Revalues(Rewords):
    stage: ClassVar[Stage] = Stage.VALUES


def verdict(source, method, revision):
    inventory = Inventory()
    inventory.add(source)
    inventory.add(dialogue("to [Bergen](city)"))
    step = Step(method, None, lambda _: revision)
    outcome = make_candidate(Source(source, {}), [step], inventory, Random(0), pytest.fail)
    return outcome.reason if isinstance(outcome, Rejection) else None


def swap(source, changes, turns=None):
    """Edits that put new words for old ones."""
    edits = {}
    for at, turn in enumerate(source.turns):
        for old, new in changes.items():
            if old in turn.text and (turns is None or at in turns):
                start = turn.text.index(old)
                edits.setdefault(at, []).append(Edit(start, start + len(old), new))
    return edits


ASKING = dialogue("I really want a seat to [Oslo](city), not Monday", system("I think that is possible"))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"really ": ""}, None),
        ({"really": "truly"}, None),
        ({"not ": ""}, "evidence lost"),
        ({"to ": ""}, "evidence lost"),
        ({"Oslo": "Olso"}, "value damaged"),
        ({"really": "never"}, "new negation"),
        ({"really": "two"}, "new number"),
        ({"really": "Bergen"}, "new value"),
        ({"really": "cheap"}, "new meaning"),
        ({"think ": ""}, "protected turn"),
        ({"to Os": ""}, "edits conflict"),
    ],
)
def test_the_guard_on_wording(changes, reason):
    assert verdict(ASKING, Rewords(), Revision(swap(ASKING, changes))) == reason


def _with_results(turn, city, *hotels):
    rows = tuple({"city": city, "hotel_name": name} for name in hotels)
    offer = Act("offer", DOMAIN, "hotel_name", hotels[:1], hotels[:1])
    return replace(turn, acts=(offer,), calls=(Call("find", DOMAIN, {"city": city}, rows),))


TRIP = dialogue(
    user("From [Rome](origin) to [Oslo](city) for four, [09:00](leave) to [11:00](arrive)", seats="4"),
    _with_results(system("Oslo has the [Ibis](hotel_name)"), "Oslo", "Ibis"),
)
IN_BERN = {(1, 0): ({"city": "Bern", "hotel_name": "Ibis"},)}


@pytest.mark.parametrize(
    ("slot", "old", "new", "text", "results", "reason"),
    [
        ("city", "Oslo", "Bern", None, IN_BERN, None),
        ("city", "Oslo", "Bern", [0], IN_BERN, "old value left behind"),
        ("city", "Oslo", "Bern", [1], IN_BERN, "span mismatch"),
        ("city", "Oslo", "Bern", None, {}, "result does not fit the call"),
        ("city", "Oslo", "Bern", None, {(1, 0): ()}, "number of results changed"),
        ("origin", "Rome", "Oslo", None, {}, "two values became one"),
        ("leave", "09:00", "12:00", None, {}, "order changed"),
        ("hotel_name", "Ibis", "Ritz", None, {}, "offer not among the results"),
    ],
)
def test_the_guard_on_values(slot, old, new, text, results, reason):
    revision = Revision(swap(TRIP, {old: new}, text), {(DOMAIN, slot, old): new}, results)
    assert verdict(TRIP, Revalues(), revision) == reason


def test_a_count_must_follow_its_label():
    revision = Revision(swap(TRIP, {"four": "five"}), {(DOMAIN, "seats", "4"): "6"})
    assert verdict(TRIP, Revalues(), revision) == "value no longer spoken"
