"""Invented helpdesk dialogues in DialEval's format, whose ratings follow from their last turn."""

import json
from random import Random

from tiny_trainees import CITIES, DAYS

ENDINGS = {"Good, thank you.": (2, "CNUG*"), "I will think.": (0, "CNUG"), "I will leave!": (-2, "CNaN")}


def entries(count, seed=0):
    """Three annotators each, of whom the last gives a point less for E. No two of one seed have the same text."""
    every = [(city, day, ending) for city in CITIES for day in DAYS for ending in ENDINGS]
    return [_entry(f"{seed}-{n}", *parts) for n, parts in enumerate(Random(seed).sample(every, count))]


def save(path, content):
    path.write_text(json.dumps(content), encoding="utf-8")
    return path


def _entry(id, city, day, ending):
    mark, nugget = ENDINGS[ending]
    said = [[f"I need a coach to {city} on {day}, please."], ["Booked.", ""], [ending]]
    return {
        "id": id,
        "turns": [{"sender": ("customer", "helpdesk")[at % 2], "utterances": some} for at, some in enumerate(said)],
        "annotations": [
            {"nugget": ["CNUG0", helped, nugget], "quality": {"A": mark, "S": mark // 2, "E": max(-2, mark - less)}}
            for helped, less in (("HNUG*", 0), ("HNUG*", 0), ("HNUG", 1))
        ],
    }
