"""A toy knowledge base with questions about it, which tiny random models learn in seconds."""

import re
from random import Random

from reparley import Citation, Corpus, Dialogue, Turn
from reparley.dialogue.model import Document, Subject

NAMES = "Alderwick Brampton Corvale Dunmore Elmstead Farrowby Glenrock Harlowe".split()
ASPECTS = {
    "view": (("The view was lovely.", "A dull view."), ("Is the view good?", "How is the view there?")),
    "bed": (("The bed was soft.", "We liked our bed."), ("Is the bed good?", "How is the bed there?")),
    "wifi": (("The wifi was slow.", "Fast wifi."), ("Is the wifi good?", "How is the wifi there?")),
}
OTHER = ("Book it for Monday please.", "Thank you, that is all.", "Please book a room.")
_REST = "We came on Monday. Guests mention the I need a hotel Try Parking is free Can park House"
WORDS = sorted(set(re.findall(r"\w+", f"{NAMES} {ASPECTS} {OTHER} {_REST}")))


def hotel(name, reviewed=True):
    """Each review has a sentence on each aspect, in an order of the hotel's own, and one on none."""
    order = Random(name).sample(list(ASPECTS), len(ASPECTS))
    reviews = [
        Document("review", str(n), {a: ASPECTS[a][0][n] for a in order} | {"x": "We came on Monday."})
        for n in range(2 * reviewed)
    ]
    faq = Document("faq", "0", {"question": "Can I park?", "answer": "Parking is free."})
    return Subject("hotel", name.lower(), f"{name} House", (*reviews, *[faq] * reviewed))


def about(name, aspect):
    return tuple(Citation("hotel", name.lower(), "review", str(n), aspect) for n in range(2))


def opening(name):
    return Turn("user", "I need a hotel."), Turn("system", f"Try {name} House.")


def exchange(name, aspect, wording=0):
    answer = Turn("system", f"Guests mention the {aspect}.", citations=about(name, aspect))
    return Turn("user", ASPECTS[aspect][1][wording]), answer


def toy_reviews(names):
    """Every question about each of these hotels, and as many turns that seek no knowledge."""
    ends = {
        name: [
            *(exchange(name, aspect, wording) for aspect in ASPECTS for wording in range(2)),
            *((Turn("user", text),) for text in OTHER),
        ]
        for name in names
    }
    dialogues = [
        Dialogue(f"{name}-{n}", (Turn("user", f"I need {name} House."), opening(name)[1], *end))
        for name in names
        for n, end in enumerate(ends[name])
    ]
    return Corpus.of(dialogues, knowledge=list(map(hotel, names)))


def tiny_settings(folder):
    """Saves the two tiny bases, and returns the settings that train them."""
    from tiny_trainees import save_bert, save_t5

    bert = save_bert(folder / "bert", WORDS)
    return {
        "base": bert,
        "detect_base": bert,
        "generate_base": save_t5(folder / "t5", WORDS),
        "steps": 60,
        "rate": 3e-3,
        "detect_rate": 3e-3,
        "head_rate": 1e-2,
        "generate_rate": 1e-2,
        "new_tokens": 12,
        "support": 0,
    }
