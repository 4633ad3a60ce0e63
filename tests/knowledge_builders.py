"""A small DSTC11 corpus for tests."""

import json


def review(*sentences, **about):
    return {**about, "sentences": {str(at): sentence for at, sentence in enumerate(sentences)}}


KNOWLEDGE = {
    "hotel": {
        "0": {
            "name": "ALDERWICK GUEST HOUSE",
            "reviews": {
                "0": review("We loved the Alderwick guest house.", "Lovely views.", traveler_type="Couples"),
                "1": review("Alderwick was noisy, but the Aldewrick Guest House staff were kind.", stars=3),
            },
            "faqs": {"0": {"question": "When is check-in?", "answer": "From 3:30 pm at Alderwick Guest House."}},
        },
        "1": {"name": "THE FERRY HOTEL", "reviews": {"0": review("Soft beds.")}, "faqs": {}},
    },
    "restaurant": {
        "7": {
            "name": "KYMMOY",
            "reviews": {"0": review("KYMMOY is quiet.", dishes=[], drinks=["Tea"])},
            "faqs": {},
        },
        "8": {"name": "NOODLE SHACK", "reviews": {"0": review("Quick.")}, "faqs": {}},
        "9": {"name": "NOODLE SHACK RIVERSIDE", "reviews": {"0": review("Slow.")}},
    },
}


def cite(domain, entity, doc=0, sentence=0):
    where = {"doc_type": "faq"} if sentence is None else {"doc_type": "review", "sent_id": sentence}
    return {"domain": domain, "entity_id": entity, "doc_id": doc, **where}


def instance(*texts, cites=None):
    """A log and its label. With `cites`, the last text is the response."""
    said = texts if cites is None else texts[:-1]
    log = [{"speaker": "US"[at % 2], "text": text} for at, text in enumerate(said)]
    return log, {"target": False} if cites is None else {"target": True, "knowledge": cites, "response": texts[-1]}


INSTANCES = [
    instance("I am looking for a place to stay, please."),
    instance(
        "I need a room.",
        "Try the alderwick guesthouse, on Alderwick Road.",
        "Could you tell me if the Alderwick really has good views?",
        "Guests of Alderwick Guest House love the views.",
        cites=[cite("hotel", 0, 0, 1), cite("hotel", 0, 1, 0)],
    ),
    instance(
        "Can I check in at Alderwick Guest House at 2 pm?", "From 3:30 pm.", cites=[cite("hotel", 0, 0, None)]
    ),
    instance(
        "I am looking for somewhere to eat.",
        "There is kymmoy.",
        "Is it quiet at Kimmoy?",
        "Yes, Kymmoy's guests say so.",
        cites=[cite("restaurant", 7)],
    ),
]


def save(folder, instances=INSTANCES, knowledge=KNOWLEDGE):
    """As the organisers lay it out. Returns the folder of the split."""
    split = folder / "val"
    split.mkdir(parents=True)
    (folder / "knowledge.json").write_text(json.dumps(knowledge))
    for name, column in zip(("logs", "labels"), zip(*instances, strict=True), strict=True):
        (split / f"{name}.json").write_text(json.dumps(column))
    return split


def load(folder):
    """The logs, labels and knowledge of a folder."""
    files = (folder / name for name in ("logs.json", "labels.json", "knowledge.json"))
    return [json.loads((f if f.exists() else folder.parent / f.name).read_text("utf-8")) for f in files]
