"""What the tests of the generative trackers share."""

from msgspec.structs import replace

import reparley
from builders import dialogue, user
from reparley import Corpus, State
from tiny_trainees import CITIES


def accuracy(model, corpus, *domains):
    return reparley.score("state", corpus, model.predict(corpus), domains=domains)["joint_goal_accuracy"]


def last_state(model, *turns):
    (predicted,) = model.predict(Corpus.of([dialogue(*turns)]))
    return {(s.domain, slot): forms[0] for s in predicted.turns[-1].states for slot, forms in s.values.items()}


def hotel_corpus():
    """A domain that the toy corpus lacks, with new words, a slot of the same name, and a value that goes unsaid."""
    wishes = {"with wifi": "True", "any will do": "dontcare"}
    return Corpus.of(
        replace(
            dialogue(
                replace(
                    user(f"A room in {city}, {wish}."), states=(State("hotel", {"city": (city,), "wifi": (v,)}),)
                ),
                id=f"{city} {wish}",
            ),
            domains=("hotel",),
        )
        for city in CITIES
        for wish, v in wishes.items()
    )
